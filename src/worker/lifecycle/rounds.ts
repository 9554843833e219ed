// When the next round is due, and starting it.

import type { CrawlRecord } from '../../core/crawl/records.ts';
import { adaptiveOf, maxPagesOf } from '../../core/crawl/records.ts';
import { noRevisits } from '../../core/crawl/revisits.ts';
import { newRoundTotals } from '../../core/crawl/round-totals.ts';
import { nextRoundTime } from '../../core/freshness/schedule.ts';
import { INDEX_VERSION } from '../../core/search/indexed-text.ts';
import { readFirstDue } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { askForBodyAudit } from './lost-bodies.ts';
import { planIndexing, planRevisits } from './plan.ts';
import { run } from './status.ts';

const BETWEEN_BODY_AUDITS_MS = 86_400_000;

async function firstDueOf(tx: CrawlTransaction): Promise<number | null> {
  let first = (await readFirstDue(tx.db, tx.crawl.id)) ?? Number.POSITIVE_INFINITY;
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

/** `takes` is `due` for an adaptive round. */
export function startRound(crawl: CrawlRecord, now: number, takes: 'all' | 'due'): void {
  const { tally } = crawl;
  run(crawl, now);
  crawl.roundTotals = newRoundTotals(crawl.usage, crawl.roundTotals?.earlier);
  crawl.round++;
  crawl.completions = undefined;
  crawl.walls = undefined;
  crawl.isSignInUnconfirmed = undefined;
  crawl.roundStartedAt = now;
  crawl.elapsedMs = 0;
  crawl.ending = null;
  crawl.hasUnplannedPages = false;
  crawl.revisits = {
    ...noRevisits(),
    lastSpent: tally.spent,
    lastSeq: tally.lastSeq,
    freshAfter: crawl.revisits.lastSeq,
  };
  crawl.revisits.owed = Math.max(0, Math.min(Math.floor(maxPagesOf(crawl) / 10), maxPagesOf(crawl) - crawl.seedCount));
  tally.spent = 0;
  tally.browserSeconds = undefined;
  tally.droppedBefore = Math.max(tally.droppedBefore, tally.droppedLinks);
  tally.droppedLinks = 0;
  crawl.sweeps = [];
  if (takes === 'due') crawl.sweeps.push({ type: 'due', by: now });
  else planRevisits(crawl);
  if (crawl.options.search && crawl.indexVersion !== INDEX_VERSION) planIndexing(crawl);
  // A page that answers 304 would otherwise never show that its body is gone.
  if (now - crawl.bodyAudit.at >= BETWEEN_BODY_AUDITS_MS) askForBodyAudit(crawl);
}

/** The record says whether a round is due, so a tick that is missed, late or doubled does no harm. */
export async function startRoundIfDue(tx: CrawlTransaction): Promise<void> {
  const { crawl, now } = tx;
  const isDue = (): boolean => crawl.nextRoundAt !== null && crawl.nextRoundAt <= now;
  if (crawl.status !== 'completed' || !isDue()) return;
  const takesDuePages = adaptiveOf(crawl) !== null && !crawl.hasUnplannedPages;
  if (takesDuePages) await scheduleRound(tx);
  if (isDue()) startRound(crawl, now, takesDuePages ? 'due' : 'all');
}
