import { OpenAPIHono } from '@hono/zod-openapi';
import { ERROR_STATUS, type ErrorCode, RequestError } from '../../core/crawl/errors.ts';
import { VERSION } from '../../core/crawl/options.ts';
import { log } from '../platform/log.ts';
import { addActivityRoutes } from './activity.ts';
import { requireToken } from './auth.ts';
import { addChangeRoutes } from './changes.ts';
import { addCheckRoutes } from './check.ts';
import { addContentRoutes } from './content.ts';
import { addCrawlRoutes } from './crawls.ts';
import { addDashboard } from './dashboard.ts';
import { addExportRoutes } from './export.ts';
import { addHealthRoute } from './health.ts';
import { addHostRoutes } from './hosts.ts';
import { limitBody } from './input.ts';
import { addPageRoutes } from './pages.ts';
import type { App } from './route.ts';
import { addSearchRoutes } from './search.ts';
import { addShapeRoutes } from './shapes.ts';

function errorResponse(code: ErrorCode, message: string): Response {
  const headers = code === 'unauthorized' ? { 'www-authenticate': 'Bearer' } : undefined;
  return Response.json({ error: { code, message } }, { status: ERROR_STATUS[code], headers });
}

export const app: App = new OpenAPIHono();

app.use('/v1/*', (c, next) => {
  requireToken(c.env.EDGECRAWL_TOKEN, c.req.header('authorization'));
  return next();
});
app.use('/v1/*', limitBody);

addCrawlRoutes(app);
addPageRoutes(app);
addContentRoutes(app);
addExportRoutes(app);
addChangeRoutes(app);
addShapeRoutes(app);
addSearchRoutes(app);
addActivityRoutes(app);
addHostRoutes(app);
addCheckRoutes(app);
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
  if (error instanceof RequestError) return errorResponse(error.code, error.message);
  log('error', 'request-failed', { crawl: /^\/v1\/crawls\/(\w+)/.exec(c.req.path)?.[1], error });
  return errorResponse('internal', "The request failed, and may be made again. The Worker's log has the cause.");
});
