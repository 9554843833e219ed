// Which packs rows still point to.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { type Database, forEachOf, type Statement, statement } from './database.ts';

export interface PackUse {
  /** The size of the whole pack, when it is first used. */
  bytes: number;
  /** Bytes that rows now point to, less those that they let go. */
  live: number;
  site: string;
  pages: string[];
}

export interface Pack {
  key: string;
  live: number;
  site: string;
  pages: string[];
}

/** `pages` holds a list for each commit that stored some: deflated, or a JSON object if version 1 wrote it. */
function decodePages(pages: string): string[] {
  return pages.split(' ').flatMap((list) => {
    if (list === '' || list.startsWith('{')) return Object.keys(JSON.parse(list || '{}') as object);
    return inflateRawSync(Buffer.from(list, 'base64')).toString().split(' ');
  });
}

const encodePages = (keys: string[]): string =>
  keys.length > 0 ? deflateRawSync(keys.join(' ')).toString('base64') : '';

export function savePackUse(crawl: string, changed: Map<string, PackUse>): Statement[] {
  return forEachOf(
    `INSERT INTO packs SELECT ?1, value->>0, value->>1, value->>2, value->>3, value->>4 FROM json_each(?2) WHERE true
     ON CONFLICT DO UPDATE SET live = live + excluded.live, pages = rtrim(pages || ' ' || excluded.pages)`,
    crawl,
    [...changed].map(([key, { bytes, live, site, pages }]) => [key, bytes, live, site, encodePages(pages)]),
  );
}

async function read(db: Database, statements: Statement | Statement[]): Promise<Pack[]> {
  const rows = await db.rows<Omit<Pack, 'pages'> & { pages: string }>(statements);
  return rows.map((row) => ({ ...row, pages: decodePages(row.pages) }));
}

export function readPacks(db: Database, crawl: string, keys: string[]): Promise<Pack[]> {
  const sql = 'SELECT key, live, site, pages FROM packs WHERE crawl = ?1 AND key IN (SELECT value FROM json_each(?2))';
  return read(db, forEachOf(sql, crawl, keys));
}

/** Packs of which less than half is still in use. */
export function readSparsePacks(db: Database, crawl: string, limit: number): Promise<Pack[]> {
  const sql =
    'SELECT key, live, site, pages FROM packs INDEXED BY packs_sparse WHERE crawl = ? AND bytes - live * 2 > 0 LIMIT ?';
  return read(db, statement(sql, crawl, limit));
}

export async function readLivePackKeys(db: Database, crawl: string, after: string, limit: number): Promise<string[]> {
  const sql = 'SELECT key FROM packs WHERE crawl = ? AND key > ? AND live > 0 ORDER BY key LIMIT ?';
  return (await db.rows<{ key: string }>(statement(sql, crawl, after, limit))).map(({ key }) => key);
}

/** Garbage collection then takes them for mostly unused. */
export const markSparse = (crawl: string, keys: string[]): Statement[] =>
  forEachOf(
    'UPDATE packs SET bytes = 1 << 40 WHERE crawl = ?1 AND key IN (SELECT value FROM json_each(?2))',
    crawl,
    keys,
  );

export function readPacksOfSites(
  db: Database,
  crawl: string,
  sites: string[],
  after: string,
  limit: number,
): Promise<Pack[]> {
  const sql = `SELECT key, live, site, pages FROM packs WHERE crawl = ? AND key > ?
    AND site IN (SELECT value FROM json_each(?)) ORDER BY key LIMIT ?`;
  return read(db, statement(sql, crawl, after, JSON.stringify(sites), limit));
}

export function forgetEmptyPacks(crawl: string, keys: string[]): Statement[] {
  const listed = 'crawl = ?1 AND key IN (SELECT value FROM json_each(?2))';
  return [`DELETE FROM packs WHERE live = 0 AND ${listed}`, `DELETE FROM pack_links WHERE ${listed}`].flatMap((sql) =>
    forEachOf(sql, crawl, keys),
  );
}

export function savePackLinks(crawl: string, key: string, hashes: string): Statement {
  const hex = Buffer.from(hashes, 'base64').toString('hex');
  return statement('INSERT OR IGNORE INTO pack_links VALUES (?, ?, unhex(?))', crawl, key, hex);
}

/** The packs that may link to a URL with one of these hashes. Those whose links are not known come last. */
export function readPacksLinkingTo(db: Database, crawl: string, hashes: string[], limit: number): Promise<Pack[]> {
  const sql = `SELECT p.key, p.live, p.site, p.pages FROM packs p LEFT JOIN pack_links l ON l.crawl = p.crawl AND l.key = p.key
    WHERE p.crawl = ?1 AND p.live > 0
      AND (l.key IS NULL OR EXISTS (SELECT 1 FROM json_each(?2) WHERE instr(l.hashes, unhex(value))))
    ORDER BY l.key IS NULL LIMIT ?3`;
  return read(db, statement(sql, crawl, JSON.stringify(hashes), limit));
}

export async function unusedAmong(db: Database, crawl: string, keys: string[]): Promise<string[]> {
  const sql =
    'SELECT value FROM json_each(?2) j WHERE NOT EXISTS (SELECT 1 FROM packs WHERE crawl = ?1 AND packs.key = j.value)';
  return (await db.rows<{ value: string }>(forEachOf(sql, crawl, keys))).map(({ value }) => value);
}
