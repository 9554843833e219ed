// The URL first seen with each fingerprint. A row for each would be a fifth of a crawl's bill, so they are kept in lists
// that form a tree by their leading digits. A commit adds to the root, and a list that is full empties into the next level.

import type { CrawlRecord } from '../../core/crawl/records.ts';
import { sum } from '../../core/crawl/slices.ts';
import { type Database, forEachOf, type Statement } from './database.ts';

/** About 250 entries. Longer lists write fewer rows, and take longer to look through. */
const LIST_CHARS = 24_000;
/** 32 digits and a space. */
const FINGERPRINT_CHARS = 33;

/** A null URL gives the fingerprint up, and hides what the levels below say. */
type Entry = [fingerprint: string, url: string | null];

interface StoredList {
  prefix: string;
  isSplit: 0 | 1;
  /** Null if the list has room for what is arriving. */
  fingerprints: string | null;
  urls: string | null;
}

const charsOf = (entries: Entry[]): number =>
  sum(entries.map(([, url]) => FINGERPRINT_CHARS + JSON.stringify(url).length + 1));

/** Each item ends with its separator, so that lists join end to end. */
const encode = (entries: Entry[]): string[] => [
  entries.map(([fingerprint]) => `${fingerprint} `).join(''),
  entries.map(([, url]) => `${JSON.stringify(url)},`).join(''),
];

function oldestFirst(list: StoredList | undefined): Entry[] {
  const fingerprints = (list?.fingerprints ?? '').split(' ').slice(0, -1);
  const urls = JSON.parse(`[${list?.urls ?? ''}null]`) as (string | null)[];
  return fingerprints.map((fingerprint, place): Entry => [fingerprint, urls[place] ?? null]).reverse();
}

export async function readOriginals(db: Database, crawl: string, fingerprints: string[]): Promise<Map<string, string>> {
  const fromVersion1 =
    'SELECT fingerprint, url FROM originals WHERE crawl = ?1 AND fingerprint IN (SELECT value FROM json_each(?2))';
  const fromLists = `WITH RECURSIVE walk (fingerprint, digits, list, place, is_split) AS (
      SELECT value, 0, NULL, 0, 1 FROM json_each(?2)
      UNION ALL
      SELECT fingerprint, digits + 1, l.rowid, instr(l.fingerprints, fingerprint), l.is_split FROM walk
      CROSS JOIN original_lists l ON l.crawl = ?1 AND l.prefix = substr(fingerprint, 1, digits) WHERE place = 0 AND walk.is_split)
    SELECT fingerprint, ('[' || urls || 'null]') ->> (place / ${FINGERPRINT_CHARS}) AS url
    FROM walk CROSS JOIN original_lists l ON l.rowid = list WHERE place > 0`;
  const wanted = [...new Set(fingerprints)];
  const rows = await db.rows<{ fingerprint: string; url: string | null }>(
    [fromVersion1, fromLists].flatMap((sql) => forEachOf(sql, crawl, wanted)),
  );
  return new Map(rows.flatMap(({ fingerprint, url }) => (url === null ? [] : [[fingerprint, url]])));
}

async function readLists(db: Database, crawl: string, arriving: Map<string, Entry[]>): Promise<StoredList[]> {
  const isFull = `length(fingerprints) + length(urls) + (j.value->>1) > ${LIST_CHARS}`;
  const sql = `SELECT prefix, is_split AS isSplit, iif(${isFull}, fingerprints, NULL) AS fingerprints, iif(${isFull}, urls, NULL) AS urls
    FROM json_each(?2) j CROSS JOIN original_lists l ON l.crawl = ?1 AND l.prefix = j.value->>0`;
  const sizes = [...arriving].map(([prefix, entries]) => [prefix, charsOf(entries)]);
  return db.rows(forEachOf(sql, crawl, sizes));
}

/** `rows` is what the statements will be billed as. The crawl's record keeps the root's size, which saves most commits a read. */
export async function saveOriginals(
  db: Database,
  crawl: Pick<CrawlRecord, 'id' | 'originalChars'>,
  changed: Map<string, string | null>,
): Promise<{ statements: Statement[]; rows: number }> {
  const [extended, replaced]: [unknown[], unknown[]] = [[], []];
  let arriving = new Map<string, Entry[]>(changed.size > 0 ? [['', [...changed]]] : []);
  let rows = 0;
  const rootChars = (crawl.originalChars ?? 0) + charsOf([...changed]);
  const root: StoredList[] =
    crawl.originalChars === undefined ? [] : [{ prefix: '', isSplit: 0, fingerprints: null, urls: null }];

  while (arriving.size > 0) {
    const found = rootChars > LIST_CHARS ? await readLists(db, crawl.id, arriving) : root;
    const lists = new Map(found.map((list) => [list.prefix, list]));
    const below: [string, Entry[]][] = [];
    for (const [prefix, entries] of arriving) {
      const list = lists.get(prefix);
      rows += list ? 1 : 2;
      if (list ? list.urls === null : charsOf(entries) <= LIST_CHARS) {
        extended.push([prefix, 0, ...encode(entries)]);
        if (prefix === '') crawl.originalChars = rootChars;
        continue;
      }
      const all = [...new Map([...oldestFirst(list), ...entries])].filter(([, url]) => url !== null || list?.isSplit);
      const stays = !list?.isSplit && (charsOf(all) <= LIST_CHARS / 2 || all.length === 1);
      replaced.push([prefix, Number(!stays), ...encode(stays ? all : [])]);
      if (prefix === '') crawl.originalChars = stays ? charsOf(all) : 0;
      if (!stays) below.push(...Map.groupBy(all, ([fingerprint]) => fingerprint.slice(0, prefix.length + 1)));
    }
    arriving = new Map(below);
  }

  const upsert = `INSERT INTO original_lists SELECT ?1, value->>0, value->>1, value->>2, value->>3 FROM json_each(?2) WHERE true
    ON CONFLICT DO UPDATE SET`;
  const givenUp = [...changed].flatMap(([fingerprint, url]) => (url === null ? fingerprint : []));
  const statements = [
    ...forEachOf(
      'DELETE FROM originals WHERE crawl = ?1 AND fingerprint IN (SELECT value FROM json_each(?2))',
      crawl.id,
      givenUp,
    ),
    ...forEachOf(
      `${upsert} fingerprints = excluded.fingerprints || fingerprints, urls = excluded.urls || urls`,
      crawl.id,
      extended,
    ),
    ...forEachOf(
      `${upsert} is_split = excluded.is_split, fingerprints = excluded.fingerprints, urls = excluded.urls`,
      crawl.id,
      replaced,
    ),
  ];
  return { statements, rows };
}
