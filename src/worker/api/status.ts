// The routes that say how a crawl or a host is getting on, and what would become of a URL.

import { z } from 'zod';
import { checkSchema } from '../../core/crawl/options.ts';
import {
  checkResultSchema,
  crawlHostSchema,
  deadLetterSchema,
  hostStatusSchema,
  readingSchema,
  shapeSchema,
} from '../../core/crawl/resources.ts';
import { METRICS_TYPE } from '../../core/export/metrics.ts';
import { listCrawlHosts, listDeadLetters, readHistory } from '../operations/activity.ts';
import { checkUrl } from '../operations/check.ts';
import { readHost } from '../operations/hosts.ts';
import { readMetrics } from '../operations/metrics.ts';
import { limitSchema } from '../operations/paging.ts';
import { listShapes, shapesQuerySchema } from '../operations/shapes.ts';
import { parse, readJson } from './input.ts';
import type { App } from './route.ts';
import { route } from './route.ts';

export function addStatusRoutes(app: App): void {
  const get = (path: string, summary: string) => ({ method: 'get', path: `/v1/${path}`, summary }) as const;

  route(
    app,
    {
      ...get('crawls/{id}/shapes', 'Show where the budget went, largest first'),
      query: shapesQuerySchema,
      answer: z.object({ shapes: z.array(shapeSchema) }),
    },
    async ({ caller, id, query }) => ({ shapes: await listShapes(caller, id, query) }),
  );

  route(
    app,
    {
      ...get('crawls/{id}/history', 'Read the counts over time, in at most 60 readings'),
      answer: z.object({ readings: z.array(readingSchema) }),
    },
    async ({ caller, id }) => ({ readings: await readHistory(caller, id) }),
  );

  route(
    app,
    {
      ...get('crawls/{id}/hosts', "List a crawl's hosts, failing ones first, and why each is waiting"),
      query: z.strictObject({ limit: limitSchema(25, 100) }),
      answer: z.object({ hosts: z.array(crawlHostSchema) }),
    },
    async ({ caller, id, query }) => ({ hosts: await listCrawlHosts(caller, id, query.limit) }),
  );

  route(
    app,
    {
      ...get('crawls/{id}/dead-letters', 'List the last 100 messages that failed every retry'),
      answer: z.object({ deadLetters: z.array(deadLetterSchema) }),
    },
    async ({ caller, id }) => ({ deadLetters: await listDeadLetters(caller, id) }),
  );

  route(
    app,
    { ...get('hosts/{hostname}', "Read a host's state, over all crawls"), answer: hostStatusSchema },
    ({ caller, id }) => readHost(caller, id),
  );

  route(
    app,
    {
      method: 'get',
      path: '/metrics',
      need: 'any',
      summary: 'Read the metrics, for Prometheus',
      answer: ['text/plain'],
    },
    async ({ caller }) => new Response(await readMetrics(caller), { headers: { 'content-type': METRICS_TYPE } }),
  );

  route(
    app,
    {
      method: 'post',
      path: '/v1/check',
      need: 'any',
      summary: 'Judge a URL without fetching it',
      body: { 'application/json': checkSchema },
      answer: checkResultSchema,
    },
    async ({ request }) => checkUrl(parse(checkSchema, await readJson(request))),
  );
}
