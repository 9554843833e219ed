// Finds crawls by what they hold, in whichever database they are.

import type { Context } from './context.ts';
import { statement } from './database.ts';
import { bindingsOf, openDatabase } from './databases.ts';

/** DB also has a row for each crawl of another database, which is never brought up to date. */
const IS_LIVE = `c.status != 'deleted' AND c.record->>'expiresAt' IS NULL AND coalesce(c.record->>'database', 'DB') = ?1
  AND (?2 = 'null' OR c.id IN (SELECT value FROM json_each(?2)))`;

async function inEveryDatabase<Row>(
  context: Context,
  sql: string,
  ids: string[] | null,
  ...values: string[]
): Promise<Row[]> {
  const lists = bindingsOf(context.env, 'DB').map((binding) =>
    openDatabase(context, 'DB', binding).rows<Row>(statement(sql, binding, JSON.stringify(ids), ...values)),
  );
  return (await Promise.all(lists)).flat();
}

/** Of `ids`, or with null of all crawls. */
export function readSearchable(
  context: Context,
  ids: string[] | null,
): Promise<{ id: string; searchDatabase: string | null }[]> {
  const sql = `SELECT c.id, c.record->>'searchDatabase' AS searchDatabase FROM crawls c WHERE ${IS_LIVE} AND c.record->>'$.options.search'`;
  return inEveryDatabase(context, sql, ids);
}

/** Those that know a URL of the site, newest first. */
export async function readCrawlsOn(context: Context, ids: string[] | null, site: string): Promise<string[]> {
  const sql = `SELECT c.id, c.record->>'createdAt' AS at FROM crawls c CROSS JOIN sites s ON s.crawl = c.id AND s.site = ?3 WHERE ${IS_LIVE}`;
  const rows = await inEveryDatabase<{ id: string; at: number }>(context, sql, ids, site);
  return rows.sort((a, b) => b.at - a.at).map(({ id }) => id);
}

export async function readNames(context: Context, ids: string[] | null): Promise<string[]> {
  const sql = `SELECT c.record->>'$.options.name' AS label FROM crawls c WHERE ${IS_LIVE} AND label NOT NULL`;
  return (await inEveryDatabase<{ label: string }>(context, sql, ids)).map(({ label }) => label).sort();
}

/** Each with its first seed. */
export function readRunning(context: Context, ids: string[] | null): Promise<{ id: string; url: string }[]> {
  const sql = `SELECT c.id, coalesce(c.record->>'$.seeds[0]', '') AS url FROM crawls c WHERE c.status = 'running' AND ${IS_LIVE}`;
  return inEveryDatabase(context, sql, ids);
}
