// The tables that list some of a crawl's URLs. An index would do, but making one reads every row that is already stored.

import type { UrlId, UrlRecord } from '../../core/crawl/url-records.ts';
import { type Database, forEachOf, type Statement, statement } from './database.ts';

interface List {
  table: string;
  columns: string[];
  /** The row's entry, if it has one. */
  entryOf: (row: UrlRecord) => unknown[] | undefined;
}

const LISTS: List[] = [
  { table: 'reviews', columns: ['site', 'key'], entryOf: ({ site, key, page }) => page.review && [site, key] },
  { table: 'held', columns: ['site', 'key'], entryOf: ({ site, key, page }) => page.held && [site, key] },
  {
    table: 'copies',
    columns: ['print', 'seq', 'site', 'key'],
    entryOf: ({ site, key, seq, page: { print } }) => (print === undefined ? undefined : [print, seq, site, key]),
  },
];

/** Keeps the lists equal to rows that have changed from the first of each pair to the second. */
export function saveLists(
  crawl: string,
  changed: [UrlRecord | undefined, UrlRecord | undefined][],
): { statements: Statement[]; rows: number } {
  let rows = 0;
  const statements = LISTS.flatMap(({ table, columns, entryOf }) => {
    const moved = changed
      .map(([before, after]) => [before && entryOf(before), after && entryOf(after)])
      .filter(([before, after]) => String(before) !== String(after));
    const [left, joined] = [0, 1].map((side) => moved.flatMap((pair) => (pair[side] ? [pair[side]] : [])));
    rows += (left?.length ?? 0) + (joined?.length ?? 0);
    const entries = `SELECT ?1, ${columns.map((_, place) => `value->>${place}`).join(', ')} FROM json_each(?2)`;
    return [
      ...forEachOf(`DELETE FROM ${table} WHERE (crawl, ${columns.join(', ')}) IN (${entries})`, crawl, left ?? []),
      ...forEachOf(`INSERT OR REPLACE INTO ${table} ${entries}`, crawl, joined ?? []),
    ];
  });
  return { statements, rows };
}

export function readReviews(db: Database, crawl: string, limit: number): Promise<UrlId[]> {
  return db.rows<UrlId>(statement('SELECT site, key FROM reviews WHERE crawl = ? LIMIT ?', crawl, limit));
}

export function readHeld(db: Database, crawl: string, limit: number): Promise<UrlId[]> {
  return db.rows<UrlId>(statement('SELECT site, key FROM held WHERE crawl = ? LIMIT ?', crawl, limit));
}

/** The earliest `limit` pages of each print. */
export function readCopies(db: Database, crawl: string, prints: string[], limit: number): Promise<UrlId[]> {
  const sql = `SELECT c.site, c.key FROM json_each(?2) j CROSS JOIN copies c ON c.crawl = ?1 AND c.print = j.value
    AND c.seq IN (SELECT seq FROM copies WHERE crawl = ?1 AND print = j.value ORDER BY seq LIMIT ?3)`;
  return db.rows<UrlId>(forEachOf(sql, crawl, prints, limit));
}
