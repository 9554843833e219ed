// The routes that read what a crawl has found.

import { z } from 'zod';
import { explanationSchema } from '../../core/crawl/explanation.ts';
import { linksSchema } from '../../core/crawl/links.ts';
import { previewRequestSchema, previewSchema } from '../../core/crawl/preview.ts';
import { changeSchema, crawlHitSchema, pageSchema, searchHitSchema } from '../../core/crawl/resources.ts';
import { diffSchema, versionsSchema } from '../../core/crawl/version-resources.ts';
import { changesQuerySchema, listChanges } from '../operations/changes.ts';
import { contentQuerySchema, preview, readContent } from '../operations/content.ts';
import { explain } from '../operations/explain.ts';
import { exportPart, exportQuerySchema } from '../operations/export.ts';
import { linksQuerySchema, listLinks } from '../operations/links.ts';
import { listPages, pagesQuerySchema } from '../operations/pages.ts';
import { searchAll, searchCrawl, searchQuerySchema } from '../operations/search.ts';
import { diffQuerySchema, listVersions, readDiff, versionsQuerySchema } from '../operations/versions.ts';
import { parse, readJson } from './input.ts';
import type { App } from './route.ts';
import { route } from './route.ts';

/** A stored page is someone else's, and must not run on the API's origin. */
const INERT = { 'content-security-policy': "sandbox; default-src 'none'", 'x-content-type-options': 'nosniff' };

/** workerd has `from`, and its types do not. */
const Streams = ReadableStream as unknown as { from(chunks: AsyncIterable<Uint8Array>): ReadableStream };

export function addResultRoutes(app: App): void {
  const get = (tail: string, summary: string) => ({ method: 'get', path: `/v1/crawls/{id}/${tail}`, summary }) as const;

  route(
    app,
    {
      ...get('pages', 'List pages, by host and URL'),
      query: pagesQuerySchema,
      answer: z.object({ pages: z.array(pageSchema), nextCursor: z.string().nullable() }),
    },
    ({ caller, id, query }) => listPages(caller, id, query),
  );

  route(
    app,
    {
      ...get('explain', 'Say what became of any URL'),
      query: z.strictObject({ url: z.string().min(1) }),
      answer: explanationSchema,
    },
    ({ caller, id, query }) => explain(caller, id, query.url),
  );

  route(
    app,
    { ...get('links', 'List the pages that link to a URL'), query: linksQuerySchema, answer: linksSchema },
    ({ caller, id, query }) => listLinks(caller, id, query),
  );

  route(
    app,
    { ...get('versions', "List a page's versions, newest first"), query: versionsQuerySchema, answer: versionsSchema },
    ({ caller, id, query }) => listVersions(caller, id, query.url),
  );

  route(
    app,
    { ...get('diff', 'Compare the Markdown of two versions of a page'), query: diffQuerySchema, answer: diffSchema },
    ({ caller, id, query }) => readDiff(caller, id, query),
  );

  route(
    app,
    { ...get('content', "Read a page's stored body, or its main content"), query: contentQuerySchema, answer: ['*/*'] },
    async ({ caller, id, query }) => {
      const { body, mediaType } = await readContent(caller, id, query);
      return new Response(body, { headers: { ...INERT, 'content-type': mediaType } });
    },
  );

  route(
    app,
    {
      method: 'post',
      path: '/v1/crawls/{id}/preview',
      summary: 'Try `content` and `fields` on a stored page, and change nothing',
      body: { 'application/json': previewRequestSchema },
      answer: previewSchema,
    },
    async ({ caller, request, id }) => preview(caller, id, parse(previewRequestSchema, await readJson(request))),
  );

  route(
    app,
    {
      ...get(
        'export',
        'Stream every page. An answer with a Next-Cursor header is a part, and that cursor gets the next',
      ),
      query: exportQuerySchema,
      answer: ['application/jsonl', 'text/csv', 'application/gzip'],
    },
    async ({ caller, id, query }) => {
      const { chunks, mediaType, filename, nextCursor } = await exportPart(caller, id, query);
      return new Response(Streams.from(chunks), {
        headers: {
          'content-type': mediaType,
          'content-disposition': `attachment; filename="${filename}"`,
          'x-content-type-options': 'nosniff',
          ...(nextCursor && { 'next-cursor': nextCursor }),
        },
      });
    },
  );

  route(
    app,
    {
      ...get('changes', 'Read the change feed'),
      query: changesQuerySchema,
      answer: z.object({ changes: z.array(changeSchema), nextCursor: z.string(), hasMore: z.boolean() }),
    },
    ({ caller, id, query }) => listChanges(caller, id, query),
  );

  route(
    app,
    {
      ...get('search', 'Search the main content, best first'),
      query: searchQuerySchema,
      answer: z.object({ results: z.array(searchHitSchema) }),
    },
    async ({ caller, id, query }) => ({ results: await searchCrawl(caller, id, query) }),
  );

  route(
    app,
    {
      method: 'get',
      path: '/v1/search',
      need: 'any',
      summary: 'Search every crawl that the token may read',
      query: searchQuerySchema,
      answer: z.object({ results: z.array(crawlHitSchema) }),
    },
    async ({ caller, query }) => ({ results: await searchAll(caller, query) }),
  );
}
