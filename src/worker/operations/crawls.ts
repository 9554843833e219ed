// Reading, editing and controlling crawls.

import { z } from 'zod';
import type { Action, Command, Reply } from '../../core/crawl/commands.ts';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import { withStoredSecrets } from '../../core/crawl/hidden-values.ts';
import type { Options, patchSchema } from '../../core/crawl/options.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Crawl } from '../../core/crawl/resources.ts';
import { HIDDEN } from '../../core/crawl/secrets.ts';
import { upgradeCrawl } from '../../core/crawl/upgrade.ts';
import { normalizeUrl } from '../../core/url/normalize.ts';
import { hostnameOf } from '../../core/url/parts.ts';
import { whyUnreachable } from '../platform/intranet.ts';
import { callCoordinator } from '../platform/objects.ts';
import { readCrawl, readCrawls, readNamed, rename } from '../store/crawls.ts';
import { authorizeMove, maySee } from './access.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { decodeCursor, encodeCursor, limitSchema } from './paging.ts';
import { presentCrawl } from './present-crawl.ts';

export const crawlsQuerySchema = z.strictObject({
  cursor: z.string().optional(),
  limit: limitSchema(50, 200),
  name: z.string().optional().describe('Only the crawl of this name.'),
});

/** Why the Worker cannot reach a URL, or null. */
export const reachOf =
  ({ context, isDeployed }: Caller) =>
  (url: string): string | null =>
    isDeployed ? whyUnreachable(context.env, hostnameOf(url)) : null;

export function requireReachable(caller: Caller, options: Partial<Options>): void {
  for (const name of ['webhook', 'destination'] as const) {
    const url = options[name]?.url;
    const reason = url && reachOf(caller)(normalizeUrl(url).url ?? url);
    if (reason) invalid(`${name}.url: ${reason}`);
  }
}

export function crawlIn(reply: Reply): CrawlRecord {
  if ('error' in reply) throw new RequestError(reply.error.code, reply.error.message);
  return upgradeCrawl(reply.crawl);
}

/** It takes a crawl that was looked up for writing, so that a mistyped id makes no object. */
export async function command({ context }: Caller, { id }: CrawlRecord, what: Command): Promise<CrawlRecord> {
  const commandId = crypto.randomUUID().slice(0, 13);
  return crawlIn(await callCoordinator(context, id, (coordinator) => coordinator.command(id, what, commandId)));
}

export const ifVisible = ({ principal }: Caller, crawl: CrawlRecord | null): CrawlRecord | null =>
  crawl && crawl.status !== 'deleted' && maySee(principal, crawl.id) ? crawl : null;

/** By its id or its name, among those that the caller may see. */
export async function findCrawl(caller: Caller, given: string): Promise<CrawlRecord | null> {
  const found = await Promise.all([readCrawl(caller.context, given), readNamed(caller.context, given)]);
  return found.map((crawl) => ifVisible(caller, crawl)).find(Boolean) ?? null;
}

export const getCrawl = async (caller: Caller, id: string): Promise<Crawl> =>
  presentCrawl(caller.context, await crawlFor(caller, id));

export async function listCrawls(
  caller: Caller,
  { cursor, limit, name }: z.output<typeof crawlsQuerySchema>,
): Promise<{ crawls: Crawl[]; nextCursor: string | null }> {
  const { context, principal } = caller;
  const { crawls, next } =
    name === undefined
      ? await readCrawls(context, decodeCursor(z.int(), cursor), limit, principal.crawls)
      : { crawls: [await readNamed(context, name)], next: null };
  const seen = crawls.flatMap((crawl) => ifVisible(caller, crawl) ?? []);
  return {
    crawls: await Promise.all(seen.map((crawl) => presentCrawl(context, crawl))),
    nextCursor: next === null ? null : encodeCursor(next),
  };
}

export const act = async (caller: Caller, id: string, type: Action, accept?: boolean): Promise<Crawl> =>
  presentCrawl(caller.context, await command(caller, await crawlFor(caller, id, 'write'), { type, accept }));

type Edit = z.output<typeof patchSchema>;

/** Of `dedupe`, only `ignoreParams` can change. */
function patchOf({ dedupe = {}, ...rest }: Edit, { dedupe: present }: Options): Partial<Options> {
  for (const name of ['ignoreScheme', 'ignoreTrailingSlash'] as const) {
    if ((dedupe[name] ?? present[name]) !== present[name])
      invalid(`dedupe.${name}: cannot be changed once a crawl has begun. Start a new crawl.`);
  }
  const { ignoreParams } = dedupe;
  return ignoreParams ? { ...rest, dedupe: { ...present, ignoreParams } } : rest;
}

/** No one's edit takes a hidden value to another origin. Within one, a form or a path may still show what it is sent. */
function requireSecretsStay({ principal }: Caller, patch: Partial<Options>, stored: Options): void {
  withStoredSecrets(patch, stored);
  const { login, destination, webhook } = patch;
  const kept = { login: login?.fields, destination: destination?.headers, webhook: [webhook?.secret] };
  for (const name of ['login', 'destination', 'webhook'] as const) {
    if (Object.values(kept[name] ?? {}).includes(HIDDEN) && patch[name]?.url !== stored[name]?.url)
      authorizeMove(principal, `${name}.url`, 'A hidden value would be sent to another URL.');
  }
  // An engine's key may open other indexes too.
  if (Object.values(kept.destination ?? {}).includes(HIDDEN) && destination?.index !== stored.destination?.index)
    authorizeMove(principal, 'destination.index', 'A hidden value would be used on another index.');
}

export async function editCrawl(caller: Caller, id: string, edit: Edit): Promise<Crawl> {
  const crawl = await crawlFor(caller, id, 'write');
  const patch = patchOf(edit, crawl.options);
  requireReachable(caller, patch);
  requireSecretsStay(caller, patch, crawl.options);
  const { context } = caller;
  const { name } = patch;
  if (name !== undefined) await rename(context, id, name);
  const edited = await command(caller, crawl, { type: 'edit', patch }).catch(async (error: unknown) => {
    if (name !== undefined && error instanceof RequestError) await rename(context, id, crawl.options.name);
    throw error;
  });
  return presentCrawl(context, edited);
}

export async function deleteCrawl(caller: Caller, id: string): Promise<void> {
  await command(caller, await crawlFor(caller, id, 'write'), { type: 'delete' });
}
