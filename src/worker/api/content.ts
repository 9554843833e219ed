import { z } from 'zod';
import { RequestError } from '../../core/crawl/errors.ts';
import { type CrawlRecord, type UrlRecord, urlOf } from '../../core/crawl/records.ts';
import { mainContent } from '../../core/extract/main-content.ts';
import { normalizeSeed } from '../../core/url/normalize.ts';
import { decompress, readFrame } from '../store/bodies.ts';
import type { Context } from '../store/context.ts';
import { invalid } from './input.ts';
import { findRow } from './pages.ts';
import { type App, crawlOf, route } from './route.ts';

/** A stored page is someone else's, and must not run on the API's origin. */
const INERT = { 'content-security-policy': "sandbox; default-src 'none'", 'x-content-type-options': 'nosniff' };

const FORM_TYPES = { text: 'text/plain; charset=utf-8', markdown: 'text/markdown; charset=utf-8' };

async function readStored(
  context: Context,
  crawl: CrawlRecord,
  url: string,
): Promise<{ row: UrlRecord; body: Uint8Array }> {
  // The body may move to another pack between the two reads.
  for (let tries = 0; tries < 2; tries++) {
    const row = await findRow(context, crawl, url);
    if (!row?.page.stored) {
      const state = row
        ? `It is ${row.state}. ${row.page.detail ?? ''}`
        : 'The crawl does not know it; /explain says why.';
      throw new RequestError('not-found', `url: no content is stored for it. ${state}`.trim());
    }
    const frame = await readFrame(context.env.BODIES, row.page.stored.body);
    if (frame) return { row, body: decompress(frame) };
  }
  throw new Error('A stored body is missing from the bucket.');
}

export function addContentRoutes(app: App): void {
  const query = z.strictObject({ url: z.string().min(1), format: z.enum(['raw', 'text', 'markdown']).default('raw') });
  route(
    app,
    {
      method: 'get',
      path: '/v1/crawls/{id}/content',
      summary: "Read a page's stored body, or its main content",
      query,
      answer: ['*/*'],
    },
    async (call) => {
      const normalized = normalizeSeed(call.query.url);
      if (normalized.url === null) invalid(`url: ${normalized.detail}`);
      const { row, body } = await readStored(call.context, await crawlOf(call), normalized.url);
      const { type = 'application/octet-stream', typeHeader = '' } = row.page.stored?.content ?? {};
      const { format } = call.query;
      if (format !== 'raw') {
        const content = mainContent({ url: urlOf(row), body, type, typeHeader }, format);
        if (content === null)
          invalid(`format: this page is ${type}, which has no text. OutgoingRequest for format=raw.`);
        return new Response(content, { headers: { ...INERT, 'content-type': FORM_TYPES[format] } });
      }
      const isUsable = /^[\x20-\x7e]+$/.test(typeHeader) && typeHeader.toLowerCase().startsWith(type);
      return new Response(body, { headers: { ...INERT, 'content-type': isUsable ? typeHeader : type } });
    },
  );
}
