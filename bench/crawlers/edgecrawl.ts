import { setTimeout as sleep } from 'node:timers/promises';
import manifest from '../../package.json' with { type: 'json' };
import { Client } from '../../src/client/index.ts';
import { startRuntime } from '../../src/laptop/local/runtime.ts';
import { within } from '../machine.ts';
import type { Sites } from '../sites/sites.ts';
import type { Crawler, Job, Outcome } from './crawler.ts';
import { WorkerdMeter } from './workerd-meter.ts';

const SAMPLED_BODIES = 100;
const SAMPLED_SEARCHES = 20;
const CHECK_LIMIT_SECONDS = 300;

export const edgecrawl: Crawler = {
  name: 'edgecrawl',
  prepare: async () => ({ version: manifest.version, crawl }),
};

async function crawl(job: Job, sites: Sites, dataDir: string): Promise<Outcome> {
  const meter = new WorkerdMeter();
  const runtime = await startRuntime({ dataDir, vars: job.vars, tickSeconds: 60 });
  try {
    const client = new Client(runtime);
    const measure = async (): Promise<Outcome & { id: string }> => {
      const { delayMs, concurrency, search } = job;
      // The budget is roomy, so that the crawl ends by running out of links, as the peers' do.
      const { id } = await client.createCrawl({
        seeds: sites.seeds,
        delayMs,
        concurrency,
        search,
        maxPages: Math.max(10_000, 2 * sites.pageCount),
      });
      await completion(client, id, sites);
      const ended = { endedAt: Date.now(), ...meter.read() };
      // What cron does for a finished crawl is billed too.
      await runtime.tick();
      const { counts, usage } = await client.getCrawl(id);
      return { id, ...ended, pagesKept: counts.fetched, usage };
    };
    const { id, ...outcome } = await within(job.limitSeconds, 'the crawl', measure());
    await within(CHECK_LIMIT_SECONDS, 'checking the rows', checkRows(client, id, sites));
    await within(CHECK_LIMIT_SECONDS, 'checking the bodies', checkBodies(client, id, sites));
    if (job.search) await within(CHECK_LIMIT_SECONDS, 'checking the index', checkIndex(client, id));
    return outcome;
  } finally {
    meter.stop();
    await runtime.stop();
  }
}

/** Asking takes time from the crawl, so it is rare until the last page is served. Ends if the runtime stops. */
async function completion(client: Client, id: string, sites: Sites): Promise<void> {
  for (;;) {
    await Promise.race([sleep(1000), sites.allServed]);
    const { status } = await client.getCrawl(id);
    if (status === 'completed') return;
    if (status !== 'running') throw new Error(`the crawl is ${status}`);
    await sleep(20);
  }
}

async function checkRows(client: Client, id: string, { origins, content }: Sites): Promise<void> {
  const missing = new Set(origins.flatMap((origin) => content.paths.map((path) => origin + path)));
  for await (const { url, contentHash } of client.pages(id, { state: 'fetched' })) {
    if (!missing.delete(url)) throw new Error(`${url} is listed twice, or is no page of the sites`);
    if (!contentHash) throw new Error(`${url} is listed without content`);
  }
  const [example] = missing;
  if (!example) return;
  const { state, reason } = await client.explain(id, example);
  throw new Error(`${missing.size} pages have no fetched row, such as ${example} (${state}, ${reason})`);
}

async function checkBodies(client: Client, id: string, { origins, content }: Sites): Promise<void> {
  for (let sample = 0; sample < SAMPLED_BODIES; sample++) {
    const host = sample % origins.length;
    const path = content.paths[Math.floor((sample * content.paths.length) / SAMPLED_BODIES)] ?? '';
    const url = origins[host] + path;
    const stored = Buffer.from(await (await client.content(id, url)).arrayBuffer());
    if (!content.body(host, path)?.equals(stored)) throw new Error(`the stored body of ${url} is not what was served`);
  }
}

/** Titles repeat, so a hit need not be the page whose title was asked for. */
async function checkIndex(client: Client, id: string): Promise<void> {
  const titles: string[] = [];
  for await (const { title, noindex } of client.pages(id, { state: 'fetched' }))
    if (title && !noindex) titles.push(title);
  for (let sample = 0; sample < SAMPLED_SEARCHES; sample++) {
    const title = titles[Math.floor((sample * titles.length) / SAMPLED_SEARCHES)] ?? '';
    const hits = await client.search(id, title);
    if (!hits.some((hit) => hit.title === title)) throw new Error(`a search for the title "${title}" does not find it`);
  }
}
