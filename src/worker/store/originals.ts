import { type Database, forEachOf, type Statement } from './database.ts';

/** The URL first seen with each of these fingerprints. */
export async function readOriginals(db: Database, crawl: string, fingerprints: string[]): Promise<Map<string, string>> {
  const sql =
    'SELECT fingerprint, url FROM originals WHERE crawl = ?1 AND fingerprint IN (SELECT value FROM json_each(?2))';
  const rows = await db.rows<{ fingerprint: string; url: string }>(forEachOf(sql, crawl, fingerprints));
  return new Map(rows.map(({ fingerprint, url }) => [fingerprint, url]));
}

/** A null URL gives the fingerprint up. */
export function saveOriginals(crawl: string, changed: Map<string, string | null>): Statement[] {
  const entries = [...changed];
  return [
    ...forEachOf(
      'DELETE FROM originals WHERE crawl = ?1 AND fingerprint IN (SELECT value FROM json_each(?2))',
      crawl,
      entries.filter(([, url]) => url === null).map(([fingerprint]) => fingerprint),
    ),
    ...forEachOf(
      'INSERT OR REPLACE INTO originals SELECT ?1, value->>0, value->>1 FROM json_each(?2)',
      crawl,
      entries.filter(([, url]) => url !== null),
    ),
  ];
}
