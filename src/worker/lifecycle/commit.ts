import { RequestError } from '../../core/crawl/errors.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { leaseMessages } from '../pipeline/2-dispatch/leases.ts';
import { signalHosts } from '../pipeline/2-dispatch/signal.ts';
import { log } from '../platform/log.ts';
import type { Context } from '../store/context.ts';
import { claimCrawl, isStaleCommit, readClaimedCrawl, saveCrawl } from '../store/crawls.ts';
import { send } from '../store/queues.ts';
import { CrawlTransaction } from '../transaction/transaction.ts';
import { wakeTimeOf } from './status.ts';

const TRIES = 25;
const CLAIM_MS = 1500;

export type Work = (tx: CrawlTransaction) => Promise<void> | void;

/** Answers whether the commit went through; false if another came first. */
async function commit(tx: CrawlTransaction, asRead: string, claimed: boolean): Promise<boolean> {
  const { context, crawl, now } = tx;
  const statements = tx.close();
  if (statements.length === 0 && !claimed && JSON.stringify(crawl) === asRead) return true;
  crawl.version++;
  crawl.usage.rowsWritten++;
  crawl.usage.rowsRead += context.db.rowsRead;
  context.db.rowsRead = 0;
  if (claimed) statements.push(claimCrawl(crawl.id, null));
  try {
    await context.db.batch([...saveCrawl(crawl, wakeTimeOf(crawl, now, context.settings)), ...statements]);
    return true;
  } catch (error) {
    if (isStaleCommit(error)) return false;
    throw error;
  }
}

async function attempt(context: Context, id: string, work: Work, urgent: boolean): Promise<CrawlRecord | null> {
  let claimed = false;
  for (let tries = 0; tries < TRIES; tries++) {
    const found = await readClaimedCrawl(context.db, id);
    if (!found) return null;
    const { crawl, claimedUntil } = found;
    if (!urgent && claimedUntil > Date.now()) {
      await scheduler.wait(100);
      continue;
    }
    const [asRead, epoch] = [JSON.stringify(crawl), crawl.epoch];
    const tx = new CrawlTransaction(context, crawl, Date.now());
    await work(tx);
    const messages = leaseMessages(id, tx.leases);
    crawl.usage.messages += messages.length + Number(tx.more);
    if (await commit(tx, asRead, claimed)) {
      // The commit stands whatever becomes of these: the cron's audit makes up for any that are lost.
      const effects = await Promise.allSettled([
        crawl.epoch !== epoch && crawl.tally.activeSites > 0 && signalHosts(context, crawl),
        send(context.env.READY, messages),
        tx.more && send(context.env.FETCHED, [{ type: 'advance', crawl: id }]),
        tx.notifies && send(context.env.WEBHOOKS, [{ type: 'notify', crawl: id }]),
      ]);
      for (const effect of effects)
        if (effect.status === 'rejected') log('warn', 'send-failed', { crawl: id, error: effect.reason });
      return crawl;
    }
    if (urgent) await context.db.batch([claimCrawl(id, Date.now() + CLAIM_MS)]);
    claimed = urgent;
    await scheduler.wait(Math.random() * 20 * tries);
  }
  throw new RequestError('unavailable', 'The crawl is too busy to change just now. Try again.');
}

/** Applies `work` to a crawl as one transaction. It may run more than once. Answers null if the crawl is gone. */
export const transact = (context: Context, id: string, work: Work): Promise<CrawlRecord | null> =>
  attempt(context, id, work, false);

/** As `transact`, for a user's request: background work gives way to it, and a missing crawl is an error. */
export async function transactForUser(context: Context, id: string, work: Work): Promise<CrawlRecord> {
  const crawl = await attempt(context, id, (tx) => (tx.crawl.status === 'deleted' ? noSuchCrawl(id) : work(tx)), true);
  return crawl ?? noSuchCrawl(id);
}

export function noSuchCrawl(id: string): never {
  throw new RequestError('not-found', `There is no crawl with the id ${JSON.stringify(id.slice(0, 100))}.`);
}
