import { z } from 'zod';
import type { Shape } from '../../core/crawl/resources.ts';
import { sum } from '../../core/crawl/slices.ts';
import { siteOfHostname } from '../../core/url/parts.ts';
import { databaseOf } from '../store/databases.ts';
import { readShapes, type ShapeRow } from '../store/sites.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { limitSchema } from './paging.ts';

function presentShape({ site, shape, tally }: ShapeRow): Shape {
  const { fetched, skipped, waiting, leased, trapped, evidence = null } = tally;
  const queued = sum(waiting) + sum(leased);
  return { host: site, shape, fetched, skipped, queued, verdict: trapped > 0 ? 'trap' : 'open', evidence };
}

export const shapesQuerySchema = z.strictObject({ host: z.string().min(1).optional(), limit: limitSchema(500) });

export async function listShapes(
  caller: Caller,
  id: string,
  { host, limit }: z.output<typeof shapesQuerySchema>,
): Promise<Shape[]> {
  const site = host === undefined ? undefined : siteOfHostname(host.toLowerCase());
  const db = databaseOf(caller.context, await crawlFor(caller, id), site);
  return (await readShapes(db, id, site ?? null, limit)).map(presentShape);
}
