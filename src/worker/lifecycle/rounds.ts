// When the next round is due, and starting it.
import { adaptiveOf } from '../../core/crawl/records.ts';
import { nextRoundTime } from '../../core/freshness/schedule.ts';
import { readFirstDue } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { startRound } from './status.ts';

async function firstDueOf(tx: CrawlTransaction): Promise<number | null> {
  let first = (await readFirstDue(tx.context.db, tx.crawl.id)) ?? Number.POSITIVE_INFINITY;
  for (const { dueAt } of tx.changedRows()) first = Math.min(first, dueAt ?? first);
  if (!Number.isFinite(first)) return null;
  // A round that ran out of time leaves pages due. Rounds too short to fetch anything must not follow each other at once.
  const { stopReason, finishedAt } = tx.crawl;
  return stopReason === 'time-limit' ? Math.max(first, (finishedAt ?? 0) + tx.context.settings.auditMs) : first;
}

export async function scheduleRound(tx: CrawlTransaction): Promise<void> {
  const { crawl, now } = tx;
  const { recrawl } = crawl.options;
  if (recrawl === null) crawl.nextRoundAt = null;
  else if (!('adaptive' in recrawl)) crawl.nextRoundAt = nextRoundTime(recrawl, crawl.roundStartedAt, now);
  else crawl.nextRoundAt = crawl.hasUnplannedPages ? now : await firstDueOf(tx);
}

/** The record says whether a round is due, so a tick that is missed, late or doubled does no harm. */
export async function startRoundIfDue(tx: CrawlTransaction): Promise<void> {
  const { crawl, now } = tx;
  const isDue = (): boolean => crawl.nextRoundAt !== null && crawl.nextRoundAt <= now;
  if (crawl.status !== 'completed' || !isDue()) return;
  const takesDuePages = adaptiveOf(crawl) !== null && !crawl.hasUnplannedPages;
  if (takesDuePages) await scheduleRound(tx);
  if (isDue()) startRound(crawl, now, takesDuePages ? { type: 'due', by: now } : { type: 'round', after: null });
}
