import type { Change } from '../../core/crawl/resources.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import type { ChangeType } from '../../core/crawl/states.ts';
import { type Database, forEachOf, type Statement, statement } from './database.ts';

export type ChangeEvent = [type: ChangeType, url: string];

/** A row of over 1,000 bytes would take a 4 KB overflow page. */
const ROW_CHARS = 950;

const inRows = (events: ChangeEvent[]): ChangeEvent[][] => slicesOf(events, ROW_CHARS, ([, url]) => url.length + 16);
export const changeRowsOf = (events: ChangeEvent[]): number => inRows(events).length;

/** `events` take the numbers that follow `after`. */
export function saveChanges(crawl: string, after: number, at: number, events: ChangeEvent[]): Statement[] {
  let last = after;
  const rows = inRows(events).map((part) => {
    last += part.length;
    return [last, part];
  });
  return forEachOf('INSERT INTO changes SELECT ?1, value->>0, ?3, value->1 FROM json_each(?2)', crawl, rows, at);
}

/** The `count` changes that follow the one numbered `after`. */
export async function readChanges(db: Database, crawl: string, after: number, count: number): Promise<Change[]> {
  // Through the first row that reaches the last change wanted.
  const sql = `SELECT last, at, events FROM changes WHERE crawl = ?1 AND last > ?2
    AND last <= coalesce((SELECT min(last) FROM changes WHERE crawl = ?1 AND last >= ?3), ?3) ORDER BY last`;
  const rows = await db.rows<{ last: number; at: number; events: string }>(statement(sql, crawl, after, after + count));
  return rows
    .flatMap(({ last, at, events }) =>
      (JSON.parse(events) as ChangeEvent[])
        .slice(after - last)
        .map(([type, url]) => ({ url, type, at: new Date(at).toISOString() })),
    )
    .slice(0, count);
}

/** The number of the last change in the first `rows` rows that is older than `before`. */
export async function readLastExpired(
  db: Database,
  crawl: string,
  before: number,
  rows: number,
): Promise<number | null> {
  const sql = `SELECT max(last) AS last FROM (SELECT last, at FROM changes WHERE crawl = ?1 ORDER BY last LIMIT ?3)
    WHERE at < ?2`;
  const [row] = await db.rows<{ last: number | null }>(statement(sql, crawl, before, rows));
  return row?.last ?? null;
}

export const deleteChanges = (crawl: string, through: number): Statement =>
  statement('DELETE FROM changes WHERE crawl = ? AND last <= ?', crawl, through);
