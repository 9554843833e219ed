// Reading, editing and controlling crawls.

import { z } from 'zod';
import type { Action, Command, Reply } from '../../core/crawl/commands.ts';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import type { Options } from '../../core/crawl/options.ts';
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

/** The crawl is looked up first, so that a mistyped id makes no object. */
export async function command(caller: Caller, id: string, what: Command): Promise<CrawlRecord> {
  await crawlFor(caller, id, 'write');
  const commandId = crypto.randomUUID().slice(0, 13);
  return crawlIn(await callCoordinator(caller.context, id, (coordinator) => coordinator.command(id, what, commandId)));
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
  presentCrawl(caller.context, await command(caller, id, { type, accept }));

export async function editCrawl(caller: Caller, id: string, patch: Partial<Options>): Promise<Crawl> {
  requireReachable(caller, patch);
  return presentCrawl(caller.context, await command(caller, id, { type: 'edit', patch }));
}

export async function deleteCrawl(caller: Caller, id: string): Promise<void> {
  await command(caller, id, { type: 'delete' });
}
