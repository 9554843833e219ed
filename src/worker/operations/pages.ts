import { z } from 'zod';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Page } from '../../core/crawl/resources.ts';
import type { UrlId, UrlRecord } from '../../core/crawl/url-records.ts';
import type { Context } from '../store/context.ts';
import { databaseOf } from '../store/databases.ts';
import { type PageFilter, readPages } from '../store/pages.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { pageFilterOf, pageFilterSchema } from './page-filter.ts';
import { decodeCursor, encodeCursor, limitSchema } from './paging.ts';
import { presentPage } from './present-page.ts';

const ROWS_A_READ = 1000;

export const pageCursorSchema = z.object({ site: z.string(), key: z.string() });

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

/** The first `most` rows that pass the filter. */
export async function* everyPage(
  context: Context,
  crawl: CrawlRecord,
  filter: PageFilter,
  most: number,
): AsyncGenerator<UrlRecord> {
  let after: UrlId | null = null;
  for (let left = most; left > 0; ) {
    const { rows, next } = await readPages(
      databaseOf(context, crawl),
      crawl.id,
      filter,
      after,
      Math.min(left, ROWS_A_READ),
    );
    yield* rows;
    left = next ? left - rows.length : 0;
    after = next;
  }
}
