// Which packs rows still point to.

import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { UrlId } from '../../core/crawl/url-records.ts';
import { type Database, forEachOf, type Statement, statement } from './database.ts';

export interface PackUse {
  /** The size of the whole pack, when it is first used. */
  bytes: number;
  /** Bytes that rows now point to, less those that they let go. */
  live: number;
  site: string;
  pages: string[];
  /** The hashes of its links in base64, when it is first used. */
  links?: string;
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

/** By key, every page that has had a body in one of these. */
export const pagesIn = (packs: Pack[]): Map<string, UrlId> =>
  new Map(packs.flatMap(({ site, pages }) => pages.map((key) => [key, { site, key }])));

export const encodePages = (keys: string[]): string =>
  keys.length > 0 ? deflateRawSync(keys.join(' ')).toString('base64') : '';

export function savePackUse(crawl: string, changed: Map<string, PackUse>): Statement[] {
  return forEachOf(
    `INSERT INTO packs SELECT ?1, value->>0, value->>1, value->>2, value->>3, value->>4, unhex(value->>5)
     FROM json_each(?2) WHERE true
     ON CONFLICT DO UPDATE SET live = live + excluded.live, pages = rtrim(pages || ' ' || excluded.pages)`,
    crawl,
    [...changed].map(([key, { bytes, live, site, pages, links }]) => [
      key,
      bytes,
      live,
      site,
      encodePages(pages),
      links && Buffer.from(links, 'base64').toString('hex'),
    ]),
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

/** An edit has changed what their links are, so a search for one must read them. */
export const forgetLinks = (crawl: string, keys: string[]): Statement[] =>
  forEachOf(
    'UPDATE packs SET links = NULL WHERE crawl = ?1 AND key IN (SELECT value FROM json_each(?2)) AND links NOT NULL',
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
  return forEachOf(
    'DELETE FROM packs WHERE crawl = ?1 AND live = 0 AND key IN (SELECT value FROM json_each(?2))',
    crawl,
    keys,
  );
}

/** The packs that may link to a URL with one of these hashes. Those whose links are not known come last. */
export function readPacksLinkingTo(db: Database, crawl: string, hashes: string[], limit: number): Promise<Pack[]> {
  const sql = `SELECT p.key, live, site, pages FROM packs p WHERE crawl = ?1 AND live > 0
      AND (links IS NULL OR EXISTS (SELECT 1 FROM json_each(?2) WHERE instr(links, unhex(value))))
    ORDER BY links IS NULL LIMIT ?3`;
  return read(db, statement(sql, crawl, JSON.stringify(hashes), limit));
}

export async function unusedAmong(db: Database, crawl: string, keys: string[]): Promise<string[]> {
  const sql =
    'SELECT value FROM json_each(?2) j WHERE NOT EXISTS (SELECT 1 FROM packs WHERE crawl = ?1 AND packs.key = j.value)';
  return (await db.rows<{ value: string }>(forEachOf(sql, crawl, keys))).map(({ value }) => value);
}
