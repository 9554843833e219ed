import { signalLater } from '../pipeline/2-dispatch/signal.ts';
import { deletePacks, listPacks } from '../store/bodies.ts';
import type { Context } from '../store/context.ts';
import { dropCrawl, purgeRows } from '../store/crawls.ts';
import { send } from '../store/queues.ts';
import { openIndex, purgeDocuments } from '../store/search.ts';
import { deleteSites, readSitesAfter } from '../store/sites.ts';

const SITES_A_SLICE = 200;
const ROWS_A_SLICE = 5000;
const DOCUMENTS_A_SLICE = 500;

/** Removes a slice of what a deleted crawl stored. Its own row goes last, so that the cron can finish an interrupted purge. */
export async function purge(context: Context, crawl: string): Promise<void> {
  const { db, env } = context;
  const sites = await readSitesAfter(db, crawl, '', SITES_A_SLICE);
  await signalLater(
    context,
    crawl,
    sites.flatMap(({ object }) => object ?? []),
  );
  await deleteSites(
    db,
    crawl,
    sites.map(({ site }) => site),
  );
  const rowsRemain = await purgeRows(db, crawl, ROWS_A_SLICE);
  const documentsRemain = await purgeDocuments(await openIndex(env.SEARCH), crawl, DOCUMENTS_A_SLICE);
  const packs = await listPacks(env.BODIES, crawl);
  await deletePacks(env.BODIES, packs.keys);
  if (sites.length === SITES_A_SLICE || rowsRemain || documentsRemain || packs.more)
    await send(env.FETCHED, [{ type: 'advance', crawl }]);
  else await dropCrawl(db, crawl);
}
