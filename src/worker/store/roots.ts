import { areaOf, type Root, Roots, type Scope } from '../../core/url/scope.ts';
import { type Database, forEachOf, type Statement } from './database.ts';

export async function readRoots(db: Database, crawl: string, areas: string[]): Promise<Root[]> {
  const sql = 'SELECT area, url, named FROM roots WHERE crawl = ?1 AND area IN (SELECT value FROM json_each(?2))';
  const rows = await db.rows<{ area: string; url: string; named: number }>(forEachOf(sql, crawl, areas));
  return rows.map((row) => ({ ...row, named: row.named === 1 }));
}

/** Enough roots to judge one URL. */
export async function rootsFor(db: Database, crawl: string, scope: Scope, url: string): Promise<Roots> {
  return new Roots(scope, await readRoots(db, crawl, [areaOf(url, scope)]));
}

export function saveRoots(crawl: string, roots: Root[]): Statement[] {
  return forEachOf(
    `INSERT INTO roots SELECT ?1, value->>0, value->>1, value->>2 FROM json_each(?2) WHERE true
     ON CONFLICT DO UPDATE SET named = max(named, excluded.named)`,
    crawl,
    roots.map(({ area, url, named }) => [area, url, named ? 1 : 0]),
  );
}

export function deleteRoots(crawl: string, roots: Root[]): Statement[] {
  return forEachOf(
    'DELETE FROM roots WHERE crawl = ?1 AND (area, url) IN (SELECT value->>0, value->>1 FROM json_each(?2))',
    crawl,
    roots.map(({ area, url }) => [area, url]),
  );
}
