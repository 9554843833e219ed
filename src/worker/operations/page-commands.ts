// What a user can do to some of a crawl's URLs.

import { invalid } from '../../core/crawl/errors.ts';
import type { SeedInput } from '../../core/crawl/options.ts';
import { idOf } from '../../core/crawl/records.ts';
import type { Crawl } from '../../core/crawl/resources.ts';
import { urlOf } from '../../core/crawl/url-records.ts';
import { normalizeSeed } from '../../core/url/normalize.ts';
import { log } from '../platform/log.ts';
import { databaseOf, searchDatabaseOf } from '../store/databases.ts';
import { saveDocuments } from '../store/search.ts';
import { readUrls } from '../store/urls.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { command } from './crawls.ts';
import { presentCrawl } from './present-crawl.ts';

/** A URL with no scheme is taken as the crawl knows it. */
async function urlsOf(caller: Caller, id: string, field: string, given: string[]): Promise<string[]> {
  const crawl = await crawlFor(caller, id, 'write');
  const readings = given.map((text) => {
    const normalized = normalizeSeed(text);
    const url = normalized.url ?? invalid(`${field}: ${normalized.detail.replace('The seed', 'It')}`);
    return /^\s*https?:/i.test(text) ? [url] : [url, url.replace('https:', 'http:')];
  });
  const inDoubt = readings.filter(({ length }) => length > 1).flat();
  const rows = await readUrls(
    databaseOf(caller.context, crawl),
    id,
    inDoubt.map((url) => idOf(crawl, url)),
  );
  const known = new Set(rows.map(({ key }) => key));
  return readings.map((urls) => urls.find((url) => known.has(idOf(crawl, url).key)) ?? (urls[0] as string));
}

export async function refetchPages(caller: Caller, id: string, given: string[]): Promise<Crawl> {
  const urls = await urlsOf(caller, id, 'urls', given);
  return presentCrawl(caller.context, await command(caller, id, { type: 'refetch', urls }));
}

export async function removeSeeds(caller: Caller, id: string, seeds: SeedInput[]): Promise<Crawl> {
  const urls = await urlsOf(
    caller,
    id,
    'seeds',
    seeds.map((seed) => (typeof seed === 'string' ? seed : seed.url)),
  );
  return presentCrawl(caller.context, await command(caller, id, { type: 'drop-seeds', urls }));
}

export async function erasePage(caller: Caller, id: string, given: string): Promise<void> {
  const { context } = caller;
  const [url = given] = await urlsOf(caller, id, 'url', [given]);
  const crawl = await command(caller, id, { type: 'erase', url });
  if (!crawl.index.isUsed) return;
  // So that no search finds it once this has answered. If the index is down, its queue does the same later.
  const [row] = await readUrls(databaseOf(context, crawl), id, [idOf(crawl, url)]);
  const blank = { url: row ? urlOf(row) : url, title: '', text: '' };
  await saveDocuments(searchDatabaseOf(context, crawl), id, crawl.version, [blank]).catch((error: unknown) =>
    log('warn', 'index-failed', { crawl: id, error }),
  );
}
