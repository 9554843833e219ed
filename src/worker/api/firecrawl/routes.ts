// Firecrawl's API, version 2, over our own operations. A job is a crawl.

import { z } from 'zod';
import { invalid } from '../../../core/crawl/errors.ts';
import type { Rejected } from '../../../core/crawl/resources.ts';
import { vetSeeds } from '../../../core/crawl/seeds.ts';
import { type Caller, crawlFor } from '../../operations/caller.ts';
import { act, reachOf } from '../../operations/crawls.ts';
import { NAMED_PAGES } from '../../operations/scrape.ts';
import { addSeeds, type CrawlRequest, openCrawl } from '../../operations/seeds.ts';
import { readRunning } from '../../store/crawl-lists.ts';
import { idempotencyKeyOf } from '../input.ts';
import { type App, route } from '../route.ts';
import { documentSchema } from './documents.ts';
import { errorsSchema, jobSchema, readErrors, readJob } from './jobs.ts';
import { mapSite, scrapePage } from './pages.ts';
import {
  batchBody,
  crawlBody,
  formatsOf,
  mapBody,
  optionsOf,
  planCrawl,
  readBatchBody,
  readBody,
  requireAppendable,
  scrapeBody,
} from './requests.ts';

const JOB_PATHS = { crawl: '/v2/crawl', batch: '/v2/batch/scrape' };

const success = z.literal(true);
const started = z.object({ success, id: z.string(), url: z.string(), invalidURLs: z.array(z.string()).optional() });

/** Clients send their key to this address, so behind a proxy that ends TLS it must not be a plain one. */
function addressOf(request: Request, path: string): string {
  const { origin } = new URL(request.url);
  return (request.headers.get('x-forwarded-proto') === 'https' ? origin.replace(/^http:/, 'https:') : origin) + path;
}

const open = async (caller: Caller, request: Request, crawl: CrawlRequest): Promise<string> =>
  (await openCrawl(caller, crawl, idempotencyKeyOf(request, 'x-idempotency-key'))).crawl.id;

async function startCrawl(caller: Caller, request: Request): Promise<string> {
  const given = await readBody(crawlBody, request);
  const { options, linkRules } = planCrawl(given);
  const purpose = { linkRules, job: { type: 'crawl' as const, formats: formatsOf(given.scrapeOptions) } };
  return open(caller, request, { options, given, seeds: [given.url], seedsField: 'url', purpose });
}

async function startBatch(caller: Caller, request: Request): Promise<{ id: string; rejected: Rejected[] }> {
  const { urls: seeds, appendToId, ...given } = await readBatchBody(request);
  const { rejected } = vetSeeds(seeds, reachOf(caller), 'urls');
  if (rejected[0] && !given.ignoreInvalidURLs)
    invalid(`urls: ${JSON.stringify(rejected[0].seed)}: ${rejected[0].message}`);
  if (appendToId) {
    requireAppendable(await crawlFor(caller, appendToId, 'write'), given);
    return { id: (await addSeeds(caller, appendToId, seeds)).id, rejected };
  }
  const options = { ...optionsOf(given), ...NAMED_PAGES };
  const purpose = { linkRules: { readsLinks: false }, job: { type: 'batch' as const, formats: formatsOf(given) } };
  return { id: await open(caller, request, { options, given, seeds, purpose }), rejected };
}

function addJobRoutes(app: App, base: string): void {
  const path = `${base}/{id}`;
  const query = z.object({ cursor: z.string().optional() });
  route(
    app,
    { method: 'get', path, summary: "Firecrawl: a job's status and pages", query, answer: jobSchema },
    ({ caller, request, id, query }) => readJob(caller, id, addressOf(request, `${base}/${id}`), query.cursor),
  );
  const cancelled = z.object({ success, status: z.literal('cancelled') });
  route(
    app,
    { method: 'delete', path, summary: 'Firecrawl: cancel a job', answer: cancelled },
    async ({ caller, id }) => {
      await act(caller, id, 'cancel');
      return { success: true, status: 'cancelled' } as const;
    },
  );
  route(
    app,
    { method: 'get', path: `${path}/errors`, summary: "Firecrawl: a job's errors", answer: errorsSchema },
    ({ caller, id }) => readErrors(caller, id),
  );
}

export function addFirecrawlRoutes(app: App): void {
  const post = (path: string, summary: string, body: z.ZodType) =>
    ({ method: 'post', path, summary: `Firecrawl: ${summary}`, body: { 'application/json': body } }) as const;

  route(
    app,
    { ...post('/v2/scrape', 'read one page', scrapeBody), answer: z.object({ success, data: documentSchema }) },
    async ({ caller, request }) => scrapePage(caller, await readBody(scrapeBody, request)),
  );

  const links = z.array(z.object({ url: z.string(), title: z.string().optional() }));
  route(
    app,
    { ...post('/v2/map', "list a site's URLs", mapBody), answer: z.object({ success, links }) },
    async ({ caller, request }) => mapSite(caller, await readBody(mapBody, request)),
  );

  route(app, { ...post(JOB_PATHS.crawl, 'start a crawl', crawlBody), answer: started }, async ({ caller, request }) => {
    const id = await startCrawl(caller, request);
    return { success: true as const, id, url: addressOf(request, `${JOB_PATHS.crawl}/${id}`) };
  });

  route(
    app,
    { ...post(JOB_PATHS.batch, 'read many pages', batchBody), answer: started },
    async ({ caller, request }) => {
      const { id, rejected } = await startBatch(caller, request);
      const invalidURLs = rejected.map(({ seed }) => seed);
      return { success: true as const, id, url: addressOf(request, `${JOB_PATHS.batch}/${id}`), invalidURLs };
    },
  );

  const active = z.object({
    success,
    crawls: z.array(z.object({ id: z.string(), teamId: z.string(), url: z.string() })),
  });
  // Before the route that would take "active" for an id.
  route(
    app,
    { method: 'get', path: '/v2/crawl/active', need: 'any', summary: 'Firecrawl: list running crawls', answer: active },
    async ({ caller: { context, principal } }) => ({
      success: true as const,
      crawls: (await readRunning(context, principal.crawls)).map((crawl) => ({ ...crawl, teamId: 'edgecrawl' })),
    }),
  );
  for (const base of Object.values(JOB_PATHS)) addJobRoutes(app, base);
}
