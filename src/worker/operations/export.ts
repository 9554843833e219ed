import { z } from 'zod';
import { invalid } from '../../core/crawl/errors.ts';
import { isIndexable } from '../../core/crawl/indexable.ts';
import { maxCharsSchema } from '../../core/crawl/reading-options.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Page } from '../../core/crawl/resources.ts';
import type { UrlId, UrlRecord } from '../../core/crawl/url-records.ts';
import { csvFormat, type Format, jsonlFormat, warcFormat } from '../../core/export/formats.ts';
import { inChunks, type Piece } from '../../core/export/wire.ts';
import { log } from '../platform/log.ts';
import { databaseOf } from '../store/databases.ts';
import { endOfPart, readPages } from '../store/pages.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { readBodies } from './content.ts';
import { pageCursorSchema } from './pages.ts';
import { decodeCursor, encodeCursor, limitSchema } from './paging.ts';
import { presentPage } from './present-page.ts';

const ROWS_A_READ = 500;
/** 400 of an invocation's 1,000 calls to D1. */
const PAGES_A_PART = 200_000;
/** Each may lie in a pack of its own, and an invocation may make 10,000 subrequests. */
const BODIES_A_PART = 8000;

export const exportQuerySchema = z.strictObject({
  format: z.enum(['jsonl', 'csv', 'warc']).default('jsonl'),
  content: z
    .enum(['text', 'markdown', 'fields', 'chunks'])
    .optional()
    .describe('Adds that of each page to JSONL, under this name.'),
  maxChars: maxCharsSchema,
  indexable: z.stringbool().optional(),
  cursor: z.string().optional().describe('The Next-Cursor header of the part before. The last part has none.'),
  limit: limitSchema(PAGES_A_PART, PAGES_A_PART).describe('The most pages in this part.'),
});
type ExportQuery = z.output<typeof exportQuerySchema>;

interface Part {
  crawl: CrawlRecord;
  format: Format;
  after: UrlId | null;
  through: UrlId | null;
  indexable?: boolean;
}

interface ExportPart {
  chunks: AsyncGenerator<Uint8Array>;
  mediaType: string;
  filename: string;
  nextCursor: string | null;
}

function formatOf(crawl: CrawlRecord, { format, content, maxChars }: ExportQuery): Format {
  const present = (row: UrlRecord): Page => presentPage(row, crawl);
  if (format === 'jsonl') return jsonlFormat(present, crawl.options, maxChars, content);
  if (content) invalid(`content: it works with format=jsonl, not with ${format}`);
  return format === 'csv' ? csvFormat(present, crawl.options) : warcFormat();
}

/** The name shows a part for what it is, to someone who reads no headers. */
function filenameOf({ crawl, format, after, through }: Part): string {
  const which = after ? (through ? '.next-part' : '.last-part') : through ? '.first-part' : '';
  return `${crawl.id}${which}.${format.extension}`;
}

async function* piecesOf(caller: Caller, part: Part): AsyncGenerator<Piece> {
  const { context } = caller;
  const { crawl, format, through, indexable } = part;
  let { after } = part;
  try {
    if (!after && format.opening) yield* format.opening(crawl, filenameOf(part), Date.now());
    do {
      const { rows, next } = await readPages(databaseOf(context, crawl), crawl.id, { through }, after, ROWS_A_READ);
      const wanted = rows.filter(({ page }) => indexable === undefined || isIndexable(page) === indexable);
      for await (const { row, body } of readBodies(
        context,
        crawl,
        wanted,
        format.readsBody ?? (() => false),
        format.partOf,
      ))
        yield* format.write(row, body);
      after = next;
    } while (after);
    // The rows of a crawl that is being deleted run out early, which must not pass for the end.
    await crawlFor(caller, crawl.id);
  } catch (error) {
    // The status has left by now, so the caller sees only a broken connection.
    log('error', 'export-failed', { crawl: crawl.id, error });
    throw error;
  }
}

export async function exportPart(caller: Caller, id: string, query: ExportQuery): Promise<ExportPart> {
  const crawl = await crawlFor(caller, id);
  const format = formatOf(crawl, query);
  const after = decodeCursor(pageCursorSchema, query.cursor);
  const through = await endOfPart(databaseOf(caller.context, crawl), id, after, {
    pages: query.limit,
    bytes: format.bytesAPart,
    bodies: format.readsBody ? BODIES_A_PART : null,
  });
  const part = { crawl, format, after, through, indexable: query.indexable };
  return {
    chunks: inChunks(piecesOf(caller, part)),
    mediaType: format.mediaType,
    filename: filenameOf(part),
    nextCursor: through && encodeCursor(through),
  };
}
