import { CHORE, isSitemap, maxPagesOf, type Sweep, sum, type UrlRecord } from '../../core/crawl/records.ts';
import { levelOf, newcomerTier } from '../../core/crawl/states.ts';
import { SETTLED_REASONS } from '../pipeline/2-dispatch/next-visit.ts';
import { readDue, readUrlsAfter } from '../store/urls.ts';
import type { Ledger } from '../transaction/transaction.ts';

const ROWS_A_COMMIT = 2000;

function requeueForRound(ledger: Ledger, row: UrlRecord): void {
  const isKnown = row.page.fetchedAt !== undefined || row.page.seed;
  const level = levelOf(row.tier);
  ledger.requeue({ ...row, tier: isKnown ? level : newcomerTier(level, ledger.crawl.round) });
}

function reopenRow(ledger: Ledger, row: UrlRecord, { reasons, relink }: Extract<Sweep, { type: 'reopen' }>): void {
  if (row.page.missedRound === ledger.crawl.round) ledger.requeue(row);
  else if (row.reason !== null && reasons.includes(row.reason)) {
    if (row.reason !== 'depth-limit' || !ledger.rules.refuseDepth(row.depth)) ledger.requeue(row);
  } else if (relink && (row.state === 'fetched' || row.state === 'redirected')) {
    // A sitemap's body is not kept, so its entries can only be fetched again.
    if (isSitemap(row)) ledger.requeue(row);
    else ledger.put({ ...row, chores: row.chores | CHORE.relink });
  }
}

/** A page that has gone may be in the index still, if search was on once before. */
function markForIndex(ledger: Ledger, row: UrlRecord): void {
  if (row.page.fetchedAt !== undefined && !isSitemap(row)) ledger.put({ ...row, chores: row.chores | CHORE.index });
}

/** Takes the pages that have waited longest past their time, as many as the round has budget for. */
async function sweepDue(ledger: Ledger, by: number): Promise<void> {
  const { context, crawl } = ledger;
  const wanted = Math.max(0, Math.min(ROWS_A_COMMIT, maxPagesOf(crawl) - sum(crawl.tally.waiting)));
  const rows = await ledger.adopt(await readDue(context.db, crawl.id, by, wanted));
  for (const row of rows) requeueForRound(ledger, row);
  if (rows.length < ROWS_A_COMMIT) crawl.sweeps.shift();
}

/** Takes the next slice of the crawl's first sweep. */
export async function sweep(ledger: Ledger): Promise<void> {
  const { context, crawl } = ledger;
  const [current] = crawl.sweeps;
  if (!current) return;
  if (current.type === 'due') return sweepDue(ledger, current.by);
  const rows = await ledger.adopt(await readUrlsAfter(context.db, crawl.id, current.after, ROWS_A_COMMIT));
  for (const row of rows) {
    if (current.type === 'reopen') reopenRow(ledger, row, current);
    else if (current.type === 'index') markForIndex(ledger, row);
    else if (row.state !== 'queued' && !SETTLED_REASONS.has(row.reason)) requeueForRound(ledger, row);
  }
  const last = rows.at(-1);
  if (last && rows.length === ROWS_A_COMMIT) current.after = { site: last.site, key: last.key };
  else crawl.sweeps.shift();
}
