import { VERSION } from '../../core/crawl/options.ts';
import type { Crawl } from '../../core/crawl/resources.ts';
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
async function watchedCrawls({ context, principal }: Caller): Promise<Crawl[]> {
  const crawls: Crawl[] = [];
  for (const areJobs of [false, true]) {
    for (let before: number | null = null; crawls.length < MAX_CRAWLS; ) {
      const limit = Math.min(CRAWLS_A_READ, MAX_CRAWLS - crawls.length);
      const list = await readCrawls(context, before, limit, principal.crawls, areJobs);
      crawls.push(...(await Promise.all(list.crawls.map((crawl) => presentCrawl(context, crawl)))));
      before = list.next;
      if (before === null) break;
    }
  }
  return crawls;
}

/** Of the crawls that the caller may see, and of the databases if that is all of them. */
export async function readMetrics(caller: Caller): Promise<string> {
  const crawls = await watchedCrawls(caller);
  const databaseBytes = may(caller.principal, 'read') ? await databaseSizes(caller) : [];
  return metricsOf(crawls, { version: VERSION, databaseBytes, limitBytes: D1_LIMIT_BYTES });
}
