// How often to ask the API. Every call is billed.
import type { Crawl } from '../../client/index.ts';

export const SLOWEST_MS = 60_000;
const LIVE_MS = 2000;
const DETAIL_MS = 6000;
const MAX_SLOWDOWN = 8;

/** A cancelled crawl still has its queue to clear. */
export const isLive = ({ status, counts }: Crawl): boolean =>
  status === 'running' || (status === 'cancelled' && counts.queued > 0);

export function crawlWaitMs(crawl: Crawl): number {
  if (isLive(crawl)) return LIVE_MS;
  // Requests that were under way at a pause are still recorded.
  if (crawl.status === 'paused') return DETAIL_MS;
  const untilRound = crawl.nextRoundAt ? Date.parse(crawl.nextRoundAt) - Date.now() : SLOWEST_MS;
  return Math.min(SLOWEST_MS, Math.max(DETAIL_MS, untilRound));
}

/** For what belongs to a crawl: asked for at intervals while it is live, and once more whenever it starts or stops. */
export function following(crawl: Crawl, waitMs = DETAIL_MS): { waitMs: () => number | null; revision: string } {
  const live = isLive(crawl);
  return {
    waitMs: () => (live ? waitMs : null),
    revision: JSON.stringify([crawl.status, crawl.round, crawl.stalledSince, live || crawl.counts]),
  };
}

/** Each answer that brings nothing new, or fails, makes the next wait longer. */
export const slowed = (waitMs: number, idleAnswers: number): number =>
  Math.min(Math.max(SLOWEST_MS, waitMs), waitMs * Math.min(MAX_SLOWDOWN, 1.4 ** idleAnswers));
