// The pages that the search index has yet to look at, numbered as changes are.

import { slicesOf } from '../../core/crawl/slices.ts';
import type { UrlId } from '../../core/crawl/url-records.ts';
import type { Statement } from './database.ts';
import { type Database, statement } from './database.ts';
import { pairOf } from './urls.ts';

const PAGES_A_ROW = 100;

/** `pages` take the numbers that follow `after`. */
export function saveIndexTasks(crawl: string, after: number, pages: UrlId[]): Statement[] {
  let last = after;
  return slicesOf(pages, PAGES_A_ROW).map((part) => {
    last += part.length;
    const ids = JSON.stringify(part.map(pairOf));
    return statement('INSERT INTO index_tasks VALUES (?, ?, ?)', crawl, last, ids);
  });
}

/** At most `count` pages that follow the one numbered `after`. */
export async function readIndexTasks(db: Database, crawl: string, after: number, count: number): Promise<UrlId[]> {
  const sql = 'SELECT last, pages FROM index_tasks WHERE crawl = ? AND last > ? AND last < ? ORDER BY last';
  const rows = await db.rows<{ last: number; pages: string }>(
    statement(sql, crawl, after, after + count + PAGES_A_ROW),
  );
  return rows
    .flatMap(({ last, pages }) => (JSON.parse(pages) as [string, string][]).slice(after - last))
    .slice(0, count)
    .map(([site, key]) => ({ site, key }));
}

export const deleteIndexTasks = (crawl: string, through: number): Statement =>
  statement('DELETE FROM index_tasks WHERE crawl = ? AND last <= ?', crawl, through);
