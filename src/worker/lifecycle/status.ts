// A crawl's changes of status. Pure: they edit the record and nothing else.

import { RequestError } from '../../core/crawl/errors.ts';
import type { Problem } from '../../core/crawl/records.ts';
import { type CrawlRecord, leasedIn, waitingIn } from '../../core/crawl/records.ts';
import { keepLastRound } from '../../core/crawl/round-totals.ts';
import { type CrawlStatus, WALLS } from '../../core/crawl/states.ts';

/** If a request dies between two slices of its seeds, the crawl goes on after this long with those that it has. */
export const LOADING_MS = 30_000;

/** Packs that no row knows come only from crashes, and listing a bucket is dear, so they are sought now and then. */
const ROUNDS_BETWEEN_LISTINGS = 20;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 600_000;

export function stopClock(crawl: CrawlRecord, now: number): void {
  if (crawl.resumedAt !== null) crawl.elapsedMs += now - crawl.resumedAt;
  crawl.resumedAt = null;
}

export function run(crawl: CrawlRecord, now: number): void {
  keepLastRound(crawl);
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
  keepLastRound(crawl);
  crawl.ending = null;
  if (crawl.status === 'completed') run(crawl, now);
  else crawl.finishedAt = null;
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
  crawl.ending ??= crawl.repairsAfter ?? null;
  crawl.repairsAfter = undefined;
  const wall = WALLS.find((each) => crawl.walls?.some(({ type }) => type === each));
  crawl.completions = (crawl.completions ?? 0) + 1;
  crawl.isAccepting = undefined;
  crawl.stopReason = wall ?? crawl.ending ?? limitReached(crawl) ?? 'exhausted';
  crawl.finishedAt = now;
  askForGarbageCollection(crawl);
}

export const isIndexBehind = ({ index }: CrawlRecord): boolean => index.done < index.queued;

export function hasOpenWork(crawl: CrawlRecord): boolean {
  const { tally, sweeps, loadingUntil, bodyAudit } = crawl;
  const isUnderWay = loadingUntil !== null || bodyAudit.after !== null || isIndexBehind(crawl);
  return isUnderWay || waitingIn(tally) + leasedIn(tally) + tally.chores + tally.reviews + sweeps.length > 0;
}

/** Every answer of the round is in. */
export const isReviewDue = ({ tally, sweeps, loadingUntil }: CrawlRecord): boolean =>
  tally.reviews > 0 && loadingUntil === null && waitingIn(tally) + leasedIn(tally) + tally.chores + sweeps.length === 0;

export function noteProblem(
  crawl: CrawlRecord,
  name: keyof CrawlRecord['problems'],
  message: string,
  now: number,
): Problem {
  const failures = (crawl.problems[name]?.failures ?? 0) + 1;
  const retryAt = now + Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
  const problem = { message: message.slice(0, 300), failures, retryAt };
  crawl.problems[name] = problem;
  return problem;
}

export function requireStatus(crawl: CrawlRecord, action: string, allowed: CrawlStatus[]): void {
  if (!allowed.includes(crawl.status as CrawlStatus))
    throw new RequestError('conflict', `A ${crawl.status} crawl cannot ${action}.`);
}

/** A completed crawl can be taken up again. A cancelled or deleted one cannot. */
export const requireNotCancelled = (crawl: CrawlRecord, action: string): void =>
  requireStatus(crawl, action, ['running', 'paused', 'completed']);
