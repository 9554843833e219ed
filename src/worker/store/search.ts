// The full-text index, in a database of its own.

import type { CrawlHit } from '../../core/crawl/resources.ts';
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
  id: number;
  crawl: string;
  titled: 0 | 1;
  score: number;
  url: string;
  title: string;
  opening: string;
  chars: number;
  isAsTyped: 0 | 1;
}

type Placed = Found & { index: Database };

/** Pages with the query as it was typed come first, then those whose title matches, and then BM25 decides. Null if none matches. */
async function findDocuments(
  index: Database,
  crawls: string[],
  { asTyped }: Query,
  clauses: Clause[],
  { limit, offset }: Paging,
): Promise<Found[] | null> {
  const within = (columns: string, wanted: Clause[]): string =>
    `crawl: (${crawls.map((id) => `"${id}"`).join(' OR ')}) AND {${columns}}: (${expressionOf(wanted)})`;
  const sql = `WITH best AS MATERIALIZED (
      SELECT words.rowid AS id, +words.rowid IN (SELECT rowid FROM words WHERE words MATCH ?3) AS titled,
        CASE WHEN ?4 = ?2 THEN 1 ELSE +words.rowid IN (SELECT rowid FROM words WHERE words MATCH ?4) END AS isAsTyped,
        bm25(words, ${TITLE_WEIGHT}, 1, 0) AS score
      FROM words CROSS JOIN documents d ON d.id = words.rowid
      WHERE words MATCH ?2 AND d.crawl IN (SELECT value FROM json_each(?1)) ORDER BY isAsTyped DESC, titled DESC, score, d.url LIMIT ?5 OFFSET ?6)
    SELECT d.id, d.crawl, titled, score, d.url, coalesce(s.title, d.title) AS title, isAsTyped,
      substr(${READABLE_BODY}, 1, ${OPENING_CHARS}) AS opening, length(${READABLE_BODY}) AS chars
    FROM best CROSS JOIN documents d ON d.id = best.id LEFT JOIN spellings s ON s.id = d.id
    ORDER BY isAsTyped DESC, titled DESC, score, d.url`;
  const anywhere = within('title body', clauses);
  const [any = [], found = []] = await index.batch<Found>([
    statement('SELECT 1 FROM words WHERE words MATCH ? LIMIT 1', anywhere),
    statement(
      sql,
      JSON.stringify(crawls),
      anywhere,
      within('title', clauses),
      within('title body', asTyped),
      limit,
      offset,
    ),
  ]);
  return any.length > 0 ? found : null;
}

async function readBodies(index: Database, pages: Found[]): Promise<Map<number, string>> {
  const sql = `SELECT d.id, ${READABLE_BODY} AS body FROM json_each(?)
    CROSS JOIN documents d ON d.id = value LEFT JOIN spellings s ON s.id = d.id`;
  const rows = await index.rows<{ id: number; body: string }>(
    statement(sql, JSON.stringify(pages.map(({ id }) => id))),
  );
  return new Map(rows.map(({ id, body }) => [id, body]));
}

/** FTS5's own snippet() and highlight() take time by the square of a page's matches, and know only the indexed spelling. */
async function withSnippets(found: Placed[], matcherOf: (page: Found) => Matcher): Promise<CrawlHit[]> {
  const snippets = new Map(found.map((page) => [page, snippetOf(fromIndexed(page.opening), matcherOf(page))]));
  const unsettled = found.filter((page) => page.chars > OPENING_CHARS && !snippets.get(page)?.isFinal);
  for (const [index, own] of Map.groupBy(unsettled, (page) => page.index)) {
    for (const pages of slicesOf(own, CHARS_A_READ, ({ chars }) => chars)) {
      const bodies = await readBodies(index, pages);
      for (const page of pages) snippets.set(page, snippetOf(fromIndexed(bodies.get(page.id) ?? ''), matcherOf(page)));
    }
  }
  return found.map((page) => {
    const { snippet, matches } = snippets.get(page) as Snippet;
    return { url: page.url, title: fromIndexed(page.title) || null, snippet, matches, crawl: page.crawl };
  });
}

/** The same order as within one index. Scores of different ones are alike only roughly. */
const byRank = (a: Found, b: Found): number => b.isAsTyped - a.isAsTyped || b.titled - a.titled || a.score - b.score;

/** `crawls` has the ids of those to search, by their index. From several, each gives all its hits up to the last one wanted. */
export async function searchDocuments(
  crawls: Map<Database, string[]>,
  text: string,
  paging: Paging,
): Promise<CrawlHit[]> {
  const query = parseQuery(text);
  if (!query) return [];
  const skipped = crawls.size > 1 ? paging.offset : 0;
  const each = { limit: skipped + paging.limit, offset: paging.offset - skipped };
  const readings = new Map([query.byWords, query.byCharacters].map((clauses) => [expressionOf(clauses), clauses]));
  for (const clauses of readings.values()) {
    const lists = await Promise.all(
      [...crawls].map(async ([index, ids]) =>
        (await findDocuments(index, ids, query, clauses, each))?.map((page) => ({ ...page, index })),
      ),
    );
    if (lists.every((list) => !list)) continue;
    const found = lists
      .flatMap((list) => list ?? [])
      .sort(byRank)
      .slice(skipped, each.limit);
    const [typed, apart] = [new Matcher(query.asTyped), new Matcher(clauses)];
    return withSnippets(found, ({ isAsTyped }) => (isAsTyped ? typed : apart));
  }
  return [];
}
