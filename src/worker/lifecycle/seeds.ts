import { createHash } from 'node:crypto';
import { RequestError } from '../../core/crawl/errors.ts';
import type { Options } from '../../core/crawl/options.ts';
import { type CrawlRecord, maxPagesOf, newCrawl, sum } from '../../core/crawl/records.ts';
import type { Seed } from '../../core/crawl/seeds.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { originOf, siteOf } from '../../core/url/parts.ts';
import { rootOf } from '../../core/url/scope.ts';
import { admit } from '../pipeline/1-admit/admit.ts';
import { log } from '../platform/log.ts';
import type { Context } from '../store/context.ts';
import { insertCrawl } from '../store/crawls.ts';
import { FULL_BYTES } from '../store/database.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { transactForUser } from './commit.ts';
import { requireStatus } from './control.ts';
import { dispatchOrFinish } from './dispatch-or-finish.ts';
import { reopen } from './status.ts';

const SEEDS_A_COMMIT = 4000;
const SEEDS_SHOWN = 100;
const MAX_SEED_ORIGINS_A_SITE = 50;
/** If the request dies between two slices, the crawl goes on after this long with the seeds that it has. */
const LOADING_MS = 30_000;
const ID_LETTERS = 'abcdefghjkmnpqrstuvwxyz023456789';

const newId = (): string =>
  [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => ID_LETTERS[byte % 32]).join('');

async function admitSeeds(tx: CrawlTransaction, seeds: Seed[]): Promise<void> {
  const { crawl } = tx;
  const urls = seeds.map(({ url }) => url);
  await tx.loadRoots(urls);
  await tx.loadSites(urls.map(siteOf));
  for (const url of urls) {
    if (!tx.addRoot(rootOf(url, crawl.options.scope, true))) continue;
    crawl.scopeVersion++;
    if (crawl.tally.counts.fetched > 0 && crawl.options.scope !== 'any') crawl.hasLateSeeds = true;
    const { seedOrigins } = tx.editSite(siteOf(url));
    if (!seedOrigins.includes(originOf(url)) && seedOrigins.length < MAX_SEED_ORIGINS_A_SITE)
      seedOrigins.push(originOf(url));
  }
  const { lastSeq } = crawl.tally;
  await admit(
    tx,
    seeds.map(({ url, level }) => ({ url, level, depth: 0, seed: true })),
  );
  crawl.seedCount += crawl.tally.lastSeq - lastSeq;
  crawl.seeds = [...new Set([...crawl.seeds, ...urls.slice(0, SEEDS_SHOWN)])].slice(0, SEEDS_SHOWN);

  // Hosts hand their work back if it holds the budget that a better seed needs, or holds that seed at its old priority.
  const { tally } = crawl;
  const best = Math.min(...seeds.map(({ level }) => level));
  const isShortOfBudget =
    tally.spent + (tally.waiting[best] ?? 0) > maxPagesOf(crawl) && sum(tally.leased.slice(best + 1)) > 0;
  if (isShortOfBudget || tx.changedRows().some(({ lease }) => lease !== null)) crawl.epoch++;
}

/** Every seed is in D1 when this answers. Adding the same seeds again changes nothing. */
export async function addSeeds(context: Context, id: string, seeds: Seed[]): Promise<CrawlRecord> {
  const slices = slicesOf(seeds, SEEDS_A_COMMIT, ({ url }) => Math.max(1, url.length / 200));
  const addSlice = (slice: Seed[], isLast: boolean): Promise<CrawlRecord> =>
    transactForUser(context, id, async (tx) => {
      const { crawl, now } = tx;
      requireStatus(crawl, 'take more seeds', ['running', 'paused', 'completed']);
      await admitSeeds(tx, slice);
      if (tx.changedRows().length > 0 || !isLast) reopen(crawl, now);
      crawl.loadingUntil = isLast ? null : now + LOADING_MS;
      crawl.request.admitted ||= isLast;
      await dispatchOrFinish(tx);
    });
  for (const slice of slices.slice(0, -1)) await addSlice(slice, false);
  return addSlice(slices.at(-1) ?? [], true);
}

export async function createCrawl(
  context: Context,
  options: Options,
  seeds: Seed[],
  idempotencyKey: string | null,
): Promise<CrawlRecord> {
  const { db } = context;
  const now = Date.now();
  const hash = createHash('sha256').update(JSON.stringify(options));
  for (const { url, level } of seeds) hash.update(`${level}${url}\n`);
  const draft = { ...newCrawl(newId(), options, hash.digest('hex'), now), loadingUntil: now + LOADING_MS };
  if ((await db.size()) > FULL_BYTES) {
    throw new RequestError('storage-full', "The database is near D1's limit of 10 GB. Delete a crawl to make room.");
  }
  const crawl = await insertCrawl(db, draft, idempotencyKey, draft.loadingUntil);
  if (crawl.request.hash !== draft.request.hash) {
    throw new RequestError(
      'conflict',
      `This Idempotency-Key was used with another request, for the crawl ${crawl.id}.`,
    );
  }
  if (crawl.request.admitted) return crawl;
  log('info', 'crawl-created', { crawl: crawl.id, count: seeds.length });
  return addSeeds(context, crawl.id, seeds);
}
