import { isSitemap, maxPagesOf, REPROCESS, type Scan, sum, type UrlRecord } from '../../core/crawl/records.ts';
import { levelOf, newcomerTier } from '../../core/crawl/states.ts';
import { SETTLED_REASONS } from '../pipeline/2-dispatch/next-visit.ts';
import { readDue, readUrlsAfter } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';

const ROWS_A_COMMIT = 2000;

function requeueForRound(tx: CrawlTransaction, row: UrlRecord): void {
  const isKnown = row.page.fetchedAt !== undefined || row.page.seed;
  const level = levelOf(row.tier);
  tx.requeue({ ...row, tier: isKnown ? level : newcomerTier(level, tx.crawl.round) });
}

function reopenRow(tx: CrawlTransaction, row: UrlRecord, { reasons, relink }: Extract<Scan, { type: 'reopen' }>): void {
  if (row.page.missedRound === tx.crawl.round) tx.requeue(row);
  else if (row.reason !== null && reasons.includes(row.reason)) {
    if (row.reason !== 'depth-limit' || !tx.rules.refuseDepth(row.depth)) tx.requeue(row);
  } else if (relink && (row.state === 'fetched' || row.state === 'redirected')) {
    // A sitemap's body is not kept, so its entries can only be fetched again.
    if (isSitemap(row)) tx.requeue(row);
    else tx.put({ ...row, chores: row.chores | REPROCESS.relink });
  }
}

/** A page that has gone may be in the index still, if search was on once before. */
function markForIndex(tx: CrawlTransaction, row: UrlRecord): void {
  if (row.page.fetchedAt !== undefined && !isSitemap(row)) tx.put({ ...row, chores: row.chores | REPROCESS.index });
}

/** Takes the pages that have waited longest past their time, as many as the round has budget for. */
async function scanDue(tx: CrawlTransaction, by: number): Promise<void> {
  const { context, crawl } = tx;
  const wanted = Math.max(0, Math.min(ROWS_A_COMMIT, maxPagesOf(crawl) - sum(crawl.tally.waiting)));
  const rows = await tx.adopt(await readDue(context.db, crawl.id, by, wanted));
  for (const row of rows) requeueForRound(tx, row);
  if (rows.length < ROWS_A_COMMIT) crawl.sweeps.shift();
}

/** Takes the next slice of the crawl's first sweep. */
export async function scan(tx: CrawlTransaction): Promise<void> {
  const { context, crawl } = tx;
  const [current] = crawl.sweeps;
  if (!current) return;
  if (current.type === 'due') return scanDue(tx, current.by);
  const rows = await tx.adopt(await readUrlsAfter(context.db, crawl.id, current.after, ROWS_A_COMMIT));
  for (const row of rows) {
    if (current.type === 'reopen') reopenRow(tx, row, current);
    else if (current.type === 'index') markForIndex(tx, row);
    else if (row.state !== 'queued' && !SETTLED_REASONS.has(row.reason)) requeueForRound(tx, row);
  }
  const last = rows.at(-1);
  if (last && rows.length === ROWS_A_COMMIT) current.after = { site: last.site, key: last.key };
  else crawl.sweeps.shift();
}
