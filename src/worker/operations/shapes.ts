import { z } from 'zod';
import { invalid } from '../../core/crawl/errors.ts';
import type { reopenShapeSchema } from '../../core/crawl/options.ts';
import type { Crawl, Shape } from '../../core/crawl/resources.ts';
import { sum } from '../../core/crawl/slices.ts';
import { siteOfHostname } from '../../core/url/parts.ts';
import { databaseOf } from '../store/databases.ts';
import { readShapes, type ShapeRow } from '../store/sites.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { command } from './crawls.ts';
import { limitSchema } from './paging.ts';
import { presentCrawl } from './present-crawl.ts';

function presentShape({ site, shape, tally }: ShapeRow): Shape {
  const { fetched, skipped, waiting, leased, trapped, evidence = null, isReopened: reopened = false } = tally;
  const queued = sum(waiting) + sum(leased);
  return { host: site, shape, fetched, skipped, queued, verdict: trapped > 0 ? 'trap' : 'open', reopened, evidence };
}

function siteNamed(host: string): string | null {
  const url = URL.parse(`http://${host}`);
  return url && siteOfHostname(url.hostname);
}

export const shapesQuerySchema = z.strictObject({ host: z.string().min(1).optional(), limit: limitSchema(500) });

export async function listShapes(
  caller: Caller,
  id: string,
  { host, limit }: z.output<typeof shapesQuerySchema>,
): Promise<Shape[]> {
  const site = host === undefined ? undefined : (siteNamed(host) ?? host);
  const db = databaseOf(caller.context, await crawlFor(caller, id), site);
  return (await readShapes(db, id, site ?? null, limit)).map(presentShape);
}

export async function reopenClosedShape(
  caller: Caller,
  id: string,
  { host, shape }: z.output<typeof reopenShapeSchema>,
): Promise<Crawl> {
  const site = siteNamed(host) ?? invalid('host: must be a hostname');
  const crawl = await crawlFor(caller, id, 'write');
  return presentCrawl(caller.context, await command(caller, crawl, { type: 'reopen-shape', site, shape }));
}
