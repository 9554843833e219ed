import { z } from 'zod';
import { sum } from '../../core/crawl/records.ts';
import { type Shape, shapeSchema } from '../../core/crawl/resources.ts';
import { siteOfHostname } from '../../core/url/parts.ts';
import { readShapes, type ShapeRow } from '../store/sites.ts';
import { limitSchema } from './input.ts';
import { type App, crawlOf, route } from './route.ts';

function presentShape({ site, shape, tally }: ShapeRow): Shape {
  const { fetched, skipped, waiting, leased, trapped, evidence = null } = tally;
  const queued = sum(waiting) + sum(leased);
  return { host: site, shape, fetched, skipped, queued, verdict: trapped > 0 ? 'trap' : 'open', evidence };
}

export function addShapeRoutes(app: App): void {
  const query = z.strictObject({ host: z.string().min(1).optional(), limit: limitSchema(500) });
  const answer = z.object({ shapes: z.array(shapeSchema) });
  route(
    app,
    {
      method: 'get',
      path: '/v1/crawls/{id}/shapes',
      summary: 'Show where the budget went, largest first',
      query,
      answer,
    },
    async (call) => {
      const { host, limit } = call.query;
      const site = host === undefined ? null : siteOfHostname(host.toLowerCase());
      const rows = await readShapes(call.context.db, (await crawlOf(call)).id, site, limit);
      return { shapes: rows.map(presentShape) };
    },
  );
}
