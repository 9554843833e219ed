import { asErased } from '../../core/crawl/erased.ts';
import { notKnown } from '../../core/crawl/errors.ts';
import { withReview } from '../../core/crawl/url-records.ts';
import { leavePlan } from '../../core/freshness/budget.ts';
import { readOriginals } from '../store/originals.ts';
import { allVersionsOf } from '../store/versions.ts';
import { noteFingerprint } from '../transaction/likely-copies.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { forgetSeed } from './drop-seeds.ts';

/** Takes a page and its versions out of D1 and tells the feed. The index and the packs follow. */
export async function erase(tx: CrawlTransaction, url: string): Promise<void> {
  const id = tx.idOf(url);
  await tx.load([id]);
  const row = tx.get(id.key) ?? notKnown(url);
  const { crawl } = tx;
  const { stored, visits, seed, held } = row.page;
  const originals = await readOriginals(tx.db, crawl.id, stored ? [stored.content.fingerprint] : []);
  if (stored) tx.tell(row, 'removed');
  if (held?.pack) tx.bodies.spoil(held.pack);
  if (visits && crawl.plan) leavePlan(crawl.plan, visits);
  if (seed) forgetSeed(crawl, row);
  const erased = asErased(row);
  tx.put({ ...erased, page: withReview(noteFingerprint(tx, originals, row, erased.page, false), 'erasure') });
  tx.bodies.dropVersions(allVersionsOf(row.key));
  // Search may have been on once.
  tx.index(row, crawl.index.isUsed);
  if (row.lease !== null) crawl.epoch++;
}
