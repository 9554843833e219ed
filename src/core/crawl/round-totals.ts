// What one round has cost and changed.

import type { PageEvent } from './feed.ts';
import type { CrawlRecord } from './records.ts';
import type { ChangeType, StopReason } from './states.ts';
import { type Usage, usageSince } from './usage.ts';

type Changes = Record<ChangeType, number>;

export interface RoundSummary extends Changes {
  round: number;
  startedAt: number;
  finishedAt: number;
  stopReason: StopReason | null;
  usage: Usage;
}

/** Absent in a round that version 1 began. */
export interface RoundTotals {
  usageBefore?: Usage;
  changes: Changes;
  /** As the round stood when it last ended, for as long as the crawl runs again. */
  earlier?: RoundSummary;
}

export const newRoundTotals = (usage?: Usage, earlier?: RoundSummary): RoundTotals => ({
  usageBefore: usage && { ...usage },
  changes: { added: 0, modified: 0, removed: 0 },
  earlier,
});

export function countChanges({ roundTotals }: CrawlRecord, events: PageEvent[]): void {
  if (roundTotals) for (const { type } of events) if (type) roundTotals.changes[type]++;
}

/** The last round to have ended. Its cost goes on to take in the tidying up that follows it. */
export function lastRoundOf({
  roundTotals,
  round,
  roundStartedAt,
  finishedAt,
  stopReason,
  usage,
}: CrawlRecord): RoundSummary | undefined {
  if (!roundTotals || finishedAt === null) return roundTotals?.earlier;
  const { changes, usageBefore } = roundTotals;
  return {
    round,
    startedAt: roundStartedAt,
    finishedAt,
    stopReason,
    ...changes,
    usage: usageSince(usage, usageBefore),
  };
}

/** Call it before a round that has ended is given more work. */
export function keepLastRound(crawl: CrawlRecord): void {
  if (crawl.roundTotals) crawl.roundTotals.earlier = lastRoundOf(crawl);
}
