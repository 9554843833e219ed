// Declares a route once, for validation and for the OpenAPI description alike.
import type { OpenAPIHono, RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { errorSchema } from '../../core/crawl/resources.ts';
import { noSuchCrawl } from '../lifecycle/commit.ts';
import type { Env } from '../platform/env.ts';
import { type Context, openContext } from '../store/context.ts';
import { readCrawl } from '../store/crawls.ts';
import { parse } from './input.ts';

export type App = OpenAPIHono<{ Bindings: Env }>;

export interface Call<Query> {
  context: Context;
  request: Request;
  query: Query;
  /** The route's one path parameter. */
  id: string;
}

interface Route<Query extends z.ZodObject, Answer extends z.ZodType> {
  method: 'get' | 'post' | 'patch' | 'delete';
  path: string;
  summary: string;
  query?: Query;
  /** Schemas by media type. The handler reads the body, with these same schemas. */
  body?: Record<string, z.ZodType>;
  headers?: z.ZodObject;
  status?: 201 | 204;
  /** A JSON answer's schema, or the media types of another. */
  answer?: Answer | string[];
}

function describe({
  method,
  path,
  summary,
  query,
  body,
  headers,
  status,
  answer,
}: Route<z.ZodObject, z.ZodType>): RouteConfig {
  const contentOf = (schemas: [string, z.ZodType][]) =>
    Object.fromEntries(schemas.map(([type, schema]) => [type, { schema }]));
  const parameter = /\{(\w+)\}/.exec(path)?.[1];
  const content =
    answer &&
    contentOf(Array.isArray(answer) ? answer.map((type) => [type, z.string()]) : [['application/json', answer]]);
  return {
    method,
    path,
    summary,
    security: [{ token: [] }],
    request: {
      params: parameter ? z.object({ [parameter]: z.string() }) : undefined,
      query,
      headers,
      body: body && { required: true, content: contentOf(Object.entries(body)) },
    },
    responses: {
      [status ?? 200]: { description: 'Done', content },
      default: { description: 'An error', content: contentOf([['application/json', errorSchema]]) },
    },
  };
}

export function route<Query extends z.ZodObject, Answer extends z.ZodType>(
  app: App,
  spec: Route<Query, Answer>,
  handle: (call: Call<z.output<Query>>) => Promise<z.output<Answer> | Response>,
): void {
  app.openAPIRegistry.registerPath(describe(spec));
  app.on(spec.method.toUpperCase(), spec.path.replace(/\{\w+\}/, ':id'), async (c) => {
    const query = (spec.query && parse(spec.query, c.req.query())) as z.output<Query>;
    const answer = await handle({
      context: await openContext(c.env),
      request: c.req.raw,
      query,
      id: c.req.param('id') ?? '',
    });
    if (answer instanceof Response) return answer;
    return spec.status === 204
      ? new Response(null, { status: 204 })
      : Response.json(answer, { status: spec.status ?? 200 });
  });
}

export async function crawlOf({ context, id }: Call<unknown>): Promise<CrawlRecord> {
  const crawl = await readCrawl(context.db, id);
  return crawl && crawl.status !== 'deleted' ? crawl : noSuchCrawl(id);
}
