// Finds the row that a pasted URL means, in one call to D1.
import { type CrawlRecord, idOf } from '../../core/crawl/records.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import type { Normalized } from '../../core/url/normalize.ts';
import { readPasted, twinsOf } from '../../core/url/pasted.ts';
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

export async function findPasted(context: Context, crawl: CrawlRecord, given: string): Promise<Found> {
  const { likeliest, readings } = readPasted(given, [...crawl.seeds, ...crawl.joinedScope]);
  const twins = (readings.at(-1) ?? []).flatMap(twinsOf);
  const ids = [...readings.flat(), ...twins].map((url) => idOf(crawl, url));
  const byKey = new Map((await readUrls(databaseOf(context, crawl), crawl.id, ids)).map((row) => [row.key, row]));
  const rowsOf = (urls: string[]): UrlRecord[] => urls.flatMap((url) => byKey.get(idOf(crawl, url).key) ?? []);
  const known = readings.map(rowsOf).find((rows) => rows.length > 0);
  return { likeliest, row: known?.find(isFetched) ?? known?.[0], twin: rowsOf(twins).find(isFetched) };
}
