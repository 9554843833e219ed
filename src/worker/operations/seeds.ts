// Starting a crawl, and adding seeds to one.

import { createHash } from 'node:crypto';
import { RequestError } from '../../core/crawl/errors.ts';
import { withStoredSecrets } from '../../core/crawl/hidden-values.ts';
import { requireLoginAtSeed, withBasicLogins } from '../../core/crawl/logins.ts';
import type { Options } from '../../core/crawl/options.ts';
import { DEFAULT_OPTIONS } from '../../core/crawl/options.ts';
import type { Applied, CrawlRecord } from '../../core/crawl/records.ts';
import { newCrawl } from '../../core/crawl/records.ts';
import type { Crawl, Rejected } from '../../core/crawl/resources.ts';
import type { Purpose } from '../../core/crawl/scrape.ts';
import type { Seed, WrittenSeed } from '../../core/crawl/seeds.ts';
import { vetSeeds } from '../../core/crawl/seeds.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { requestHashOfVersion1 } from '../../core/crawl/upgrade.ts';
import { originOf, siteOf } from '../../core/url/parts.ts';
import { SEEDS_A_COMMIT, weightOfSeed } from '../coordinator/coordinator.ts';
import { LOADING_MS } from '../lifecycle/status.ts';
import { log } from '../platform/log.ts';
import { callCoordinator } from '../platform/objects.ts';
import { insertCrawl } from '../store/crawls.ts';
import { FULL_BYTES } from '../store/database.ts';
import { bindingsOf, databaseOf, emptiestDatabase } from '../store/databases.ts';
import { readSites } from '../store/sites.ts';
import { authorize, authorizeMove } from './access.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { crawlIn, reachOf, requireReachable } from './crawls.ts';
import { presentCrawl } from './present-crawl.ts';

const ID_LETTERS = 'abcdefghjkmnpqrstuvwxyz023456789';

export interface CrawlRequest {
  options: Partial<Options>;
  /** The same options as the caller wrote them, with no default filled in. */
  given: object;
  seeds: (string | WrittenSeed)[];
  applied?: Applied;
  /** What the caller calls the seeds, for errors. */
  seedsField?: string;
  purpose?: Purpose;
}

const newId = (): string =>
  [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => ID_LETTERS[byte % 32]).join('');

const inKeyOrder = (_name: string, value: unknown): unknown =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** Of the request as it was given, so that no later default or rule for URLs makes it another request. */
function hashOf({ given, seeds }: CrawlRequest): string {
  const hash = createHash('sha256').update(JSON.stringify(given, inKeyOrder));
  for (const seed of seeds)
    hash.update(typeof seed === 'string' ? `normal ${seed}\n` : `${seed.priority ?? 'normal'} ${seed.url}\n`);
  return hash.digest('hex');
}

/** Every seed is in D1 when this answers. Unless they are all, dispatch waits for more. */
export async function sendSeeds(
  { context }: Caller,
  crawl: CrawlRecord,
  seeds: Seed[],
  isAll = true,
): Promise<CrawlRecord> {
  const slices = slicesOf(seeds, SEEDS_A_COMMIT, weightOfSeed);
  let latest = crawl;
  for (const slice of slices) {
    const isLast = isAll && slice === slices.at(-1);
    latest = crawlIn(
      await callCoordinator(context, crawl.id, (coordinator) => coordinator.addSeeds(crawl.id, slice, isLast)),
    );
  }
  return latest;
}

async function draftOf({ context }: Caller, request: CrawlRequest): Promise<CrawlRecord> {
  const hasChoice = bindingsOf(context.env, 'SEARCH').length > 1;
  const [main, search] = await Promise.all([
    emptiestDatabase(context, 'DB'),
    hasChoice && emptiestDatabase(context, 'SEARCH'),
  ]);
  if (main.bytes > FULL_BYTES)
    throw new RequestError(
      'storage-full',
      "The database is near D1's limit of 10 GB. Delete a crawl, or add a database.",
    );
  const now = Date.now();
  return {
    ...newCrawl(newId(), { ...DEFAULT_OPTIONS, ...withStoredSecrets(request.options, null) }, hashOf(request), now),
    applied: request.applied,
    ...request.purpose,
    database: main.binding,
    searchDatabase: search ? search.binding : undefined,
    loadingUntil: now + LOADING_MS,
  };
}

export async function openCrawl(
  caller: Caller,
  request: CrawlRequest,
  idempotencyKey: string | null,
): Promise<{ crawl: CrawlRecord; rejected: Rejected[] }> {
  authorize(caller.principal, 'write');
  requireReachable(caller, request.options);
  const { seeds, rejected } = vetSeeds(request.seeds, reachOf(caller), request.seedsField);
  const { login = null } = request.options;
  if (login)
    requireLoginAtSeed(
      { login },
      seeds.map(({ url }) => originOf(url)),
    );
  // Too many are refused before there is a crawl.
  withBasicLogins(undefined, seeds);
  const draft = await draftOf(caller, request);
  let crawl = await insertCrawl(caller.context, draft, idempotencyKey);
  const { hash, admitted } = crawl.request;
  if (hash !== draft.request.hash && hash !== requestHashOfVersion1(request.options, seeds))
    throw new RequestError(
      'conflict',
      `This Idempotency-Key was used with another request, for the crawl ${crawl.id}.`,
    );
  if (!admitted) {
    log('info', 'crawl-created', { crawl: crawl.id, count: seeds.length });
    crawl = await sendSeeds(caller, crawl, seeds);
  }
  return { crawl, rejected };
}

export async function createCrawl(
  caller: Caller,
  request: CrawlRequest,
  idempotencyKey: string | null,
): Promise<Crawl> {
  const { crawl, rejected } = await openCrawl(caller, request, idempotencyKey);
  return { ...(await presentCrawl(caller.context, crawl)), rejected };
}

/** A crawl's headers go to the origins of its seeds. */
async function requireHeadersStay({ context, principal }: Caller, crawl: CrawlRecord, seeds: Seed[]): Promise<void> {
  if (principal.isOwner || Object.keys(crawl.options.headers ?? {}).length === 0) return;
  const origins = new Set(seeds.map(({ url }) => originOf(url)));
  const sites = await readSites(databaseOf(context, crawl), crawl.id, [
    ...new Set(seeds.map(({ url }) => siteOf(url))),
  ]);
  const [other] = origins.difference(new Set(sites.flatMap(({ seedOrigins }) => seedOrigins)));
  if (other) authorizeMove(principal, 'seeds', `The crawl's headers would be sent to ${other} too.`);
}

/** Adding the same seeds again changes nothing. */
export async function addSeeds(caller: Caller, id: string, written: CrawlRequest['seeds']): Promise<Crawl> {
  const { seeds, rejected } = vetSeeds(written, reachOf(caller));
  const before = await crawlFor(caller, id, 'write');
  withBasicLogins(before.basicLogins, seeds);
  await requireHeadersStay(caller, before, seeds);
  const crawl = await sendSeeds(caller, before, seeds);
  return { ...(await presentCrawl(caller.context, crawl)), rejected };
}
