// What a user can do to some of a crawl's URLs.

import { invalid } from '../../core/crawl/errors.ts';
import type { SeedInput } from '../../core/crawl/options.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Crawl } from '../../core/crawl/resources.ts';
import { urlOf } from '../../core/crawl/url-records.ts';
import { log } from '../platform/log.ts';
import { searchDatabaseOf } from '../store/databases.ts';
import { saveDocuments } from '../store/search.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { command } from './crawls.ts';
import { findAllPasted } from './find-pasted.ts';
import { presentCrawl } from './present-crawl.ts';
import { untrack } from './track.ts';

/** Each URL as the crawl knows it. These commands change things, so none is taken for its twin. */
async function urlsOf({ context }: Caller, crawl: CrawlRecord, field: string, given: string[]): Promise<string[]> {
  return (await findAllPasted(context, crawl, given)).map(({ row, likeliest }) =>
    row ? urlOf(row) : (likeliest.url ?? invalid(`${field}: ${likeliest.detail.replace('The seed', 'It')}`)),
  );
}

export async function refetchPages(caller: Caller, id: string, given: string[]): Promise<Crawl> {
  const crawl = await crawlFor(caller, id, 'write');
  const urls = await urlsOf(caller, crawl, 'urls', given);
  return presentCrawl(caller.context, await command(caller, crawl, { type: 'refetch', urls }));
}

export async function removeSeeds(caller: Caller, id: string, seeds: SeedInput[]): Promise<Crawl> {
  const crawl = await crawlFor(caller, id, 'write');
  const given = seeds.map((seed) => (typeof seed === 'string' ? seed : seed.url));
  const urls = await urlsOf(caller, crawl, 'seeds', given);
  return presentCrawl(caller.context, await command(caller, crawl, { type: 'drop-seeds', urls }));
}

export async function erasePage(caller: Caller, id: string, given: string): Promise<void> {
  const { context } = caller;
  const found = await crawlFor(caller, id, 'write');
  const [url = given] = await urlsOf(caller, found, 'url', [given]);
  const crawl = await command(caller, found, { type: 'erase', url });
  await untrack(context, crawl, url);
  if (!crawl.index.isUsed) return;
  // So that no search finds it once this has answered. If the index is down, its queue does the same later.
  const blank = { url, title: '', text: '' };
  await saveDocuments(searchDatabaseOf(context, crawl), id, crawl.version, [blank]).catch((error: unknown) =>
    log('warn', 'index-failed', { crawl: id, error }),
  );
}
