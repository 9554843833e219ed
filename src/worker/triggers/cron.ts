import type { Context } from '../store/context.ts';
import { crawlsToWake } from '../store/crawls.ts';
import { send } from '../store/queues.ts';

const CRAWLS_A_TICK = 5000;

/** A tick only names the crawls that are due. The work is done off the queue, so a tick's cost does not grow with theirs. */
export async function tick({ db, env }: Context): Promise<void> {
  const due = await crawlsToWake(db, Date.now(), CRAWLS_A_TICK);
  await send(
    env.FETCHED,
    due.map((crawl) => ({ type: 'advance', crawl })),
  );
}
