// The full-text index, in a database of its own.

import type { SearchHit } from '../../core/crawl/resources.ts';
import { snippetOf } from '../../core/search/snippet.ts';
import { expressionsOf, fromIndexed, needlesOf, toIndexed } from '../../core/search/terms.ts';
import { type Database, forEachOf, statement } from './database.ts';

const TITLE_WEIGHT = 10;
const EXCERPT_CHARS = 2000;
/** highlight() copies all that it has written at each match, so its time grows by the square of a page's length. */
const MAX_HIGHLIGHTED_CHARS = 30_000;

/** With no title and no text, it takes the page out of the index. */
export interface Document {
  url: string;
  title: string;
  text: string;
}

/** A writer that read an older `version` of the crawl than the last one changes nothing. */
export async function saveDocuments(index: Database, crawl: string, version: number, pages: Document[]): Promise<void> {
  const sql = `INSERT INTO documents (crawl, url, version, title, body)
    SELECT ?1, value->>0, ?3, value->>1, value->>2 FROM json_each(?2) WHERE true
    ON CONFLICT (crawl, url) DO UPDATE SET version = ?3, title = excluded.title, body = excluded.body WHERE version < ?3`;
  const values = pages.map(({ url, title, text }) => [url, toIndexed(title), toIndexed(text)]);
  await index.batch(forEachOf(sql, crawl, values, version));
}

/** Deletes a slice, and answers whether any is left. */
export async function purgeDocuments(index: Database, crawl: string, limit: number): Promise<boolean> {
  const [, left = []] = await index.batch([
    statement('DELETE FROM documents WHERE id IN (SELECT id FROM documents WHERE crawl = ? LIMIT ?)', crawl, limit),
    statement('SELECT 1 FROM documents WHERE crawl = ? LIMIT 1', crawl),
  ]);
  return left.length > 0;
}

/**
 * Pages whose title matches come first, and then BM25 decides.
 * FTS5's own snippet() takes minutes on a page with very many matches, so an excerpt is cut from highlight().
 * In a page too long for that, the first place that spells a term is marked.
 */
export async function searchDocuments(
  index: Database,
  crawl: string,
  query: string,
  { limit, offset }: { limit: number; offset: number },
): Promise<SearchHit[]> {
  const sql = `WITH best AS MATERIALIZED (
      SELECT words.rowid AS id, +words.rowid IN (SELECT rowid FROM words WHERE words MATCH ?3) AS titled,
        bm25(words, ${TITLE_WEIGHT}, 1, 0) AS score
      FROM words CROSS JOIN documents d ON d.id = words.rowid
      WHERE words MATCH ?2 AND d.crawl = ?1 ORDER BY titled DESC, score, d.url LIMIT ?4 OFFSET ?5),
    marked AS MATERIALIZED (
      SELECT best.*, CASE WHEN length(d.body) <= ${MAX_HIGHLIGHTED_CHARS}
        THEN (SELECT highlight(words, 1, char(1), '') FROM words WHERE words MATCH ?2 AND words.rowid = best.id)
        ELSE coalesce((
          SELECT substr(d.body, at, -${EXCERPT_CHARS / 4}) || char(1) || substr(d.body, at, ${EXCERPT_CHARS})
          FROM (SELECT instr(lower(d.body), value) AS at FROM json_each(?6)) WHERE at > 0 LIMIT 1
        ), substr(d.body, 1, ${EXCERPT_CHARS})) END AS body
      FROM best CROSS JOIN documents d ON d.id = best.id)
    SELECT d.url, d.title, substr(m.body, max(1, instr(m.body, char(1)) - ${EXCERPT_CHARS / 4}), ${EXCERPT_CHARS}) AS snippet
    FROM marked m CROSS JOIN documents d ON d.id = m.id ORDER BY titled DESC, score, d.url`;
  for (const expression of expressionsOf(query)) {
    const within = (columns: string): string => `crawl: "${crawl}" AND {${columns}}: (${expression})`;
    const [any = [], hits = []] = await index.batch<Record<keyof SearchHit, string>>([
      statement('SELECT 1 FROM words WHERE words MATCH ? LIMIT 1', within('title body')),
      statement(sql, crawl, within('title body'), within('title'), limit, offset, JSON.stringify(needlesOf(query))),
    ]);
    if (any.length > 0)
      return hits.map(({ url, title, snippet }) => ({
        url,
        title: fromIndexed(title) || null,
        snippet: snippetOf(fromIndexed(snippet)),
      }));
  }
  return [];
}
