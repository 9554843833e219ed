import { signalLater } from '../pipeline/2-dispatch/signal.ts';
import { deletePacks, listPacks } from '../store/bodies.ts';
import { purgeRows } from '../store/crawls.ts';
import { deleteSites, readFirstSites } from '../store/sites.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';

const SITES_A_SLICE = 200;
const ROWS_A_SLICE = 5000;

// Each answers whether any is left.

async function purgeSites({ context, db, crawl }: CrawlTransaction): Promise<boolean> {
  const sites = await readFirstSites(db, crawl.id, SITES_A_SLICE);
  await signalLater(
    context,
    crawl.id,
    sites.flatMap(({ object }) => object ?? []),
  );
  await deleteSites(
    db,
    crawl.id,
    sites.map(({ site }) => site),
  );
  return sites.length === SITES_A_SLICE;
}

async function purgePacks({ context: { env }, crawl }: CrawlTransaction): Promise<boolean> {
  const { keys, more } = await listPacks(env.BODIES, crawl.id);
  await deletePacks(env.BODIES, keys);
  return more;
}

/** Removes a slice of what a deleted crawl stored. Its own row goes last, so that the cron can finish an interrupted purge. */
export async function purge(tx: CrawlTransaction): Promise<void> {
  const parts = await Promise.allSettled([
    purgeSites(tx),
    purgeRows(tx.db, tx.crawl.id, tx.sized(ROWS_A_SLICE)),
    purgePacks(tx),
  ]);
  if (parts.some((part) => part.status === 'fulfilled' && part.value)) return;
  for (const part of parts) if (part.status === 'rejected') throw part.reason;
  tx.crawl.isPurged = true;
}
