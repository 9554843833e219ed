import { z } from 'zod';
import type { Page } from '../../core/crawl/resources.ts';
import { databaseOf } from '../store/databases.ts';
import { readPages } from '../store/pages.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { pageFilterOf, pageFilterSchema } from './page-filter.ts';
import { decodeCursor, encodeCursor, limitSchema } from './paging.ts';
import { presentPage } from './present-page.ts';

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
