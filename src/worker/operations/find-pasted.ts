// Finds the rows that pasted URLs mean, in one call to D1.

import { isRendered } from '../../core/crawl/readable.ts';
import { type CrawlRecord, idOf, rekeyingOf } from '../../core/crawl/records.ts';
import { type UrlId, type UrlRecord, urlOf } from '../../core/crawl/url-records.ts';
import { dedupeKey } from '../../core/url/key.ts';
import type { Normalized } from '../../core/url/normalize.ts';
import { readPasted, twinsOf } from '../../core/url/pasted.ts';
import { routeOf } from '../../core/url/route.ts';
import type { Context } from '../store/context.ts';
import { databaseOf } from '../store/databases.ts';
import { readUrls } from '../store/urls.ts';

export interface Found {
  likeliest: Normalized;
  row: UrlRecord | undefined;
  /** A fetched page that differs from it only by `www.` or a last slash. */
  twin: UrlRecord | undefined;
}

const isFetched = (row: UrlRecord): boolean => row.state === 'fetched' || row.page.stored !== undefined;

/** Where a URL's row may be: under its key, or under the one that it had before an edit that is still being applied. */
function idsOf(crawl: CrawlRecord, url: string): UrlId[] {
  const [id, ignoreParams] = [idOf(crawl, url), rekeyingOf(crawl)?.former];
  return ignoreParams ? [id, { ...id, key: dedupeKey(url, { ...crawl.options.dedupe, ignoreParams }) }] : [id];
}

export async function findAllPasted(context: Context, crawl: CrawlRecord, given: string[]): Promise<Found[]> {
  const pasted = given.map((text) => {
    const { likeliest, readings, routes } = readPasted(text, [...crawl.seeds, ...crawl.joinedScope]);
    return { likeliest, readings, routes, twins: (readings.at(-1) ?? []).flatMap(twinsOf) };
  });
  const ids = pasted
    .flatMap(({ readings, routes, twins }) => [...routes.flat(), ...readings.flat(), ...twins])
    .flatMap((url) => idsOf(crawl, url));
  const byKey = new Map((await readUrls(databaseOf(context, crawl), crawl.id, ids)).map((row) => [row.key, row]));
  const rowsOf = (urls: string[]): UrlRecord[] =>
    urls.flatMap((url) => idsOf(crawl, url)).flatMap(({ key }) => byKey.get(key) ?? []);
  return pasted.map(({ likeliest, readings, routes, twins }) => {
    const known = [...routes, ...readings].map(rowsOf).find((rows) => rows.length > 0);
    const row = known?.find(isFetched) ?? known?.[0];
    const route = routes.at(-1)?.[0];
    // A rendered page does not stand for a route of its own that the crawl has not met.
    if (route && row?.page.stored && isRendered(row.page.stored.content) && !routeOf(row.key))
      return { likeliest: { url: urlOf(row) + routeOf(route) }, row: undefined, twin: undefined };
    return { likeliest, row, twin: rowsOf(twins).find(isFetched) };
  });
}

export const findPasted = async (context: Context, crawl: CrawlRecord, given: string): Promise<Found> =>
  (await findAllPasted(context, crawl, [given]))[0] as Found;
