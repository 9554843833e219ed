import { notKnown, RequestError } from '../../core/crawl/errors.ts';
import { refuseQueued } from '../pipeline/2-dispatch/dispatch.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { fetchAgain } from './lost-bodies.ts';
import { requireNotCancelled } from './status.ts';

/** All of them, or none if one cannot be fetched. */
export async function refetch(tx: CrawlTransaction, urls: string[]): Promise<void> {
  requireNotCancelled(tx.crawl, 'fetch pages again');
  await tx.load(urls.map((url) => tx.idOf(url)));
  for (const url of urls) {
    const row = tx.get(tx.idOf(url).key) ?? notKnown(url);
    const refusal = row.page.isErased ? 'It was erased. Add it as a seed.' : refuseQueued(tx, row)?.detail;
    if (refusal) throw new RequestError('conflict', `urls: ${url} cannot be fetched. ${refusal}`);
    if (row.state !== 'queued') fetchAgain(tx, row);
  }
}
