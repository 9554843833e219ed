import { inParallel } from '../../core/crawl/slices.ts';
import type { Context } from '../store/context.ts';
import { crawlDatabases } from '../store/databases.ts';
import { send } from '../store/queues.ts';
import { takeDue } from '../store/wake.ts';

const CRAWLS_A_TICK = 5000;

/** A tick only names what is due. The work is done off the queues, so a tick's cost does not grow with it. */
export async function tick(context: Context): Promise<void> {
  const { env, settings } = context;
  await inParallel(crawlDatabases(context), 4, async (db) => {
    const { crawls, webhooks, destinations } = await takeDue(db, Date.now(), settings.auditMs, CRAWLS_A_TICK);
    await Promise.all([
      send(
        env.FETCHED,
        crawls.map((crawl) => ({ type: 'advance', crawl })),
      ),
      send(
        env.WEBHOOKS,
        webhooks.map((crawl) => ({ type: 'notify', crawl })),
      ),
      send(
        env.DESTINATIONS,
        destinations.map((crawl) => ({ type: 'sync', crawl })),
      ),
    ]);
  });
}
