import { z } from 'zod';
import { createSchema, DEFAULT_OPTIONS, patchSchema, seedsSchema } from '../../core/crawl/options.ts';
import { crawlSchema } from '../../core/crawl/resources.ts';
import { type Action, act, deleteCrawl, editCrawl } from '../lifecycle/control.ts';
import { addSeeds, createCrawl } from '../lifecycle/seeds.ts';
import { listCrawls } from '../store/crawls.ts';
import { decodeCursor, encodeCursor, invalid, limitSchema, parse, readJson } from './input.ts';
import { presentCrawl } from './present.ts';
import { type App, crawlOf, route } from './route.ts';
import { readSeedRequest, seedBodies } from './seed-request.ts';

const MAX_KEY_CHARS = 255;

const ACTIONS: Record<Action, string> = {
  pause: 'Stop making requests, and keep what is queued',
  resume: 'Go on with a paused crawl',
  cancel: 'Stop for good, and end any schedule',
  recrawl: 'Start a round over every known page',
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
    async ({ context, request }) => {
      const key = request.headers.get('idempotency-key') || null;
      if (key && key.length > MAX_KEY_CHARS) invalid(`Idempotency-Key: longer than ${MAX_KEY_CHARS} characters`);
      const { options, seeds, rejected } = await readSeedRequest(context.env, request, createSchema);
      return { ...presentCrawl(await createCrawl(context, { ...DEFAULT_OPTIONS, ...options }, seeds, key)), rejected };
    },
  );

  const query = z.strictObject({ cursor: z.string().optional(), limit: limitSchema(50, 200) });
  const list = z.object({ crawls: z.array(crawlSchema), nextCursor: z.string().nullable() });
  route(
    app,
    { method: 'get', path: '/v1/crawls', summary: 'List crawls, newest first', query, answer: list },
    async ({ context, query: { cursor, limit } }) => {
      const { crawls, next } = await listCrawls(context.db, decodeCursor(z.int(), cursor), limit);
      return { crawls: crawls.map(presentCrawl), nextCursor: next === null ? null : encodeCursor(next) };
    },
  );

  const path = '/v1/crawls/{id}';
  route(app, { method: 'get', path, summary: 'Read a crawl', answer }, async (call) =>
    presentCrawl(await crawlOf(call)),
  );

  route(
    app,
    {
      method: 'patch',
      path,
      summary: 'Edit a crawl, also while it runs',
      body: { 'application/json': patchSchema },
      answer,
    },
    async ({ context, request, id }) =>
      presentCrawl(await editCrawl(context, id, parse(patchSchema, await readJson(request)))),
  );

  route(
    app,
    { method: 'delete', path, summary: 'Delete a crawl and all that it stored', status: 204 },
    ({ context, id }) => deleteCrawl(context, id),
  );

  route(
    app,
    { method: 'post', path: `${path}/seeds`, summary: 'Add seeds', body: seedBodies(seedsSchema), answer },
    async ({ context, request, id }) => {
      const { seeds, rejected } = await readSeedRequest(context.env, request, seedsSchema);
      return { ...presentCrawl(await addSeeds(context, id, seeds)), rejected };
    },
  );

  for (const [action, summary] of Object.entries(ACTIONS) as [Action, string][]) {
    route(app, { method: 'post', path: `${path}/${action}`, summary, answer }, async ({ context, id }) =>
      presentCrawl(await act(context, id, action)),
    );
  }
}
