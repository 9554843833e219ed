import { z } from 'zod';
import { type Explanation, explanationSchema } from '../../core/crawl/explanation.ts';
import { type CrawlRecord, idOf, SITEMAP_KEY_PREFIX, type UrlRecord } from '../../core/crawl/records.ts';
import { type Page, pageSchema } from '../../core/crawl/resources.ts';
import { UrlRules } from '../../core/crawl/rules.ts';
import { normalizeSeed } from '../../core/url/normalize.ts';
import { siteOf } from '../../core/url/parts.ts';
import type { Context } from '../store/context.ts';
import { listPages } from '../store/pages.ts';
import { rootsFor } from '../store/roots.ts';
import { readUrls } from '../store/urls.ts';
import { readChain } from './chain.ts';
import { decodeCursor, encodeCursor, limitSchema } from './input.ts';
import { pageFilterOf, pageFilterSchema } from './page-filter.ts';
import { blindSpotsOf, presentPage, presentUnlisted } from './present.ts';
import { type App, crawlOf, route } from './route.ts';

export const pageCursorSchema = z.object({ site: z.string(), key: z.string() });

export async function findRow({ db }: Context, crawl: CrawlRecord, url: string): Promise<UrlRecord | undefined> {
  const [row] = await readUrls(db, crawl.id, [idOf(crawl, url)]);
  return row;
}

async function explainUnlisted(context: Context, crawl: CrawlRecord, url: string): Promise<Page> {
  const [sitemap] = await readUrls(context.db, crawl.id, [{ site: siteOf(url), key: SITEMAP_KEY_PREFIX + url }]);
  if (sitemap) {
    const detail = `It was taken for a sitemap, not a page, and is ${sitemap.state}. ${sitemap.page.detail ?? ''}`;
    return presentUnlisted(url, { reason: 'not-discovered', detail: detail.trim() });
  }
  const { scope } = crawl.options;
  const roots = await rootsFor(context.db, crawl.id, scope, url);
  const detail = `No page or sitemap that this crawl has read ${crawl.status === 'running' ? 'so far ' : ''}leads to it. ${blindSpotsOf(crawl).slice(0, 5).join(' ')}`;
  return presentUnlisted(
    url,
    new UrlRules(crawl.options, crawl).refuseLink(url, roots) ?? { reason: 'not-discovered', detail: detail.trim() },
  );
}

async function explain(context: Context, crawl: CrawlRecord, given: string): Promise<Explanation> {
  const normalized = normalizeSeed(given);
  if (normalized.url === null) return { ...presentUnlisted(given, normalized), chain: [] };
  const row = await findRow(context, crawl, normalized.url);
  if (!row) return { ...(await explainUnlisted(context, crawl, normalized.url)), chain: [] };
  return { ...presentPage(row), chain: await readChain(context.db, crawl, row) };
}

export function addPageRoutes(app: App): void {
  const listing = pageFilterSchema.extend({ cursor: z.string().optional(), limit: limitSchema(100) });
  const list = z.object({ pages: z.array(pageSchema), nextCursor: z.string().nullable() });
  route(
    app,
    {
      method: 'get',
      path: '/v1/crawls/{id}/pages',
      summary: 'List pages, by host and URL',
      query: listing,
      answer: list,
    },
    async (call) => {
      const { cursor, limit, ...filter } = call.query;
      const crawl = await crawlOf(call);
      const after = decodeCursor(pageCursorSchema, cursor);
      const { rows, next } = await listPages(call.context.db, crawl.id, pageFilterOf(crawl, filter), after, limit);
      return { pages: rows.map(presentPage), nextCursor: next && encodeCursor(next) };
    },
  );

  const query = z.strictObject({ url: z.string().min(1) });
  route(
    app,
    {
      method: 'get',
      path: '/v1/crawls/{id}/explain',
      summary: 'Say what became of any URL',
      query,
      answer: explanationSchema,
    },
    async (call) => explain(call.context, await crawlOf(call), call.query.url),
  );
}
