// Pages' earlier contents. The present one is in the page's own row.

import type { Version } from '../../core/crawl/versions.ts';
import { type Database, forEachOf, type Statement } from './database.ts';
import { encodePages, type Pack } from './packs.ts';

/** The versions of a page from `first` to `last`. */
export type VersionRange = [key: string, first: number, last: number];

interface VersionRow {
  key: string;
  version: number;
  pack: string | null;
  offset: number;
  length: number;
  record: string;
}

const IN_RANGES = `json_each(?2) j CROSS JOIN versions v
  ON v.crawl = ?1 AND v.key = j.value->>0 AND v.version BETWEEN j.value->>1 AND j.value->>2`;

export const allVersionsOf = (key: string): VersionRange => [key, 1, Number.MAX_SAFE_INTEGER];

async function read(db: Database, crawl: string, ranges: VersionRange[], packs: string[] | null): Promise<Version[]> {
  const sql = `SELECT v.key, v.version, v.pack, v.start AS offset, v.length, v.record FROM ${IN_RANGES}
    WHERE ?3 = 'null' OR v.pack IN (SELECT value FROM json_each(?3))`;
  const rows = await db.rows<VersionRow>(forEachOf(sql, crawl, ranges, JSON.stringify(packs)));
  return rows.map(({ key, version, pack, offset, length, record }) => ({
    ...(JSON.parse(record) as Pick<Version, 'at' | 'content'>),
    key,
    version,
    body: pack === null ? undefined : { pack, offset, length },
  }));
}

export const readVersions = (db: Database, crawl: string, range: VersionRange): Promise<Version[]> =>
  read(db, crawl, [range], null);

export function readVersionsIn(db: Database, crawl: string, packs: Pack[]): Promise<Version[]> {
  const keys = new Set(packs.flatMap(({ pages }) => pages));
  return read(
    db,
    crawl,
    [...keys].map(allVersionsOf),
    packs.map(({ key }) => key),
  );
}

export function saveVersions(crawl: string, versions: Version[]): Statement[] {
  return forEachOf(
    'INSERT OR REPLACE INTO versions SELECT ?1, value->>0, value->>1, value->>2, value->>3, value->>4, value->5 FROM json_each(?2)',
    crawl,
    versions.map(({ key, version, body, at, content }) => [
      key,
      version,
      body?.pack,
      body?.offset,
      body?.length,
      { at, content },
    ]),
  );
}

/** Their packs get the bytes back in the same commit, so the versions need not be read first. The ranges must not overlap. */
export function dropVersions(crawl: string, ranges: VersionRange[]): Statement[] {
  return [
    `UPDATE packs SET live = live - freed.bytes FROM (SELECT v.pack, sum(v.length) AS bytes FROM ${IN_RANGES} GROUP BY v.pack) freed
      WHERE packs.crawl = ?1 AND packs.key = freed.pack`,
    `DELETE FROM versions WHERE crawl = ?1 AND (key, version) IN (SELECT v.key, v.version FROM ${IN_RANGES})`,
  ].flatMap((sql) => forEachOf(sql, crawl, ranges));
}

/** For pages whose keys have changed. One may take the key that another leaves, so all first step aside. */
export function moveVersions(crawl: string, moves: [from: string, to: string][]): Statement[] {
  const values = moves.map(([from, to]) => [from, to, encodePages([to])]);
  const under = (key: string): string => `json_each(?2) j CROSS JOIN versions v ON v.crawl = ?1 AND v.key = ${key}`;
  const rename = (from: string, to: string): string =>
    `UPDATE versions SET key = moved.target FROM (SELECT DISTINCT v.key, ${to} AS target FROM ${under(from)}) moved
      WHERE versions.crawl = ?1 AND versions.key = moved.key AND versions.key IN (SELECT ${from} FROM json_each(?2) j)`;
  return [
    `UPDATE packs SET pages = pages || ' ' || added.lists
      FROM (SELECT pack, group_concat(list, ' ') AS lists FROM (SELECT DISTINCT v.pack, j.value->>2 AS list FROM ${under('j.value->>0')}) GROUP BY pack) added
      WHERE packs.crawl = ?1 AND packs.key = added.pack AND packs.key IN (SELECT v.pack FROM ${under('j.value->>0')})`,
    rename('j.value->>0', `'#' || (j.value->>1)`),
    rename(`'#' || (j.value->>1)`, 'j.value->>1'),
  ].flatMap((sql) => forEachOf(sql, crawl, values));
}
