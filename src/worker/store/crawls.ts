// Every crawl has a row in DB, for its place in the list and its Idempotency-Key. If its record names another database,
// the row that commits change is there, and this one stays as it was made.

import { messageOf, RequestError } from '../../core/crawl/errors.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { upgradeCrawl } from '../../core/crawl/upgrade.ts';
import type { Context } from './context.ts';
import type { Statement } from './database.ts';
import { type Database, statement } from './database.ts';
import { databaseOf, mainDatabase } from './databases.ts';

interface Row {
  seq: number;
  record: string;
}

/** Every table that holds a crawl's rows but `sites`, with the columns that follow `crawl` in its key. */
const OWNED_TABLES = {
  urls: 'site, key',
  originals: 'fingerprint',
  original_lists: 'prefix',
  packs: 'key',
  versions: 'key, version',
  reviews: 'site, key',
  held: 'site, key',
  copies: 'print, seq',
  changes: 'last',
  roots: 'area, url',
  dead_letters: 'id',
  dictionaries: 'id',
  index_tasks: 'last',
  completions: 'number',
  webhooks: 'crawl',
  destinations: 'crawl',
  destination_pages: 'site, key',
};

const decode = ({ record }: Row): CrawlRecord => upgradeCrawl(JSON.parse(record) as CrawlRecord);

export async function readCrawlFrom(db: Database, id: string): Promise<CrawlRecord | null> {
  const [row] = await db.rows<Row>(statement('SELECT record FROM crawls WHERE id = ?', id));
  return row ? decode(row) : null;
}

const follow = async (context: Context, listed: CrawlRecord | null): Promise<CrawlRecord | null> =>
  listed?.database ? readCrawlFrom(databaseOf(context, listed), listed.id) : listed;

export async function readCrawl(context: Context, id: string): Promise<CrawlRecord | null> {
  return follow(context, await readCrawlFrom(mainDatabase(context), id));
}

async function insertRow(
  db: Database,
  crawl: CrawlRecord,
  key: string | null,
  wakeAt: number | null,
  name: string | null,
): Promise<CrawlRecord | null> {
  const sql = `INSERT OR IGNORE INTO crawls (id, version, revision, status, idempotency_key, wake_at, name, record)
    VALUES (?, -1, ?, ?, ?, ?, ?, ?)`;
  const [, [row] = []] = await db.batch<Row>([
    statement(sql, crawl.id, crawl.version, crawl.status, key, wakeAt, name, JSON.stringify(crawl)),
    statement('SELECT record FROM crawls WHERE id = ? OR idempotency_key = ?', crawl.id, key),
  ]);
  return row ? decode(row) : null;
}

const freeKey = (id: string): Statement => statement('UPDATE crawls SET idempotency_key = NULL WHERE id = ?', id);

export async function readNamed(context: Context, name: string): Promise<CrawlRecord | null> {
  const [row] = await mainDatabase(context).rows<Row>(statement('SELECT record FROM crawls WHERE name = ?', name));
  return follow(context, row ? decode(row) : null);
}

/** Throws unless the name is free. A deleted crawl keeps its row for a while, but not its name. */
async function requireFree(context: Context, name: string): Promise<void> {
  const holder = await readNamed(context, name);
  if (holder && holder.status !== 'deleted')
    throw new RequestError('conflict', `name: the crawl ${holder.id} is already called ${JSON.stringify(name)}.`);
  if (holder) await rename(context, holder.id, null);
}

/** The row in DB holds the name against all others. The crawl's options must then be given it too. */
export async function rename(context: Context, id: string, name: string | null): Promise<void> {
  const set = async (): Promise<boolean> => {
    const [, found = []] = await mainDatabase(context).batch([
      statement('UPDATE OR IGNORE crawls SET name = ? WHERE id = ?', name, id),
      statement('SELECT 1 FROM crawls WHERE id = ? AND name IS NOT ?', id, name),
    ]);
    return found.length === 0;
  };
  while (!(await set()) && name !== null) await requireFree(context, name);
}

/** Answers the crawl that holds the idempotency key, which is `draft` unless another came first. */
export async function insertCrawl(
  context: Context,
  draft: CrawlRecord,
  key: string | null,
  tries = 3,
): Promise<CrawlRecord> {
  const main = mainDatabase(context);
  const { name } = draft.options;
  const listed = await insertRow(main, draft, key, draft.database ? null : draft.loadingUntil, name);
  const crawl = listed?.database
    ? await insertRow(databaseOf(context, listed), listed, null, listed.loadingUntil, null)
    : listed;
  if (crawl && crawl.status !== 'deleted') return crawl;
  if (crawl) await main.batch([freeKey(crawl.id)]);
  else if (name !== null) await requireFree(context, name);
  if (tries === 1) throw new Error('The new crawl was not stored.');
  return insertCrawl(context, draft, key, tries - 1);
}

/** Newest first, of `ids` or with null of all. `before` is the `next` of an earlier answer. Jobs are those that Firecrawl's routes made. */
export async function readCrawls(
  context: Context,
  before: number | null,
  limit: number,
  ids: string[] | null,
  withJobs = true,
): Promise<{ crawls: CrawlRecord[]; next: number | null }> {
  const sql = `SELECT seq, record FROM crawls WHERE seq < ?1 AND status != 'deleted' AND record->>'expiresAt' IS NULL
    AND (?3 = 'null' OR id IN (SELECT value FROM json_each(?3)))
    AND (?4 OR record->>'job' IS NULL) ORDER BY seq DESC LIMIT ?2`;
  const rows = await mainDatabase(context).rows<Row>(
    statement(sql, before ?? Number.MAX_SAFE_INTEGER, limit + 1, JSON.stringify(ids), Number(withJobs)),
  );
  const shown = rows.slice(0, limit);
  const crawls = await Promise.all(shown.map((row) => follow(context, decode(row))));
  return {
    crawls: crawls.filter((crawl): crawl is CrawlRecord => crawl !== null && crawl.status !== 'deleted'),
    next: rows.length > limit ? (shown.at(-1)?.seq ?? null) : null,
  };
}

/** The start of every commit: it fails unless the stored version is the one before `crawl.version`. */
export function saveCrawl(crawl: CrawlRecord): Statement[] {
  const { id, version, status } = crawl;
  const guard = `INSERT INTO stale_commit SELECT NULL
    WHERE NOT EXISTS (SELECT 1 FROM crawls WHERE id = ? AND coalesce(revision, version) = ?)`;
  const update = 'UPDATE crawls SET version = -1, revision = ?, status = ?, record = ? WHERE id = ?';
  return [statement(guard, id, version - 1), statement(update, version, status, JSON.stringify(crawl), id)];
}

/**
 * Apart from `saveCrawl`, so that the index entry is written only when the time has moved.
 * While a prompt from the cron is on its way, only the commit that answers it sets the time.
 */
export function saveWakeTime(id: string, wakeAt: number | null, isAnswer: boolean): Statement {
  const condition = isAnswer ? '(wakes > 0 OR wake_at IS NOT ?2)' : 'wakes = 0 AND wake_at IS NOT ?2';
  return statement(`UPDATE crawls SET wake_at = ?2, wakes = 0 WHERE id = ?1 AND ${condition}`, id, wakeAt);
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
  return (await db.batch(statements)).flat().length > 0;
}

export async function dropCrawl(context: Context, crawl: CrawlRecord): Promise<void> {
  const drop = [statement('DELETE FROM crawls WHERE id = ?', crawl.id)];
  await databaseOf(context, crawl).batch(drop);
  if (crawl.database) await mainDatabase(context).batch(drop);
}
