import { OpenAPIHono } from '@hono/zod-openapi';
import { ERROR_STATUS, type ErrorCode, RequestError } from '../../core/crawl/errors.ts';
import { VERSION } from '../../core/crawl/options.ts';
import { log } from '../platform/log.ts';
import { refusalOf } from '../store/failures.ts';
import { authenticate } from './auth.ts';
import { addCrawlRoutes } from './crawls.ts';
import { addDashboard } from './dashboard.ts';
import { addHealthRoute } from './health.ts';
import { limitBody } from './input.ts';
import { addResultRoutes } from './results.ts';
import type { App } from './route.ts';
import { addStatusRoutes } from './status.ts';

function errorResponse(code: ErrorCode, message: string): Response {
  const headers = code === 'unauthorized' ? { 'www-authenticate': 'Bearer' } : undefined;
  return Response.json({ error: { code, message } }, { status: ERROR_STATUS[code], headers });
}

export const app: App = new OpenAPIHono();

app.use('/v1/*', (c, next) => {
  c.set('principal', authenticate(c.env.EDGECRAWL_TOKEN, c.req.header('authorization')));
  return next();
});
app.use('/v1/*', limitBody);

addCrawlRoutes(app);
addResultRoutes(app);
addStatusRoutes(app);
addHealthRoute(app);
addDashboard(app);

app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
app.doc31('/openapi.json', { openapi: '3.1.0', info: { title: 'edgecrawl', version: VERSION } });

app.notFound((c) =>
  errorResponse(
    'not-found',
    `There is no route ${c.req.method} ${c.req.path.slice(0, 200)}. /openapi.json lists them.`,
  ),
);
app.onError((error, c) => {
  if (!(error instanceof RequestError))
    log('error', 'request-failed', { crawl: /^\/v1\/crawls\/(\w+)/.exec(c.req.path)?.[1], error });
  const refusal = refusalOf(error);
  if (refusal) return errorResponse(refusal.code, refusal.message);
  return errorResponse('internal', "The request failed, and may be made again. The Worker's log has the cause.");
});
