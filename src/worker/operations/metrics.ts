import { VERSION } from '../../core/crawl/options.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Crawl } from '../../core/crawl/resources.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { metricsOf } from '../../core/export/metrics.ts';
import { log } from '../platform/log.ts';
import { readCrawls } from '../store/crawls.ts';
import { bindingsOf, openDatabase } from '../store/databases.ts';
import { may } from './access.ts';
import type { Caller } from './caller.ts';
import { presentCrawl } from './present-crawl.ts';

const CRAWLS_A_READ = 200;
/** Each has some twenty series. */
const MAX_CRAWLS = 1000;
const D1_LIMIT_BYTES = 10e9;

/** A search database that is down must not hide the crawls. */
async function databaseSizes({ context }: Caller): Promise<[string, number][]> {
  const sizes = (['DB', 'SEARCH'] as const).flatMap((kind) =>
    bindingsOf(context.env, kind).map(async (binding): Promise<[string, number][]> => {
      const bytes = await openDatabase(context, kind, binding)
        .size()
        .catch((error: unknown) => log('error', 'health-check-failed', { detail: binding, error }));
      return typeof bytes === 'number' ? [[binding, bytes]] : [];
    }),
  );
  return (await Promise.all(sizes)).flat();
}

/** Firecrawl's jobs come last: they pile up, and must not push out a crawl that is kept for years. */
async function watchedCrawls({ context, principal }: Caller): Promise<CrawlRecord[]> {
  let watched: CrawlRecord[] = [];
  let before: number | null = null;
  do {
    // Once the list is full, an older job could not get in, and is not read.
    const list = await readCrawls(context, before, CRAWLS_A_READ, principal.crawls, watched.length < MAX_CRAWLS);
    watched = [...watched, ...list.crawls].sort((a, b) => Number(!!a.job) - Number(!!b.job)).slice(0, MAX_CRAWLS);
    before = list.next;
  } while (before !== null && (watched.length < MAX_CRAWLS || watched.at(-1)?.job));
  return watched;
}

/** Of the crawls that the caller may see, and of the databases if that is all of them. */
export async function readMetrics(caller: Caller): Promise<string> {
  const crawls: Crawl[] = [];
  for (const slice of slicesOf(await watchedCrawls(caller), CRAWLS_A_READ))
    crawls.push(...(await Promise.all(slice.map((crawl) => presentCrawl(caller.context, crawl)))));
  const databaseBytes = may(caller.principal, 'read') ? await databaseSizes(caller) : [];
  return metricsOf(crawls, { version: VERSION, databaseBytes, limitBytes: D1_LIMIT_BYTES });
}
