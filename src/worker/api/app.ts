import { OpenAPIHono } from '@hono/zod-openapi';
import { ERROR_STATUS, type ErrorCode, RequestError } from '../../core/crawl/errors.ts';
import { VERSION } from '../../core/crawl/options.ts';
import { log } from '../platform/log.ts';
import { refusalOf } from '../store/failures.ts';
import { addApplyRoute } from './apply.ts';
import { addCrawlRoutes } from './crawls.ts';
import { addDashboard } from './dashboard.ts';
import { addFirecrawlRoutes } from './firecrawl/routes.ts';
import { addHealthRoute } from './health.ts';
import { addKeyDirectory } from './key-directory.ts';
import { addMcpRoutes } from './mcp/route.ts';
import { addResultRoutes } from './results.ts';
import type { App } from './route.ts';
import { callerOf, isFirecrawlPath } from './route.ts';
import { addStatusRoutes } from './status.ts';
import { addTokenRoutes } from './tokens.ts';

function errorResponse(path: string, code: ErrorCode, message: string): Response {
  const headers = code === 'unauthorized' ? { 'www-authenticate': 'Bearer' } : undefined;
  const body = isFirecrawlPath(path) ? { success: false, code, error: message } : { error: { code, message } };
  return Response.json(body, { status: ERROR_STATUS[code], headers });
}

export const app: App = new OpenAPIHono();

addCrawlRoutes(app);
addApplyRoute(app);
addResultRoutes(app);
addStatusRoutes(app);
addTokenRoutes(app);
addMcpRoutes(app);
addFirecrawlRoutes(app);
addKeyDirectory(app);
addHealthRoute(app);
addDashboard(app);

app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
app.doc31('/openapi.json', { openapi: '3.1.0', info: { title: 'edgecrawl', version: VERSION } });

app.notFound(async (c) => {
  // Without a token, every path of the API answers alike.
  if (/^\/v\d(?:\/|$)/.test(c.req.path)) await callerOf(c);
  return errorResponse(
    c.req.path,
    'not-found',
    `There is no route ${c.req.method} ${c.req.path.slice(0, 200)}. /openapi.json lists them.`,
  );
});
app.onError((error, c) => {
  if (!(error instanceof RequestError))
    log('error', 'request-failed', { crawl: /^\/v1\/crawls\/(\w+)/.exec(c.req.path)?.[1], error });
  const refusal = refusalOf(error);
  if (refusal) return errorResponse(c.req.path, refusal.code, refusal.message);
  return errorResponse(
    c.req.path,
    'internal',
    "The request failed, and may be made again. The Worker's log has the cause.",
  );
});
