// Keeps the search index true to the stored pages. A round is not complete until it is.
import type { Content } from '../../../core/crawl/messages.ts';
import { type UrlRecord, urlOf } from '../../../core/crawl/records.ts';
import { mainContent } from '../../../core/extract/main-content.ts';
import { decompress } from '../../store/bodies.ts';
import { FULL_BYTES } from '../../store/database.ts';
import { type Document, openIndex, saveDocuments } from '../../store/search.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';

/** The document, its key, and its entries in the full-text tables. */
const ROWS_A_DOCUMENT = 4;

const indexedFormOf = (content: Content | undefined): string =>
  content && !content.noindex ? `${content.fingerprint} ${content.title}` : '';

export const needsIndexing = (before: Content | undefined, after: Content | undefined): boolean =>
  indexedFormOf(before) !== indexedFormOf(after);

export function documentOf(row: UrlRecord, frame: Uint8Array | undefined): Document {
  const url = urlOf(row);
  const content = row.page.stored?.content;
  if (!content || content.noindex || !frame) return { url, title: '', text: '' };
  const { type, typeHeader, title = '' } = content;
  return { url, title, text: mainContent({ url, body: decompress(frame), type, typeHeader }, 'text') ?? '' };
}

/** It is written before the commit that clears the chores, and writing it again does no harm. */
export async function indexDocuments({ context, crawl }: CrawlTransaction, documents: Document[]): Promise<void> {
  if (documents.length === 0) return;
  const index = await openIndex(context.env.SEARCH);
  const isFull = (await index.size()) > FULL_BYTES;
  if (isFull) crawl.tally.unindexed += documents.length;
  await saveDocuments(
    index,
    crawl.id,
    crawl.version,
    isFull ? documents.map(({ url }) => ({ url, title: '', text: '' })) : documents,
  );
  context.db.calls += index.calls;
  crawl.usage.rowsWritten += documents.length * ROWS_A_DOCUMENT;
}
