// A page as the documents that a search engine is given.

import { shortHash } from '../crawl/destination.ts';
import type { Destination } from '../crawl/options.ts';
import type { CrawlRecord } from '../crawl/records.ts';
import { jsonBytes } from '../crawl/slices.ts';
import { storedPageOf, type UrlRecord, urlOf } from '../crawl/url-records.ts';
import { DEFAULT_CHUNK_CHARS } from '../extract/chunk-sizes.ts';
import { chunksOf } from '../extract/chunks.ts';
import { fieldsOf } from '../extract/fields.ts';
import { mainContent } from '../extract/main-content.ts';

/** Past these, a page would not fit in a Worker's memory as JSON, or its entry in a row of the ledger. */
const MAX_DOCUMENT_CHARS = 6_000_000;
const MAX_CHUNKS = 10_000;
/** Every chunk repeats its page's title and fields. */
const MAX_REPEATED_BYTES = 32 * 1024 * 1024;
const WHOLE_PAGE = 'page';

export interface EngineDocument {
  id: string;
  crawl: string;
  url: string;
  title: string;
  markdown: string;
  /** Of a chunk: its page's URL, and the headings above it. */
  page?: string;
  headings?: string[];
  /** Under a name of their own, so that none can stand in for the above or for an engine's reserved names. */
  fields?: object;
}

export interface PageDocuments {
  /** By part: what tells a page's documents apart. */
  documents: Map<string, EngineDocument>;
  /** Why it has none. */
  refusal?: string;
}

/** No other crawl's ids begin the same way. Meilisearch takes only letters, digits, `-` and `_`. */
export const idPrefixOf = (crawl: string, key: string): string => `${crawl}-${shortHash(key, 24)}-`;

export function documentsOf(
  { id: crawl, options }: CrawlRecord,
  unit: Destination['unit'],
  row: UrlRecord,
  body: Uint8Array,
): PageDocuments {
  const documents = new Map<string, EngineDocument>();
  const content = row.page.stored?.content;
  if (!content) return { documents };
  const page = storedPageOf(row, content, body, options.content);
  const [url, prefix] = [urlOf(row), idPrefixOf(crawl, row.key)];
  const shared = {
    crawl,
    title: content.title ?? '',
    fields: options.fields ? fieldsOf(page, options.fields) : undefined,
  };
  if (unit === 'page') {
    const markdown = mainContent(page, 'markdown') ?? '';
    if (markdown.length > MAX_DOCUMENT_CHARS)
      return { documents, refusal: `It has over ${MAX_DOCUMENT_CHARS} characters.` };
    return { documents: documents.set(WHOLE_PAGE, { id: prefix + WHOLE_PAGE, url, ...shared, markdown }) };
  }
  const chunks = chunksOf(page, DEFAULT_CHUNK_CHARS, url);
  if (chunks.length > MAX_CHUNKS) return { documents, refusal: `It has over ${MAX_CHUNKS} chunks.` };
  if (chunks.length * jsonBytes(shared) > MAX_REPEATED_BYTES)
    return { documents, refusal: 'Its fields are too large to repeat in every chunk.' };
  for (const { id, ...chunk } of chunks) {
    const part = shortHash(id, 16);
    documents.set(part, { id: prefix + part, page: url, ...shared, ...chunk });
  }
  return { documents };
}
