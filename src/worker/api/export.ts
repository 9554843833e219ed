import { z } from 'zod';
import type { CrawlRecord, UrlId } from '../../core/crawl/records.ts';
import { inChunks, type Piece } from '../../core/export/chunks.ts';
import { csvFormat, type Format, jsonlFormat, warcFormat } from '../../core/export/formats.ts';
import { log } from '../platform/log.ts';
import { endOfPart, listPages } from '../store/pages.ts';
import { withBodies } from '../store/with-bodies.ts';
import { decodeCursor, encodeCursor, invalid, limitSchema } from './input.ts';
import { pageCursorSchema } from './pages.ts';
import { presentPage } from './present.ts';
import { type App, type Call, crawlOf, route } from './route.ts';

const ROWS_A_READ = 500;
/** 400 of an invocation's 1,000 calls to D1. */
const PAGES_A_PART = 200_000;
/** Each may lie in a pack of its own, and an invocation may make 10,000 subrequests. */
const BODIES_A_PART = 8000;

const querySchema = z.strictObject({
  format: z.enum(['jsonl', 'csv', 'warc']).default('jsonl'),
  content: z.enum(['text', 'markdown']).optional().describe("Adds each page's main content to JSONL, under this name."),
  cursor: z.string().optional().describe('The Next-Cursor header of the part before. The last part has none.'),
  limit: limitSchema(PAGES_A_PART, PAGES_A_PART).describe('The most pages in this part.'),
});
type ExportCall = Call<z.output<typeof querySchema>>;

interface Part {
  crawl: CrawlRecord;
  format: Format;
  after: UrlId | null;
  through: UrlId | null;
}

function formatOf({ format, content }: ExportCall['query']): Format {
  if (format === 'jsonl') return jsonlFormat(presentPage, content);
  if (content) invalid(`content: it works with format=jsonl, not with ${format}`);
  return format === 'csv' ? csvFormat(presentPage) : warcFormat();
}

/** The name shows a part for what it is, to someone who reads no headers. */
function filenameOf({ crawl, format, after, through }: Part): string {
  const which = after ? (through ? '.next-part' : '.last-part') : through ? '.first-part' : '';
  return `${crawl.id}${which}.${format.extension}`;
}

async function* piecesOf(call: ExportCall, part: Part): AsyncGenerator<Piece> {
  const { db, env } = call.context;
  const { crawl, format, through } = part;
  const source = { db, bucket: env.BODIES, crawl: crawl.id, wants: format.readsBody ?? (() => false) };
  let { after } = part;
  if (!after && format.opening) yield* format.opening(crawl, filenameOf(part), Date.now());
  do {
    const { rows, next } = await listPages(db, crawl.id, { through }, after, ROWS_A_READ);
    for await (const { row, body } of withBodies(source, rows)) yield* format.write(row, body);
    after = next;
  } while (after);
  // The rows of a crawl that is being deleted run out early, which must not pass for the end.
  await crawlOf(call);
}

/** The status has left by the time of a failure, so that shows as a broken connection. */
function streamOf(crawl: string, chunks: AsyncGenerator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      } catch (error) {
        log('error', 'export-failed', { crawl, error });
        controller.error(error);
      }
    },
    async cancel() {
      await chunks.return(undefined);
    },
  });
}

async function exportPart(call: ExportCall): Promise<Response> {
  const format = formatOf(call.query);
  const crawl = await crawlOf(call);
  const after = decodeCursor(pageCursorSchema, call.query.cursor);
  const through = await endOfPart(call.context.db, crawl.id, after, {
    pages: call.query.limit,
    bytes: format.bytesAPart,
    bodies: format.readsBody ? BODIES_A_PART : null,
  });
  const part = { crawl, format, after, through };
  return new Response(streamOf(crawl.id, inChunks(piecesOf(call, part))), {
    headers: {
      'content-type': format.mediaType,
      'content-disposition': `attachment; filename="${filenameOf(part)}"`,
      'x-content-type-options': 'nosniff',
      ...(through && { 'next-cursor': encodeCursor(through) }),
    },
  });
}

export function addExportRoutes(app: App): void {
  route(
    app,
    {
      method: 'get',
      path: '/v1/crawls/{id}/export',
      summary: 'Stream every page. An answer with a Next-Cursor header is a part, and that cursor gets the next',
      query: querySchema,
      answer: ['application/jsonl', 'text/csv', 'application/gzip'],
    },
    exportPart,
  );
}
