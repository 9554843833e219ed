import { VERSION } from '../../core/crawl/options.ts';
import type { Crawl } from '../../core/crawl/resources.ts';
import { metricsOf } from '../../core/export/metrics.ts';
import { log } from '../platform/log.ts';
import { bindingsOf, openDatabase } from '../store/databases.ts';
import { may } from './access.ts';
import type { Caller } from './caller.ts';
import { listCrawls } from './crawls.ts';

const CRAWLS_A_READ = 200;
/** The newest. Each has some twenty series. */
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

/** Of the crawls that the caller may see, and of the databases if that is all of them. */
export async function readMetrics(caller: Caller): Promise<string> {
  const crawls: Crawl[] = [];
  let cursor: string | undefined;
  do {
    const list = await listCrawls(caller, { cursor, limit: CRAWLS_A_READ });
    crawls.push(...list.crawls);
    cursor = list.nextCursor ?? undefined;
  } while (cursor && crawls.length < MAX_CRAWLS);
  const databaseBytes = may(caller.principal, 'read') ? await databaseSizes(caller) : [];
  return metricsOf(crawls, { version: VERSION, databaseBytes, limitBytes: D1_LIMIT_BYTES });
}
