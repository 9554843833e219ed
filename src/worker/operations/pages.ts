import { z } from 'zod';
import type { Explanation } from '../../core/crawl/explanation.ts';
import { type CrawlRecord, idOf } from '../../core/crawl/records.ts';
import type { Page } from '../../core/crawl/resources.ts';
import { UrlRules } from '../../core/crawl/rules.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { SITEMAP_KEY_PREFIX } from '../../core/crawl/url-records.ts';
import { normalizeSeed } from '../../core/url/normalize.ts';
import { siteOf } from '../../core/url/parts.ts';
import type { Context } from '../store/context.ts';
import { databaseOf } from '../store/databases.ts';
import { readPages } from '../store/pages.ts';
import { rootsFor } from '../store/roots.ts';
import { readUrls } from '../store/urls.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { readChain } from './chain.ts';
import { pageFilterOf, pageFilterSchema } from './page-filter.ts';
import { decodeCursor, encodeCursor, limitSchema } from './paging.ts';
import { blindSpotsOf } from './present-crawl.ts';
import { presentPage, presentUnlisted } from './present-page.ts';

export const pageCursorSchema = z.object({ site: z.string(), key: z.string() });

export async function findRow(context: Context, crawl: CrawlRecord, url: string): Promise<UrlRecord | undefined> {
  const [row] = await readUrls(databaseOf(context, crawl, siteOf(url)), crawl.id, [idOf(crawl, url)]);
  return row;
}

async function explainUnlisted(context: Context, crawl: CrawlRecord, url: string): Promise<Page> {
  const db = databaseOf(context, crawl, siteOf(url));
  const [sitemap] = await readUrls(db, crawl.id, [{ site: siteOf(url), key: SITEMAP_KEY_PREFIX + url }]);
  if (sitemap) {
    const detail = `It was taken for a sitemap, not a page, and is ${sitemap.state}. ${sitemap.page.detail ?? ''}`;
    return presentUnlisted(url, { reason: 'not-discovered', detail: detail.trim() });
  }
  const { scope } = crawl.options;
  const roots = await rootsFor(db, crawl.id, scope, url);
  const detail = `No page or sitemap that this crawl has read ${crawl.status === 'running' ? 'so far ' : ''}leads to it. ${blindSpotsOf(crawl).slice(0, 5).join(' ')}`;
  return presentUnlisted(
    url,
    new UrlRules(crawl.options, crawl).refuseLink(url, roots) ?? { reason: 'not-discovered', detail: detail.trim() },
  );
}

export async function explain(caller: Caller, id: string, given: string): Promise<Explanation> {
  const { context } = caller;
  const crawl = await crawlFor(caller, id);
  const normalized = normalizeSeed(given);
  if (normalized.url === null) return { ...presentUnlisted(given, normalized), chain: [] };
  const row = await findRow(context, crawl, normalized.url);
  if (!row) return { ...(await explainUnlisted(context, crawl, normalized.url)), chain: [] };
  return { ...presentPage(row, crawl), chain: await readChain(databaseOf(context, crawl), crawl, row) };
}

export const pagesQuerySchema = pageFilterSchema.extend({ cursor: z.string().optional(), limit: limitSchema(100) });

export async function listPages(
  caller: Caller,
  id: string,
  { cursor, limit, ...given }: z.output<typeof pagesQuerySchema>,
): Promise<{ pages: Page[]; nextCursor: string | null }> {
  const crawl = await crawlFor(caller, id);
  const [after, filter] = [decodeCursor(pageCursorSchema, cursor), pageFilterOf(crawl, given)];
  const { counts, reasons } = crawl.tally;
  // To find that there is none would take the longest read of all.
  if ((filter.state && !counts[filter.state]) || (filter.reason && !reasons[filter.reason]))
    return { pages: [], nextCursor: null };
  const { rows, next } = await readPages(databaseOf(caller.context, crawl, filter.site), id, filter, after, limit);
  return { pages: rows.map((row) => presentPage(row, crawl)), nextCursor: next && encodeCursor(next) };
}
