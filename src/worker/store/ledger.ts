// The rows of a destination's ledger.

import type { LedgerEntry } from '../../core/crawl/ledger.ts';
import { dueTimeOf, isBlank } from '../../core/crawl/ledger.ts';
import type { UrlId } from '../../core/crawl/url-records.ts';
import { type Database, forEachOf, type Statement, statement } from './database.ts';
import { pairOf } from './urls.ts';

export async function readEntries(db: Database, crawl: string, ids: UrlId[]): Promise<LedgerEntry[]> {
  const sql = `SELECT d.site, d.key, d.entry FROM json_each(?2) j
    CROSS JOIN destination_pages d ON d.crawl = ?1 AND d.site = j.value->>0 AND d.key = j.value->>1`;
  const rows = await db.rows<UrlId & { entry: string }>(forEachOf(sql, crawl, ids.map(pairOf)));
  return rows.map(({ entry, ...id }) => ({ ...id, ...JSON.parse(entry) }));
}

export function readDueEntries(db: Database, crawl: string, by: number, limit: number): Promise<UrlId[]> {
  const sql = `SELECT site, key FROM destination_pages INDEXED BY destination_pages_due
    WHERE crawl = ? AND due_at <= ? ORDER BY due_at LIMIT ?`;
  return db.rows(statement(sql, crawl, by, limit));
}

export function readStamps(
  db: Database,
  crawl: string,
  after: UrlId | null,
  limit: number,
): Promise<(UrlId & { stamp: number })[]> {
  const sql = `SELECT site, key, entry->>'stamp' AS stamp FROM destination_pages
    WHERE crawl = ? AND (site, key) > (?, ?) ORDER BY site, key LIMIT ?`;
  return db.rows(statement(sql, crawl, after?.site ?? '', after?.key ?? '', limit));
}

function rowOf(entry: LedgerEntry): unknown[] {
  const { site, key, ...rest } = entry;
  return [site, key, dueTimeOf(entry), entry.lost ? 'lost' : entry.refusal ? 'refused' : null, rest];
}

/** They do nothing unless the destination's row is still at `revision`. */
export function saveEntries(crawl: string, revision: number, entries: LedgerEntry[]): Statement[] {
  const isCurrent = 'EXISTS (SELECT 1 FROM destinations WHERE crawl = ?1 AND revision = ?3)';
  const put = `INSERT OR REPLACE INTO destination_pages
    SELECT ?1, value->>0, value->>1, value->>2, value->>3, value->4 FROM json_each(?2) WHERE ${isCurrent}`;
  const drop = `DELETE FROM destination_pages
    WHERE crawl = ?1 AND (site, key) IN (SELECT value->>0, value->>1 FROM json_each(?2)) AND ${isCurrent}`;
  const { blank = [], kept = [] } = Object.groupBy(entries, (entry) => (isBlank(entry) ? 'blank' : 'kept'));
  return [...forEachOf(put, crawl, kept.map(rowOf), revision), ...forEachOf(drop, crawl, blank.map(pairOf), revision)];
}

/** Part of a crawl's commit. */
export function retryRefused(crawl: string, now: number): Statement {
  const sql = `UPDATE destination_pages INDEXED BY destination_pages_with_problems SET due_at = ?
    WHERE crawl = ? AND problem = 'refused'`;
  return statement(sql, now, crawl);
}
