// How a crawl is getting on: its counts over time, its hosts, and its dead letters.
import { z } from 'zod';
import { countsOf } from '../../core/crawl/history.ts';
import { type CrawlRecord, SITEMAP_SHAPE, type SiteRecord, sum } from '../../core/crawl/records.ts';
import { type CrawlHost, crawlHostSchema, deadLetterSchema, readingSchema } from '../../core/crawl/resources.ts';
import { type Context, callHost } from '../store/context.ts';
import { readDeadLetters } from '../store/dead-letters.ts';
import { readBusiestSites } from '../store/sites.ts';
import { limitSchema } from './input.ts';
import { timeOf } from './present.ts';
import { type App, crawlOf, route } from './route.ts';

function whyWaiting(crawl: CrawlRecord, { lookup }: SiteRecord): string {
  if (crawl.status === 'paused') return 'The crawl is paused.';
  return lookup ? 'Its name has not been resolved yet.' : 'It is waiting for budget, or for another host to finish.';
}

async function hostOf(context: Context, crawl: CrawlRecord, record: SiteRecord): Promise<CrawlHost> {
  const { site, object, shapes } = record;
  const pages = Object.entries(shapes).flatMap(([name, tally]) => (name === SITEMAP_SHAPE ? [] : tally));
  const queued = sum(pages.flatMap(({ waiting, leased }) => [...waiting, ...leased]));
  const [fetched, skipped] = [sum(pages.map((each) => each.fetched)), sum(pages.map((each) => each.skipped))];
  const counts = { hostname: site, queued, fetched, skipped };
  const isAtWork = crawl.status === 'running' && Object.values(shapes).some(({ leased }) => sum(leased) > 0);
  if (!isAtWork || object === null) {
    const cause = queued > 0 ? whyWaiting(crawl, record) : null;
    return { ...counts, status: cause ? 'waiting' : 'idle', cause, delayMs: null, blockedUntil: null };
  }
  const { cause, delayMs, blockedUntil } = await callHost(context, object, (host) => host.report(site));
  return {
    ...counts,
    status: blockedUntil === null ? 'active' : 'blocked',
    cause: cause ?? (delayMs ? `It waits ${delayMs / 1000} s between requests.` : null),
    delayMs,
    blockedUntil: timeOf(blockedUntil),
  };
}

export function addActivityRoutes(app: App): void {
  const path = '/v1/crawls/{id}';
  route(
    app,
    {
      method: 'get',
      path: `${path}/history`,
      summary: 'Read the counts over time, in at most 60 readings',
      answer: z.object({ readings: z.array(readingSchema) }),
    },
    async (call) => ({
      readings: (await crawlOf(call)).history.map((each) => ({
        at: new Date(each[0]).toISOString(),
        counts: countsOf(each),
      })),
    }),
  );

  route(
    app,
    {
      method: 'get',
      path: `${path}/hosts`,
      summary: "List a crawl's busiest hosts, and why each is waiting",
      query: z.strictObject({ limit: limitSchema(25, 100) }),
      answer: z.object({ hosts: z.array(crawlHostSchema) }),
    },
    async (call) => {
      const { context, query } = call;
      const crawl = await crawlOf(call);
      const sites = await readBusiestSites(context.db, crawl.id, query.limit);
      return { hosts: await Promise.all(sites.map((site) => hostOf(context, crawl, site))) };
    },
  );

  route(
    app,
    {
      method: 'get',
      path: `${path}/dead-letters`,
      summary: 'List the last 100 messages that failed every retry',
      answer: z.object({ deadLetters: z.array(deadLetterSchema) }),
    },
    async (call) => {
      const letters = await readDeadLetters(call.context.db, (await crawlOf(call)).id);
      return {
        deadLetters: letters.map(({ site, at, ...rest }) => ({ ...rest, host: site, at: new Date(at).toISOString() })),
      };
    },
  );
}
