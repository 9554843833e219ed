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

/** Has it look at the crawl afresh, and try failed and refused writes again at once. */
export function restartDestination(tx: CrawlTransaction): void {
  const { id, options } = tx.crawl;
  if (!options.destination) return;
  startDestination(tx);
  tx.statements.push(resumeDestination(id), retryRefused(id, tx.now));
}

export function editDestination(tx: CrawlTransaction, patch: Partial<Options>): void {
  if (patch.destination === null) tx.statements.push(removeDestination(tx.crawl.id));
  if (patch.destination !== undefined || patch.fields !== undefined) restartDestination(tx);
}
