import { z } from 'zod';
import type { Action } from '../../core/crawl/commands.ts';
import {
  createSchema,
  dropSeedsSchema,
  patchSchema,
  refetchSchema,
  reopenShapeSchema,
  seedsSchema,
} from '../../core/crawl/options.ts';
import { crawlSchema } from '../../core/crawl/resources.ts';
import { scrapedSchema, scrapeSchema } from '../../core/crawl/scrape.ts';
import { act, crawlsQuerySchema, deleteCrawl, editCrawl, getCrawl, listCrawls } from '../operations/crawls.ts';
import { erasePage, refetchPages, removeSeeds } from '../operations/page-commands.ts';
import { scrape } from '../operations/scrape.ts';
import { addSeeds, createCrawl } from '../operations/seeds.ts';
import { reopenClosedShape } from '../operations/shapes.ts';
import { idempotencyKeyOf, MAX_KEY_CHARS, parse, readJson } from './input.ts';
import type { App } from './route.ts';
import { route } from './route.ts';
import { readSeedRequest, seedBodies } from './seed-request.ts';

const ACTIONS: Record<Exclude<Action, 'recrawl'>, string> = {
  pause: 'Stop making requests, and keep what is queued',
  resume: 'Go on with a paused crawl',
  cancel: 'Stop for good, and end any schedule',
};

export function addCrawlRoutes(app: App): void {
  const answer = crawlSchema;
  const headers = z.object({ 'idempotency-key': z.string().max(MAX_KEY_CHARS).optional() });
  route(
    app,
    {
      method: 'post',
      path: '/v1/crawls',
      summary: 'Start a crawl',
      body: seedBodies(createSchema),
      headers,
      status: 201,
      answer,
    },
    async ({ caller, request }) => {
      const key = idempotencyKeyOf(request, 'Idempotency-Key');
      return createCrawl(caller, await readSeedRequest(request, createSchema), key);
    },
  );

  route(
    app,
    {
      method: 'post',
      path: '/v1/scrape',
      summary: 'Fetch one page, and keep nothing',
      body: { 'application/json': scrapeSchema },
      answer: scrapedSchema,
    },
    async ({ caller, request }) => scrape(caller, parse(scrapeSchema, await readJson(request))),
  );

  const list = z.object({ crawls: z.array(crawlSchema), nextCursor: z.string().nullable() });
  route(
    app,
    {
      method: 'get',
      path: '/v1/crawls',
      need: 'any',
      summary: 'List crawls, newest first',
      query: crawlsQuerySchema,
      answer: list,
    },
    ({ caller, query }) => listCrawls(caller, query),
  );

  const path = '/v1/crawls/{id}';
  route(app, { method: 'get', path, summary: 'Read a crawl', answer }, ({ caller, id }) => getCrawl(caller, id));

  route(
    app,
    {
      method: 'patch',
      path,
      summary: 'Edit a crawl, also while it runs',
      body: { 'application/json': patchSchema },
      answer,
    },
    async ({ caller, request, id }) => editCrawl(caller, id, parse(patchSchema, await readJson(request))),
  );

  route(
    app,
    { method: 'delete', path, summary: 'Delete a crawl and all that it stored', status: 204 },
    ({ caller, id }) => deleteCrawl(caller, id),
  );

  route(
    app,
    { method: 'post', path: `${path}/seeds`, summary: 'Add seeds', body: seedBodies(seedsSchema), answer },
    async ({ caller, request, id }) => addSeeds(caller, id, (await readSeedRequest(request, seedsSchema)).seeds),
  );

  route(
    app,
    {
      method: 'delete',
      path: `${path}/seeds`,
      summary: 'Drop seeds, and keep what was stored',
      body: { 'application/json': dropSeedsSchema },
      answer,
    },
    async ({ caller, request, id }) => removeSeeds(caller, id, parse(dropSeedsSchema, await readJson(request)).seeds),
  );

  route(
    app,
    {
      method: 'post',
      path: `${path}/refetch`,
      summary: 'Fetch known pages again soon',
      body: { 'application/json': refetchSchema },
      answer,
    },
    async ({ caller, request, id }) => refetchPages(caller, id, parse(refetchSchema, await readJson(request)).urls),
  );

  route(
    app,
    {
      method: 'post',
      path: `${path}/shapes/reopen`,
      summary: 'Fetch and index the URLs of a closed shape after all',
      body: { 'application/json': reopenShapeSchema },
      answer,
    },
    async ({ caller, request, id }) => reopenClosedShape(caller, id, parse(reopenShapeSchema, await readJson(request))),
  );

  route(
    app,
    {
      method: 'delete',
      path: `${path}/pages`,
      summary: 'Erase a page and its versions everywhere',
      query: z.strictObject({ url: z.string().min(1) }),
      status: 204,
    },
    ({ caller, id, query }) => erasePage(caller, id, query.url),
  );

  const accept = z.stringbool().optional().describe('Record what the sites now answer, even if it looks like a wall.');
  route(
    app,
    {
      method: 'post',
      path: `${path}/recrawl`,
      summary: 'Start a round over every known page',
      query: z.object({ accept }),
      answer,
    },
    ({ caller, id, query }) => act(caller, id, 'recrawl', query.accept),
  );

  for (const [action, summary] of Object.entries(ACTIONS) as [Action, string][]) {
    route(app, { method: 'post', path: `${path}/${action}`, summary, answer }, ({ caller, id }) =>
      act(caller, id, action),
    );
  }
}
