import type { VNode } from 'preact';
import { formatCount, formatDollars, formatDuration } from '../../../client/format.ts';
import type { Crawl } from '../../../client/index.ts';
import { crawlAddress } from '../../state/route.ts';
import { CHANGE_TYPES } from '../../text/words.ts';
import { Time } from '../../ui/parts.tsx';

/** What the last round to end has changed, as a link to those changes. */
export function RoundChanges({ crawl: { id, lastRound } }: { crawl: Crawl }): VNode | null {
  if (!lastRound) return null;
  const counted = CHANGE_TYPES.flatMap((type) =>
    lastRound[type] > 0 ? `${formatCount(lastRound[type])} ${type}` : [],
  );
  if (counted.length === 0) return <span>no changes recorded</span>;
  return <a href={crawlAddress(id, 'changes', { round: String(lastRound.round) })}>{counted.join(', ')}</a>;
}

export function LastRound({ crawl }: { crawl: Crawl }): VNode | null {
  if (!crawl.lastRound) return null;
  const { round, startedAt, finishedAt, usage } = crawl.lastRound;
  return (
    <section class="card last-round" aria-label="Last round">
      <p>
        <b>Round {round}:</b> <RoundChanges crawl={crawl} />
      </p>
      <p class="muted">
        It ended <Time at={finishedAt} />, took {formatDuration(Date.parse(finishedAt) - Date.parse(startedAt))} and
        cost {formatDollars(usage.estimatedDollars)}.
      </p>
    </section>
  );
}
