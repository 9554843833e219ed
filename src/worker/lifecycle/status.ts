// A crawl's changes of status. Pure: they edit the record and nothing else.

import { hasUnsent } from '../../core/crawl/outbox.ts';
import { type CrawlRecord, deadlineOf, leasedIn, type Scan, waitingIn } from '../../core/crawl/records.ts';
import type { Settings } from '../platform/env.ts';

/** Packs that no row knows come only from crashes, and listing a bucket is dear, so they are sought now and then. */
const ROUNDS_BETWEEN_LISTINGS = 20;

export function stopClock(crawl: CrawlRecord, now: number): void {
  if (crawl.resumedAt !== null) crawl.elapsedMs += now - crawl.resumedAt;
  crawl.resumedAt = null;
}

export function run(crawl: CrawlRecord, now: number): void {
  crawl.status = 'running';
  crawl.stopReason = null;
  crawl.finishedAt = null;
  crawl.nextRoundAt = null;
  crawl.resumedAt = now;
  crawl.auditedAt = now;
  crawl.progressAt = now;
  crawl.epoch++;
}

/** More work has come: a finished round goes on, and one that was ending is judged afresh. */
export function reopen(crawl: CrawlRecord, now: number): void {
  crawl.ending = null;
  if (crawl.status === 'completed') run(crawl, now);
  else crawl.finishedAt = null;
}

export function startRound(crawl: CrawlRecord, now: number, scan: Scan): void {
  run(crawl, now);
  crawl.round++;
  crawl.roundStartedAt = now;
  crawl.elapsedMs = 0;
  crawl.ending = null;
  crawl.tally.spent = 0;
  crawl.tally.droppedLinks = 0;
  crawl.sweeps = [scan];
  crawl.hasUnplannedPages = false;
}

export function askForGarbageCollection(crawl: CrawlRecord): void {
  const isListingDue = crawl.status === 'cancelled' || crawl.round % ROUNDS_BETWEEN_LISTINGS === 1;
  crawl.tidy = { listAfter: crawl.tidy?.listAfter ?? (isListingDue ? '' : null) };
}

/** A limit that has left URLs out. It outlasts `ending`, which any new work clears. */
export const limitReached = ({ tally }: CrawlRecord): 'time-limit' | 'page-limit' | undefined =>
  (['time-limit', 'page-limit'] as const).find((reason) => tally.reasons[reason]);

export function complete(crawl: CrawlRecord, now: number): void {
  stopClock(crawl, now);
  crawl.status = 'completed';
  crawl.stopReason = crawl.ending ?? limitReached(crawl) ?? 'exhausted';
  crawl.finishedAt = now;
  askForGarbageCollection(crawl);
}

export function hasOpenWork({ tally, sweeps, loadingUntil }: CrawlRecord): boolean {
  return waitingIn(tally) + leasedIn(tally) + tally.chores + sweeps.length > 0 || loadingUntil !== null;
}

/** When the cron must next visit, or null if it need not. */
export function wakeTimeOf(crawl: CrawlRecord, now: number, { auditMs }: Settings): number | null {
  if (crawl.status === 'deleted') return now;
  const isBusy =
    crawl.status === 'paused' ? leasedIn(crawl.tally) > 0 : crawl.status === 'running' || hasOpenWork(crawl);
  const times = [
    isBusy ? crawl.auditedAt + auditMs : null,
    crawl.ending === null ? deadlineOf(crawl) : null,
    crawl.status === 'completed' ? crawl.nextRoundAt : null,
    hasUnsent(crawl) ? (crawl.outbox?.promptAt ?? null) : null,
    crawl.tidy && !hasOpenWork(crawl) ? crawl.finishedAt : null,
  ].filter((time) => time !== null);
  return times.length > 0 ? Math.ceil(Math.min(...times)) : null;
}
