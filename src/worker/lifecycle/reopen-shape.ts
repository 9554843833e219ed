import { RequestError } from '../../core/crawl/errors.ts';
import { shapeTallyOf } from '../transaction/tally.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { planEditScan, reopenOn } from './plan.ts';
import { reopen, requireNotCancelled } from './status.ts';

/** Its URLs are never again taken for a trap, a view or a list. */
export async function reopenShape(tx: CrawlTransaction, site: string, shape: string): Promise<void> {
  const { crawl, now } = tx;
  requireNotCancelled(crawl, 'reopen a shape');
  await tx.loadSites([site]);
  if (!Object.hasOwn(tx.sites.get(site)?.shapes ?? {}, shape))
    throw new RequestError('not-found', `shape: the crawl has no such shape on ${site}. Give one as /shapes lists it.`);
  shapeTallyOf(tx.editSite(site), shape).isReopened = true;
  crawl.epoch++;
  crawl.repairsAfter = undefined;
  reopenOn(crawl, site, ['trap']);
  planEditScan(crawl, false);
  reopen(crawl, now);
}
