// Reading, editing and controlling crawls.

import { z } from 'zod';
import type { Action, Command, Reply } from '../../core/crawl/commands.ts';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import type { Options, patchSchema } from '../../core/crawl/options.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Crawl } from '../../core/crawl/resources.ts';
import { upgradeCrawl } from '../../core/crawl/upgrade.ts';
import { normalizeUrl } from '../../core/url/normalize.ts';
import { hostnameOf } from '../../core/url/parts.ts';
import { whyUnreachable } from '../platform/intranet.ts';
import { callCoordinator } from '../platform/objects.ts';
import { readCrawls } from '../store/crawls.ts';
import { maySee } from './access.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { decodeCursor, encodeCursor, limitSchema } from './paging.ts';
import { presentCrawl } from './present-crawl.ts';

export const crawlsQuerySchema = z.strictObject({ cursor: z.string().optional(), limit: limitSchema(50, 200) });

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

export const getCrawl = async (caller: Caller, id: string): Promise<Crawl> =>
  presentCrawl(caller.context, await crawlFor(caller, id));

export async function listCrawls(
  { context, principal }: Caller,
  { cursor, limit }: z.output<typeof crawlsQuerySchema>,
): Promise<{ crawls: Crawl[]; nextCursor: string | null }> {
  const { crawls, next } = await readCrawls(context, decodeCursor(z.int(), cursor), limit);
  const seen = crawls.filter(({ id }) => maySee(principal, id));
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

export async function editCrawl(caller: Caller, id: string, edit: Edit): Promise<Crawl> {
  const crawl = await crawlFor(caller, id, 'write');
  const patch = patchOf(edit, crawl.options);
  requireReachable(caller, patch);
  return presentCrawl(caller.context, await command(caller, crawl, { type: 'edit', patch }));
}

export async function deleteCrawl(caller: Caller, id: string): Promise<void> {
  await command(caller, await crawlFor(caller, id, 'write'), { type: 'delete' });
}
