// When the next round is due, and starting it.
import { adaptiveOf } from '../../core/crawl/records.ts';
import { nextRoundTime } from '../../core/freshness/schedule.ts';
import { readFirstDue } from '../store/urls.ts';
import type { Ledger } from '../transaction/transaction.ts';
import { startRound } from './status.ts';

async function firstDueOf(ledger: Ledger): Promise<number | null> {
  let first = (await readFirstDue(ledger.context.db, ledger.crawl.id)) ?? Number.POSITIVE_INFINITY;
  for (const { dueAt } of ledger.changedRows()) first = Math.min(first, dueAt ?? first);
  if (!Number.isFinite(first)) return null;
  // A round that ran out of time leaves pages due. Rounds too short to fetch anything must not follow each other at once.
  const { stopReason, finishedAt } = ledger.crawl;
  return stopReason === 'time-limit' ? Math.max(first, (finishedAt ?? 0) + ledger.context.settings.auditMs) : first;
}

export async function scheduleRound(ledger: Ledger): Promise<void> {
  const { crawl, now } = ledger;
  const { recrawl } = crawl.options;
  if (recrawl === null) crawl.nextRoundAt = null;
  else if (!('adaptive' in recrawl)) crawl.nextRoundAt = nextRoundTime(recrawl, crawl.roundStartedAt, now);
  else crawl.nextRoundAt = crawl.hasUnplannedPages ? now : await firstDueOf(ledger);
}

/** The record says whether a round is due, so a tick that is missed, late or doubled does no harm. */
export async function startRoundIfDue(ledger: Ledger): Promise<void> {
  const { crawl, now } = ledger;
  const isDue = (): boolean => crawl.nextRoundAt !== null && crawl.nextRoundAt <= now;
  if (crawl.status !== 'completed' || !isDue()) return;
  const takesDuePages = adaptiveOf(crawl) !== null && !crawl.hasUnplannedPages;
  if (takesDuePages) await scheduleRound(ledger);
  if (isDue()) startRound(crawl, now, takesDuePages ? { type: 'due', by: now } : { type: 'round', after: null });
}
