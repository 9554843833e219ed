import { messageOf } from '../../core/crawl/errors.ts';
import { DEFAULT_OPTIONS } from '../../core/crawl/options.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { type Database, type Statement, statement } from './database.ts';

interface Row {
  seq: number;
  record: string;
}

/** Every table that holds a crawl's rows, with the columns that follow `crawl` in its key. */
const OWNED_TABLES = {
  urls: 'site, key',
  originals: 'fingerprint',
  packs: 'key',
  changes: 'last',
  roots: 'area, url',
  dead_letters: 'id',
};

function decode({ record }: Row): CrawlRecord {
  const crawl = JSON.parse(record) as CrawlRecord;
  // A crawl that is older than an option takes its default.
  return { ...crawl, options: { ...DEFAULT_OPTIONS, ...crawl.options } };
}

export async function readCrawl(db: Database, id: string): Promise<CrawlRecord | null> {
  const [row] = await db.rows<Row>(statement('SELECT record FROM crawls WHERE id = ?', id));
  return row ? decode(row) : null;
}

export async function readClaimedCrawl(
  db: Database,
  id: string,
): Promise<{ crawl: CrawlRecord; claimedUntil: number } | null> {
  const [row] = await db.rows<Row & { until: number | null }>(
    statement('SELECT record, claimed_until AS until FROM crawls WHERE id = ?', id),
  );
  return row ? { crawl: decode(row), claimedUntil: row.until ?? 0 } : null;
}

export const claimCrawl = (id: string, until: number | null): Statement =>
  statement('UPDATE crawls SET claimed_until = ? WHERE id = ?', until, id);

/** Answers the crawl that holds the idempotency key, which is `crawl` unless another came first. */
export async function insertCrawl(
  db: Database,
  crawl: CrawlRecord,
  idempotencyKey: string | null,
  wakeAt: number,
): Promise<CrawlRecord> {
  const [row] = await db.rows<Row>([
    statement(
      'INSERT OR IGNORE INTO crawls (id, version, status, idempotency_key, wake_at, record) VALUES (?, ?, ?, ?, ?, ?)',
      crawl.id,
      crawl.version,
      crawl.status,
      idempotencyKey,
      wakeAt,
      JSON.stringify(crawl),
    ),
    statement('SELECT record FROM crawls WHERE id = ? OR idempotency_key = ?', crawl.id, idempotencyKey),
  ]);
  if (!row) throw new Error('The new crawl was not stored.');
  return decode(row);
}

/** Newest first. `before` is the `next` of an earlier answer. */
export async function listCrawls(
  db: Database,
  before: number | null,
  limit: number,
): Promise<{ crawls: CrawlRecord[]; next: number | null }> {
  const rows = await db.rows<Row>(
    statement(
      `SELECT seq, record FROM crawls WHERE seq < ? AND status != 'deleted' ORDER BY seq DESC LIMIT ?`,
      before ?? Number.MAX_SAFE_INTEGER,
      limit + 1,
    ),
  );
  const shown = rows.slice(0, limit);
  return { crawls: shown.map(decode), next: rows.length > limit ? (shown.at(-1)?.seq ?? null) : null };
}

export async function crawlsToWake(db: Database, now: number, limit: number): Promise<string[]> {
  const rows = await db.rows<{ id: string }>(
    statement('SELECT id FROM crawls WHERE wake_at <= ? ORDER BY wake_at LIMIT ?', now, limit),
  );
  return rows.map(({ id }) => id);
}

/** The start of every commit: it fails unless the stored version is the one before `crawl.version`. */
export function saveCrawl(crawl: CrawlRecord, wakeAt: number | null): Statement[] {
  const { id, version, status } = crawl;
  const statements = [
    statement(
      'INSERT INTO stale_commit SELECT NULL WHERE NOT EXISTS (SELECT 1 FROM crawls WHERE id = ? AND version = ?)',
      id,
      version - 1,
    ),
    statement(
      'UPDATE crawls SET version = ?, status = ?, record = ? WHERE id = ?',
      version,
      status,
      JSON.stringify(crawl),
      id,
    ),
    // Apart, so that the index entry is written only when the time has moved.
    statement('UPDATE crawls SET wake_at = ?2 WHERE id = ?1 AND wake_at IS NOT ?2', id, wakeAt),
  ];
  if (status === 'deleted') statements.push(statement('UPDATE crawls SET idempotency_key = NULL WHERE id = ?', id));
  return statements;
}

export const isStaleCommit = (error: unknown): boolean => messageOf(error).includes('stale_commit');

/** Deletes a slice of each table but `sites`, and answers whether any row was left to delete. */
export async function purgeRows(db: Database, crawl: string, limit: number): Promise<boolean> {
  const statements = Object.entries(OWNED_TABLES).flatMap(([table, key]) => [
    statement(
      `DELETE FROM ${table} WHERE crawl = ?1 AND (${key}) IN (SELECT ${key} FROM ${table} WHERE crawl = ?1 LIMIT ?2)`,
      crawl,
      limit,
    ),
    statement(`SELECT 1 FROM ${table} WHERE crawl = ? LIMIT 1`, crawl),
  ]);
  return (await db.rows(statements)).length > 0;
}

export async function dropCrawl(db: Database, id: string): Promise<void> {
  await db.batch([statement(`DELETE FROM crawls WHERE id = ? AND status = 'deleted'`, id)]);
}
