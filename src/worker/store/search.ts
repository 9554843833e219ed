// The full-text index, in a database of its own.

import type { SearchHit } from '../../core/crawl/resources.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { fromIndexed, storedFormsOf } from '../../core/search/indexed-text.ts';
import { Matcher } from '../../core/search/matcher.ts';
import { expressionOf, parseQuery, type Query } from '../../core/search/query.ts';
import { type Snippet, snippetOf } from '../../core/search/snippet.ts';
import type { Clause } from '../../core/search/unspaced-words.ts';
import { type Database, forEachOf, statement } from './database.ts';

const TITLE_WEIGHT = 10;
/** So much of each page comes with its hit. The rest is read only if the snippet may lie there. */
const OPENING_CHARS = 16_000;
const CHARS_A_READ = 3_000_000;
const READABLE_BODY = 'coalesce(s.body, d.body)';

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
  const spellingSql = `INSERT OR IGNORE INTO spellings SELECT d.id, value->>1, value->>2
    FROM json_each(?2) CROSS JOIN documents d ON d.crawl = ?1 AND d.url = value->>0 WHERE d.version = ?3`;
  const forms = pages.map(({ url, title, text }) => ({ url, title: storedFormsOf(title), body: storedFormsOf(text) }));
  const documents = forms.map(({ url, title, body }) => [url, title.indexed, body.indexed]);
  const spellings = forms
    .filter(({ title, body }) => title.spelling !== null || body.spelling !== null)
    .map(({ url, title, body }) => [url, title.spelling, body.spelling]);
  await index.batch([
    ...forEachOf(sql, crawl, documents, version),
    ...forEachOf(spellingSql, crawl, spellings, version),
  ]);
}

/** Deletes a slice, and answers whether any is left. */
export async function purgeDocuments(index: Database, crawl: string, limit: number): Promise<boolean> {
  const [, left = []] = await index.batch([
    statement('DELETE FROM documents WHERE id IN (SELECT id FROM documents WHERE crawl = ? LIMIT ?)', crawl, limit),
    statement('SELECT 1 FROM documents WHERE crawl = ? LIMIT 1', crawl),
  ]);
  return left.length > 0;
}

interface Paging {
  limit: number;
  offset: number;
}

interface Found {
  url: string;
  title: string;
  opening: string;
  chars: number;
  isAsTyped: 0 | 1;
}

/** Pages with the query as it was typed come first, then those whose title matches, and then BM25 decides. Null if none matches. */
async function findDocuments(
  index: Database,
  crawl: string,
  { asTyped }: Query,
  clauses: Clause[],
  { limit, offset }: Paging,
): Promise<Found[] | null> {
  const within = (columns: string, wanted: Clause[]): string =>
    `crawl: "${crawl}" AND {${columns}}: (${expressionOf(wanted)})`;
  const sql = `WITH best AS MATERIALIZED (
      SELECT words.rowid AS id, +words.rowid IN (SELECT rowid FROM words WHERE words MATCH ?3) AS titled,
        CASE WHEN ?4 = ?2 THEN 1 ELSE +words.rowid IN (SELECT rowid FROM words WHERE words MATCH ?4) END AS isAsTyped,
        bm25(words, ${TITLE_WEIGHT}, 1, 0) AS score
      FROM words CROSS JOIN documents d ON d.id = words.rowid
      WHERE words MATCH ?2 AND d.crawl = ?1 ORDER BY isAsTyped DESC, titled DESC, score, d.url LIMIT ?5 OFFSET ?6)
    SELECT d.url, coalesce(s.title, d.title) AS title, isAsTyped,
      substr(${READABLE_BODY}, 1, ${OPENING_CHARS}) AS opening, length(${READABLE_BODY}) AS chars
    FROM best CROSS JOIN documents d ON d.id = best.id LEFT JOIN spellings s ON s.id = d.id
    ORDER BY isAsTyped DESC, titled DESC, score, d.url`;
  const anywhere = within('title body', clauses);
  const [any = [], found = []] = await index.batch<Found>([
    statement('SELECT 1 FROM words WHERE words MATCH ? LIMIT 1', anywhere),
    statement(sql, crawl, anywhere, within('title', clauses), within('title body', asTyped), limit, offset),
  ]);
  return any.length > 0 ? found : null;
}

async function readBodies(index: Database, crawl: string, pages: Found[]): Promise<Map<string, string>> {
  const sql = `SELECT d.url, ${READABLE_BODY} AS body FROM json_each(?2)
    CROSS JOIN documents d ON d.crawl = ?1 AND d.url = value LEFT JOIN spellings s ON s.id = d.id`;
  const urls = pages.map(({ url }) => url);
  const rows = await index.rows<{ url: string; body: string }>(forEachOf(sql, crawl, urls));
  return new Map(rows.map(({ url, body }) => [url, body]));
}

/** FTS5's own snippet() and highlight() take time by the square of a page's matches, and know only the indexed spelling. */
async function withSnippets(
  index: Database,
  crawl: string,
  found: Found[],
  matcherOf: (page: Found) => Matcher,
): Promise<SearchHit[]> {
  const snippets = new Map(found.map((page) => [page, snippetOf(fromIndexed(page.opening), matcherOf(page))]));
  const unsettled = found.filter((page) => page.chars > OPENING_CHARS && !snippets.get(page)?.isFinal);
  for (const pages of slicesOf(unsettled, CHARS_A_READ, ({ chars }) => chars)) {
    const bodies = await readBodies(index, crawl, pages);
    for (const page of pages) snippets.set(page, snippetOf(fromIndexed(bodies.get(page.url) ?? ''), matcherOf(page)));
  }
  return found.map((page) => {
    const { snippet, matches } = snippets.get(page) as Snippet;
    return { url: page.url, title: fromIndexed(page.title) || null, snippet, matches };
  });
}

export async function searchDocuments(
  index: Database,
  crawl: string,
  text: string,
  paging: Paging,
): Promise<SearchHit[]> {
  const query = parseQuery(text);
  if (!query) return [];
  const readings = new Map([query.byWords, query.byCharacters].map((clauses) => [expressionOf(clauses), clauses]));
  for (const clauses of readings.values()) {
    const found = await findDocuments(index, crawl, query, clauses, paging);
    if (!found) continue;
    const [typed, apart] = [new Matcher(query.asTyped), new Matcher(clauses)];
    return withSnippets(index, crawl, found, ({ isAsTyped }) => (isAsTyped ? typed : apart));
  }
  return [];
}
