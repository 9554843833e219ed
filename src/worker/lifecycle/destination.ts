// What a crawl's commits do for its destination.

import { newDestinationState } from '../../core/crawl/destination.ts';
import type { Options } from '../../core/crawl/options.ts';
import { addDestination, removeDestination, resumeDestination } from '../store/destinations.ts';
import { retryRefused } from '../store/ledger.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';

export function startDestination(tx: CrawlTransaction): void {
  if (!tx.crawl.options.destination) return;
  tx.statements.push(addDestination(tx.crawl.id, newDestinationState(tx.now)));
  tx.wakesDestination = true;
}

/** An edit that names the destination or the fields has failed and refused writes tried again at once. */
export function editDestination(tx: CrawlTransaction, patch: Partial<Options>): void {
  const { id, options } = tx.crawl;
  if (patch.destination === null) tx.statements.push(removeDestination(id));
  if (!options.destination || (patch.destination === undefined && patch.fields === undefined)) return;
  startDestination(tx);
  tx.statements.push(resumeDestination(id), retryRefused(id, tx.now));
}
