// Declares a route once, for validation and for the OpenAPI description alike.

import type { OpenAPIHono, RouteConfig } from '@hono/zod-openapi';
import type { Context as HonoContext, MiddlewareHandler } from 'hono';
import { z } from 'zod';
import { errorSchema } from '../../core/crawl/resources.ts';
import { isPrivateHost } from '../../core/url/private-address.ts';
import { authorize, type Need } from '../operations/access.ts';
import type { Caller } from '../operations/caller.ts';
import { authenticate } from '../operations/tokens.ts';
import type { Env } from '../platform/env.ts';
import { openContext } from '../store/context.ts';
import { limitBody, parse } from './input.ts';

type Setting = { Bindings: Env; Variables: { caller: Caller } };
export type App = OpenAPIHono<Setting>;

export interface Call<Query> {
  caller: Caller;
  request: Request;
  query: Query;
  /** The route's one path parameter. */
  id: string;
}

interface Route<Query extends z.ZodObject, Answer extends z.ZodType> {
  method: 'get' | 'post' | 'patch' | 'delete';
  path: string;
  /** By default `read` for GET and otherwise `write`: of the crawl `{id}`, or with no such parameter of all crawls. */
  need?: Need;
  summary: string;
  query?: Query;
  /** Schemas by media type. The handler reads the body, with these same schemas. */
  body?: Record<string, z.ZodType>;
  headers?: z.ZodObject;
  status?: 201 | 204;
  /** A JSON answer's schema, or the media types of another. */
  answer?: Answer | string[];
}

export const isFirecrawlPath = (path: string): boolean => /^\/v2(?:\/|$)/.test(path);
const firecrawlError = z.object({ success: z.literal(false), code: z.string(), error: z.string() });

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
      default: {
        description: 'An error',
        content: contentOf([['application/json', isFirecrawlPath(path) ? firecrawlError : errorSchema]]),
      },
    },
  };
}

export async function callerOf({ env, req }: HonoContext<Setting>): Promise<Caller> {
  const context = openContext(env);
  return {
    context,
    principal: await authenticate(context, req.header('authorization')),
    // A Worker that is itself asked at a private address, as under `wrangler dev`, is not deployed.
    isDeployed: !isPrivateHost(new URL(req.url).hostname),
  };
}

/** Every route that needs a token is declared here, and access is decided before anything of the request is read. */
export function route<Query extends z.ZodObject, Answer extends z.ZodType>(
  app: App,
  spec: Route<Query, Answer>,
  handle: (call: Call<z.output<Query>>) => Promise<z.output<Answer> | Response>,
): void {
  const { method, path, need = method === 'get' ? 'read' : 'write' } = spec;
  app.openAPIRegistry.registerPath(describe(spec));
  const admit: MiddlewareHandler<Setting> = async (c, next) => {
    const caller = await callerOf(c);
    authorize(caller.principal, need, path.includes('{id}') ? c.req.param('id') : undefined);
    c.set('caller', caller);
    return limitBody(c, next);
  };
  app.on(method.toUpperCase(), path.replace(/\{\w+\}/, ':id'), admit, async (c) => {
    const query = (spec.query && parse(spec.query, c.req.query())) as z.output<Query>;
    const answer = await handle({ caller: c.get('caller'), request: c.req.raw, query, id: c.req.param('id') ?? '' });
    if (answer instanceof Response) return answer;
    return spec.status === 204
      ? new Response(null, { status: 204 })
      : Response.json(answer, { status: spec.status ?? 200 });
  });
}
