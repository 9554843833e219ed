// Any checkout of edgecrawl as a crawler. This one gets no shorter way in than another, so that the two compare fairly.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Crawl } from '../../../src/client/index.ts';
import { within } from '../../machine.ts';
import { type Sites, withSites } from '../../sites/sites.ts';
import type { Crawler, Job, Outcome } from '../crawler.ts';
import { checkResults } from './checks.ts';
import { writeDistantCopy } from './distant-copy.ts';
import { type Server, withServer } from './server.ts';

const CHECK_LIMIT_SECONDS = 900;
const CRAWLS_A_LIST = 200;

/** Throws unless `dir` is a checkout. */
export function checkoutAt(name: string, dir: string): Crawler {
  if (!existsSync(join(dir, 'bin/edgecrawl.js'))) throw new Error(`${dir} is not a checkout of edgecrawl.`);
  const { version } = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'));
  return { name, prepare: async () => ({ version, crawl: (...args) => crawl(dir, ...args) }) };
}

export const edgecrawl: Crawler = checkoutAt('edgecrawl', resolve(import.meta.dirname, '../../..'));

type Timed = Outcome & { ids: string[] };

async function crawl(dir: string, job: Job, sites: Sites, folder: string): Promise<Outcome> {
  const checkout = job.distanceMs === undefined ? dir : join(folder, 'checkout');
  if (job.distanceMs !== undefined) writeDistantCopy(dir, checkout, job.distanceMs);
  const options = { checkout, dataDir: join(folder, 'data'), vars: job.vars };
  const { ids, ...outcome } = await withServer(options, async (server) => {
    const timing = besideAnother(server.client, job, () => time(server, job, sites));
    const timed = await within(job.limitSeconds, 'the crawl', timing);
    const crawlOf = sites.origins.map((_, host) => timed.ids[job.crawlPerHost ? host : 0] ?? '');
    await within(CHECK_LIMIT_SECONDS, 'checking', checkResults(server.client, crawlOf, sites, job.search === true));
    return timed;
  });
  if (!job.billsTwoRounds) return outcome;
  const [id = ''] = ids;
  // A server fires its cron as it starts, which is sooner than waiting for the minute.
  const bill = (): Promise<Crawl['usage']> => withServer(options, ({ client }) => settledUsage(client, id));
  const usage = await bill();
  await withServer(options, async ({ client }) => {
    await client.recrawl(id);
    await within(job.limitSeconds, 'the second round', completion(client, ids));
  });
  return { ...outcome, usage, usageOfTwo: await bill() };
}

async function begin(
  client: Client,
  { delayMs, concurrency, search }: Job,
  seeds: string[],
  pages: number,
): Promise<string> {
  // The budget is roomy, so that the crawl ends by running out of links, as the peers' do.
  return (await client.createCrawl({ seeds, delayMs, concurrency, search, maxPages: Math.max(10_000, 2 * pages) })).id;
}

async function time({ client, meter }: Server, job: Job, sites: Sites): Promise<Timed> {
  // With distant bindings, much of the wait can come before the first request.
  const startedAt = job.distanceMs === undefined ? undefined : Date.now();
  const seedLists = job.crawlPerHost ? sites.seeds.map((seed) => [seed]) : [sites.seeds];
  const ids = await Promise.all(seedLists.map((seeds) => begin(client, job, seeds, sites.pageCount)));
  const crawls = await completion(client, ids, sites.allServed);
  return {
    ids,
    startedAt,
    endedAt: Date.now(),
    ...meter.read(),
    pagesKept: crawls.reduce((total, { counts }) => total + counts.fetched, 0),
    usage: job.crawlPerHost ? undefined : crawls[0]?.usage,
  };
}

/** Asking takes time from the crawls, so it is rare until the last page is served. Ends if the server stops. */
async function completion(client: Client, ids: string[], allServed?: Promise<unknown>): Promise<Crawl[]> {
  const only = ids.length === 1 ? ids[0] : undefined;
  for (;;) {
    await Promise.race([sleep(1000), allServed ?? sleep(1000)]);
    const crawls = only
      ? [await client.getCrawl(only)]
      : await Array.fromAsync(client.crawls({ limit: CRAWLS_A_LIST }));
    const unfinished = crawls.filter(({ status }) => status !== 'completed');
    if (unfinished.length === 0) return crawls;
    for (const { status } of unfinished) if (status !== 'running') throw new Error(`a crawl is ${status}`);
    await sleep(only ? 20 : 200);
  }
}

/** Runs `work` while the job's other crawl, if it has one, is under way. */
function besideAnother(client: Client, job: Job, work: () => Promise<Timed>): Promise<Timed> {
  if (!job.beside) return work();
  const { sites, headStart } = job.beside;
  return withSites(sites, async ({ seeds, pageCount }) => {
    const id = await begin(client, { ...job, search: true }, seeds, pageCount);
    const pagesSoFar = async (): Promise<number> => {
      const { status, counts } = await client.getCrawl(id);
      if (status !== 'running') throw new Error(`the large crawl is ${status}, so the small one did not run beside it`);
      return counts.fetched;
    };
    while ((await pagesSoFar()) < headStart) await sleep(200);
    const timed = await work();
    await pagesSoFar();
    await client.cancel(id);
    return timed;
  });
}

async function settledUsage(client: Client, id: string): Promise<Crawl['usage']> {
  for (let before = ''; ; ) {
    await sleep(1000);
    const { usage } = await client.getCrawl(id);
    if (JSON.stringify(usage) === before) return usage;
    before = JSON.stringify(usage);
  }
}
