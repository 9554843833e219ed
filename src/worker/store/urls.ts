import { LEVELS } from '../../core/crawl/tiers.ts';
import type { UrlId, UrlRecord } from '../../core/crawl/url-records.ts';
import { type Database, forEachOf, type Statement, statement } from './database.ts';
import type { UrlRow } from './url-rows.ts';
import { decodeUrls, IS_INDEXABLE, IS_LED, URL_COLUMNS } from './url-rows.ts';

const WAITING = `state = 'queued' AND lease IS NULL`;

/** An id as statements take it. */
export const pairOf = ({ site, key }: UrlId): string[] => [site, key];

async function read(db: Database, crawl: string, statements: Statement | Statement[]): Promise<UrlRecord[]> {
  return decodeUrls(db, crawl, await db.rows<UrlRow>(statements));
}

export function readUrls(db: Database, crawl: string, ids: UrlId[]): Promise<UrlRecord[]> {
  const sql = `SELECT ${URL_COLUMNS} FROM json_each(?2) j
    CROSS JOIN urls u ON u.crawl = ?1 AND u.site = j.value->>0 AND u.key = j.value->>1`;
  return read(db, crawl, forEachOf(sql, crawl, ids.map(pairOf)));
}

export function deleteUrls(crawl: string, ids: UrlId[]): Statement[] {
  return forEachOf(
    'DELETE FROM urls WHERE crawl = ?1 AND (site, key) IN (SELECT value->>0, value->>1 FROM json_each(?2))',
    crawl,
    ids.map(pairOf),
  );
}

export interface Sighting extends UrlId {
  depth: number;
  level: number;
  barren: boolean;
}

/**
 * Sorts sightings into those with no row and those that would improve one, by their place in the list.
 * Most links are neither, and are not sent back.
 */
export async function siftSightings(
  db: Database,
  crawl: string,
  sightings: Sighting[],
): Promise<{ unseen: Set<number>; better: Set<number> }> {
  const sql = `SELECT json_group_array(iif(u.key IS NULL, j.value->>0, -1 - (j.value->>0))) AS places FROM json_each(?2) j
    LEFT JOIN urls u ON u.crawl = ?1 AND u.site = j.value->>1 AND u.key = j.value->>2
    WHERE u.key IS NULL OR u.depth > j.value->>3
      OR (u.state IN ('queued', 'skipped') AND (u.tier % ${LEVELS} > j.value->>4 OR (NOT j.value->>5 AND u.page->>'stray')))`;
  const values = sightings.map(({ site, key, depth, level, barren }, place) => [
    place,
    site,
    key,
    depth,
    level,
    barren ? 1 : 0,
  ]);
  const rows = await db.rows<{ places: string }>(forEachOf(sql, crawl, values));
  const sifted = { unseen: new Set<number>(), better: new Set<number>() };
  for (const place of rows.flatMap(({ places }) => JSON.parse(places) as number[])) {
    if (place >= 0) sifted.unseen.add(place);
    else sifted.better.add(-1 - place);
  }
  return sifted;
}

export interface Lane {
  site: string;
  tier: number;
  shape: string;
}

/** The first `count` waiting URLs of each lane, shallow before deep. */
export function readLanes(db: Database, crawl: string, lanes: (Lane & { count: number })[]): Promise<UrlRecord[]> {
  const sql = `SELECT ${URL_COLUMNS} FROM json_each(?2) j CROSS JOIN urls u ON u.crawl = ?1 AND u.site = j.value->>0 AND u.key IN (
    SELECT key FROM urls INDEXED BY urls_waiting
    WHERE crawl = ?1 AND site = j.value->>0 AND tier = j.value->>1 AND shape = j.value->>2 AND ${WAITING}
    ORDER BY depth, seq LIMIT ?3)`;
  // A LIMIT cannot vary by row, so lanes of about one size share a statement.
  const bySize = Map.groupBy(lanes, ({ count }) =>
    count > 16 ? Math.ceil(count / 16) * 16 : 2 ** Math.ceil(Math.log2(count)),
  );
  return read(
    db,
    crawl,
    [...bySize].flatMap(([size, group]) =>
      forEachOf(
        sql,
        crawl,
        group.map(({ site, tier, shape }) => [site, tier, shape]),
        size,
      ),
    ),
  );
}

export function readWaiting(db: Database, crawl: string, limit: number): Promise<UrlRecord[]> {
  return read(
    db,
    crawl,
    statement(
      `SELECT ${URL_COLUMNS} FROM urls u INDEXED BY urls_waiting WHERE crawl = ? AND ${WAITING} LIMIT ?`,
      crawl,
      limit,
    ),
  );
}

/** Walks those sites' rows. */
export function readSeedsOn(
  db: Database,
  crawl: string,
  sites: string[],
): Promise<(UrlId & { url: string; isLed: 0 | 1 })[]> {
  const sql = `SELECT u.site, u.key, coalesce(u.page->>'url', u.key) AS url, ${IS_LED} AS isLed FROM json_each(?2) j
    CROSS JOIN urls u ON u.crawl = ?1 AND u.site = j.value WHERE u.page->>'seed'`;
  return db.rows(forEachOf(sql, crawl, sites));
}

/** Indexable pages that last answered well, in round `since` or later. It walks the site's rows until it has enough. */
export function readWitnesses(
  db: Database,
  crawl: string,
  site: string,
  since: number,
  limit: number,
): Promise<UrlRecord[]> {
  const sql = `SELECT ${URL_COLUMNS} FROM urls u WHERE crawl = ?1 AND site = ?2 AND state = 'fetched' AND ${IS_INDEXABLE}
    AND coalesce(round, 0) >= ?3
    AND NOT EXISTS (SELECT 1 FROM held WHERE crawl = ?1 AND site = ?2 AND held.key = u.key)
    AND coalesce(page->>'missedRound', 0) != coalesce(round, -1) LIMIT ?4`;
  return read(db, crawl, statement(sql, crawl, site, since, limit));
}

export function readToReprocess(db: Database, crawl: string, limit: number): Promise<UrlRecord[]> {
  return read(
    db,
    crawl,
    statement(
      `SELECT ${URL_COLUMNS} FROM urls u INDEXED BY urls_with_chores WHERE crawl = ? AND chores > 0 LIMIT ?`,
      crawl,
      limit,
    ),
  );
}

export function readDue(db: Database, crawl: string, by: number, limit: number): Promise<UrlRecord[]> {
  const sql = `SELECT ${URL_COLUMNS} FROM urls u INDEXED BY urls_due WHERE crawl = ? AND due_at <= ? ORDER BY due_at LIMIT ?`;
  return read(db, crawl, statement(sql, crawl, by, limit));
}

export async function readFirstDue(db: Database, crawl: string): Promise<number | null> {
  const sql =
    'SELECT due_at AS at FROM urls INDEXED BY urls_due WHERE crawl = ? AND due_at IS NOT NULL ORDER BY due_at LIMIT 1';
  return (await db.rows<{ at: number }>(statement(sql, crawl)))[0]?.at ?? null;
}

/** Walks each site's rows. Only the recovery of lost work does this, which spares every page an index entry. */
export function readLeased(
  db: Database,
  crawl: string,
  wanted: { site: string; ids: number[] }[],
): Promise<UrlRecord[]> {
  const sql = `SELECT ${URL_COLUMNS} FROM urls u WHERE crawl = ? AND site = ? AND lease IN (SELECT value FROM json_each(?))`;
  return read(
    db,
    crawl,
    wanted.map(({ site, ids }) => statement(sql, crawl, site, JSON.stringify(ids))),
  );
}

/** As `readLeased`, for every lease below `before`. */
export function readLeasedBefore(
  db: Database,
  crawl: string,
  site: string,
  before: number,
  limit: number,
): Promise<UrlRecord[]> {
  const sql = `SELECT ${URL_COLUMNS} FROM urls u WHERE crawl = ? AND site = ? AND lease < ? LIMIT ?`;
  return read(db, crawl, statement(sql, crawl, site, before, limit));
}
