// What can be judged only once all of a round's answers are in.

import type { ReviewTask, UrlRecord } from '../../../core/crawl/url-records.ts';
import { readReviews } from '../../store/row-lists.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import { reviewAnswers } from './answers.ts';
import { reviewCopies } from './copies.ts';
import { spoilPacks } from './erasures.ts';
import { reviewHeld } from './held.ts';

const ROWS_A_COMMIT = 200;

export async function review(tx: CrawlTransaction): Promise<void> {
  // The rest is judged by what the pages now hold.
  if (tx.crawl.tally.held) return reviewHeld(tx);
  const ids = await readReviews(tx.db, tx.crawl.id, tx.sized(ROWS_A_COMMIT));
  await tx.load(ids);
  const waitingFor = (task: ReviewTask): UrlRecord[] =>
    ids.flatMap(({ key }) => tx.get(key) ?? []).filter(({ page }) => page.review?.includes(task));
  await spoilPacks(tx, waitingFor('erasure'));
  await reviewAnswers(tx, waitingFor('answer'));
  await reviewCopies(tx, waitingFor('copies'));
}
