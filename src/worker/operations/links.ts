// The pages that link to a URL. No row is kept for a link, so the pages are read again.

import { z } from 'zod';
import { isHtml } from '../../core/body/media-type.ts';
import { invalid } from '../../core/crawl/errors.ts';
import type { Links } from '../../core/crawl/links.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { idOf } from '../../core/crawl/records.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { linksOfStored, readStored } from '../../core/crawl/stored-links.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { urlOf } from '../../core/crawl/url-records.ts';
import { keysLeadingTo } from '../../core/crawl/ways.ts';
import { dedupeKey } from '../../core/url/key.ts';
import { linkHashOf } from '../../core/url/link-hashes.ts';
import { MAX_HOPS } from '../pipeline/3-fetch/request/redirect-chain.ts';
import type { Context } from '../store/context.ts';
import type { Database } from '../store/database.ts';
import { databaseOf } from '../store/databases.ts';
import type { Pack } from '../store/packs.ts';
import { pagesIn, readPacksLinkingTo } from '../store/packs.ts';
import { readRedirects } from '../store/pages.ts';
import { readUrls } from '../store/urls.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { readBodies } from './content.ts';
import { findPasted } from './find-pasted.ts';

const MAX_LINKS = 100;
const PACKS_A_REQUEST = 200;
const BYTES_A_REQUEST = 128 * 1024 * 1024;
const ROWS_A_READ = 500;
const REDIRECTS_A_REQUEST = 2000;
/** Each is looked for in every pack's hashes. */
const MAX_WAYS = 100;

export const linksQuerySchema = z.strictObject({ to: z.string().min(1) });

/** The URL's key and those of the redirects by which the crawl came to it, with the page that linked to the first. */
async function firstWayTo(
  context: Context,
  crawl: CrawlRecord,
  url: string,
  last: UrlRecord | undefined,
): Promise<{ keys: Set<string>; first: UrlRecord[] }> {
  const keys = new Set([idOf(crawl, url).key]);
  let row = last;
  while (row?.page.referrer !== undefined && keys.size <= MAX_HOPS) {
    const [from] = await readUrls(databaseOf(context, crawl), crawl.id, [idOf(crawl, row.page.referrer)]);
    const target = from?.state === 'redirected' ? from.page.redirectTo : undefined;
    if (!from || !target || idOf(crawl, target).key !== row.key || keys.has(from.key))
      return { keys, first: from ? [from] : [] };
    keys.add(from.key);
    row = from;
  }
  return { keys, first: [] };
}

/** Adds the other redirects that lead there. Only the first way is on record, so these are searched for. */
async function everyWayTo(
  db: Database,
  crawl: CrawlRecord,
  firstWay: Set<string>,
): Promise<{ keys: Set<string>; isCut: boolean }> {
  const { redirected } = crawl.tally.counts;
  if (redirected < firstWay.size) return { keys: firstWay, isCut: false };
  const { rows, next } = await readRedirects(db, crawl.id, REDIRECTS_A_REQUEST);
  const hops = rows.flatMap(({ key, page }) =>
    page.redirectTo ? { from: key, to: idOf(crawl, page.redirectTo).key } : [],
  );
  const keys = keysLeadingTo(firstWay, hops);
  const isCut = keys.length > MAX_WAYS || (next !== null && rows.length < redirected);
  return { keys: new Set(keys.slice(0, MAX_WAYS)), isCut };
}

async function* rowsOf(db: Database, crawl: string, packs: Pack[], first: UrlRecord[]): AsyncGenerator<UrlRecord[]> {
  yield first;
  const packKeys = new Set(packs.map(({ key }) => key));
  const ids = pagesIn(packs);
  for (const { key } of first) ids.delete(key);
  for (const slice of slicesOf([...ids.values()], ROWS_A_READ))
    yield (await readUrls(db, crawl, slice)).filter(({ page }) => packKeys.has(page.stored?.body?.pack ?? ''));
}

export async function listLinks(caller: Caller, id: string, { to }: z.output<typeof linksQuerySchema>): Promise<Links> {
  const { context } = caller;
  const crawl = await crawlFor(caller, id);
  const { likeliest, row: last } = await findPasted(context, crawl, to);
  if (likeliest.url === null) invalid(`to: ${likeliest.detail}`);
  const db = databaseOf(context, crawl);
  const { keys: firstWay, first } = await firstWayTo(context, crawl, last ? urlOf(last) : likeliest.url, last);
  const { keys, isCut } = await everyWayTo(db, crawl, firstWay);
  const packs = await readPacksLinkingTo(db, id, [...keys].map(linkHashOf), PACKS_A_REQUEST);
  const links: Links['links'] = [];
  let bytes = 0;
  for await (const rows of rowsOf(db, id, packs, first)) {
    for await (const { row, body } of readBodies(context, crawl, rows, isHtml)) {
      if (links.length === MAX_LINKS || bytes > BYTES_A_REQUEST) return { links, hasMore: true };
      bytes += body?.length ?? 0;
      const found = keys.has(row.key) ? [] : linksOfStored(row, readStored(row, body, crawl.options.userAgent));
      const linkedAs = found.find((link) => keys.has(dedupeKey(link, crawl.options.dedupe)));
      if (linkedAs) links.push({ url: urlOf(row), linkedAs });
    }
  }
  return { links, hasMore: isCut || packs.length === PACKS_A_REQUEST };
}
