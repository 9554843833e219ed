// Which packs rows still point to.
import { type Database, forEachOf, type Statement, statement } from './database.ts';

export interface PackUse {
  /** The size of the whole pack, when it is first used. */
  bytes: number;
  /** Bytes that rows now point to, less those that they let go. */
  live: number;
  site: string;
  pages: string[];
}

export interface SparsePack {
  key: string;
  live: number;
  site: string;
  pages: string[];
}

export function savePackUse(crawl: string, changed: Map<string, PackUse>): Statement[] {
  return forEachOf(
    `INSERT INTO packs SELECT ?1, value->>0, value->>1, value->>2, value->>3, value->4 FROM json_each(?2) WHERE true
     ON CONFLICT DO UPDATE SET live = live + excluded.live, pages = json_patch(pages, excluded.pages)`,
    crawl,
    [...changed].map(([key, { bytes, live, site, pages }]) => [
      key,
      bytes,
      live,
      site,
      Object.fromEntries(pages.map((page) => [page, 1])),
    ]),
  );
}

/** Packs of which less than half is still in use. */
export async function readSparsePacks(db: Database, crawl: string, limit: number): Promise<SparsePack[]> {
  const sql =
    'SELECT key, live, site, pages FROM packs INDEXED BY packs_sparse WHERE crawl = ? AND bytes - live * 2 > 0 LIMIT ?';
  const rows = await db.rows<Omit<SparsePack, 'pages'> & { pages: string }>(statement(sql, crawl, limit));
  return rows.map((row) => ({ ...row, pages: Object.keys(JSON.parse(row.pages) as object) }));
}

export function forgetEmptyPacks(crawl: string, keys: string[]): Statement[] {
  return forEachOf(
    'DELETE FROM packs WHERE crawl = ?1 AND live = 0 AND key IN (SELECT value FROM json_each(?2))',
    crawl,
    keys,
  );
}

export async function unusedAmong(db: Database, crawl: string, keys: string[]): Promise<string[]> {
  const sql =
    'SELECT value FROM json_each(?2) j WHERE NOT EXISTS (SELECT 1 FROM packs WHERE crawl = ?1 AND packs.key = j.value)';
  return (await db.rows<{ value: string }>(forEachOf(sql, crawl, keys))).map(({ value }) => value);
}
