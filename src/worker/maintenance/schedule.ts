// When each step of a crawl's maintenance is due. Pure.

import type { CrawlRecord, MaintenanceStep } from '../../core/crawl/records.ts';
import { deadlineOf, leasedIn, rekeyingOf, waitingIn } from '../../core/crawl/records.ts';
import { sum } from '../../core/crawl/slices.ts';
import { hasOpenWork, isIndexBehind, isReviewDue } from '../lifecycle/status.ts';
import type { Settings } from '../platform/env.ts';

type Times = Partial<Record<MaintenanceStep, number | null | false>>;

/** In the order in which they run. */
function timesOf(crawl: CrawlRecord, { auditMs }: Settings): Times {
  const { status, tally, sweeps, problems } = crawl;
  const promptAt = isIndexBehind(crawl) ? crawl.index.promptAt : null;
  if (status === 'deleted')
    return { purge: !crawl.isPurged && 0, dispatch: promptAt, drop: !!crawl.isPurged && promptAt === null && 0 };

  const isAtRest = status !== 'running' && !hasOpenWork(crawl);
  const isBusy = status === 'paused' ? leasedIn(tally) > 0 : !isAtRest;
  const deadline = crawl.ending === null && crawl.loadingUntil === null ? deadlineOf(crawl) : null;
  const times = [isBusy ? crawl.auditedAt + auditMs : null, promptAt, crawl.loadingUntil];
  // Once the time is up, only work that is left makes a round end by it.
  if (waitingIn(tally) + sum(tally.leased) > 0) times.push(deadline);
  const isCollecting = crawl.tidy !== null && !problems.garbage;
  return {
    expire: crawl.expiresAt,
    garbage: isAtRest && crawl.tidy !== null && crawl.expiresAt === undefined && 0,
    round: status === 'completed' && isAtRest && !isCollecting && crawl.nextRoundAt,
    bodies: crawl.bodyAudit.after !== null && 0,
    // Lookups need the new keys, so even a paused crawl gets them.
    scan: (rekeyingOf(crawl) ? leasedIn(tally) === 0 : status !== 'paused' && sweeps.length > 0) && 0,
    reprocess: status !== 'paused' && sweeps.length === 0 && tally.chores > 0 && 0,
    review: status !== 'paused' && isReviewDue(crawl) && 0,
    dispatch: Math.min(...times.filter((time) => time !== null)),
  };
}

function scheduleOf(crawl: CrawlRecord, settings: Settings): [MaintenanceStep, number][] {
  return (Object.entries(timesOf(crawl, settings)) as [MaintenanceStep, unknown][]).flatMap(([step, at]) =>
    typeof at === 'number' && Number.isFinite(at) ? [[step, Math.max(at, crawl.problems[step]?.retryAt ?? 0)]] : [],
  );
}

export const dueSteps = (crawl: CrawlRecord, settings: Settings, now: number): MaintenanceStep[] =>
  scheduleOf(crawl, settings).flatMap(([step, at]) => (at <= now ? step : []));

/** When the cron must next prompt the crawl, or null if it need not. */
export function wakeTimeOf(crawl: CrawlRecord, settings: Settings): number | null {
  const times = scheduleOf(crawl, settings).map(([, at]) => at);
  return times.length > 0 ? Math.ceil(Math.min(...times)) : null;
}

/** A step that failed may since have been done by other means. Garbage only waits for the round to end. */
export function forgetSolvedProblems(crawl: CrawlRecord, settings: Settings): void {
  const open = new Set(['index', crawl.tidy && 'garbage', ...scheduleOf(crawl, settings).map(([step]) => step)]);
  crawl.problems = Object.fromEntries(Object.entries(crawl.problems).filter(([step]) => open.has(step)));
}
