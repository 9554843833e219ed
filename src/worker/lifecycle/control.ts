// What a user can do to a crawl. Each action raises the epoch, so that hosts hand back what they hold.

import { RequestError } from '../../core/crawl/errors.ts';
import type { Options } from '../../core/crawl/options.ts';
import { newOutbox } from '../../core/crawl/outbox.ts';
import { adaptiveOf, type CrawlRecord } from '../../core/crawl/records.ts';
import type { CrawlStatus, Reason } from '../../core/crawl/states.ts';
import type { Context } from '../store/context.ts';
import { transactForUser } from './commit.ts';
import { dispatchOrFinish } from './dispatch-or-finish.ts';
import { scheduleRound } from './rounds.ts';
import { scan } from './scan.ts';
import { askForGarbageCollection, limitReached, reopen, run, startRound, stopClock } from './status.ts';

/** The refusals that an edit of each option may undo. */
const REOPENS: Partial<Record<keyof Options, Reason[]>> = {
  maxPages: ['page-limit'],
  maxSeconds: ['time-limit'],
  maxDepth: ['depth-limit'],
  maxCrawlDelayMs: ['crawl-delay-too-long'],
  include: ['excluded', 'trap'],
  exclude: ['excluded'],
  traps: ['trap'],
  preset: ['trap'],
};

export function requireStatus(crawl: CrawlRecord, action: string, allowed: CrawlStatus[]): void {
  if (!allowed.includes(crawl.status as CrawlStatus))
    throw new RequestError('conflict', `A ${crawl.status} crawl cannot ${action}.`);
}

/** A crawl with a schedule is not over between its rounds. */
const betweenRounds = (crawl: CrawlRecord): CrawlStatus[] => (crawl.options.recrawl ? ['completed'] : []);

function pause(crawl: CrawlRecord, now: number): void {
  requireStatus(crawl, 'be paused', ['running', ...betweenRounds(crawl)]);
  stopClock(crawl, now);
  crawl.status = 'paused';
  crawl.epoch++;
}

function resume(crawl: CrawlRecord, now: number): void {
  requireStatus(crawl, 'be resumed', ['paused']);
  if (crawl.finishedAt === null) run(crawl, now);
  else crawl.status = 'completed';
}

function cancel(crawl: CrawlRecord, now: number): void {
  requireStatus(crawl, 'be cancelled', ['running', 'paused', ...betweenRounds(crawl)]);
  stopClock(crawl, now);
  Object.assign(crawl, {
    status: 'cancelled',
    stopReason: 'cancelled',
    ending: 'cancelled',
    sweeps: [],
    nextRoundAt: null,
  });
  crawl.finishedAt = now;
  crawl.epoch++;
  askForGarbageCollection(crawl);
}

function recrawl(crawl: CrawlRecord, now: number): void {
  requireStatus(crawl, 'start another round', ['completed']);
  startRound(crawl, now, { type: 'round', after: null });
}

const ACTIONS = { pause, resume, cancel, recrawl };
export type Action = keyof typeof ACTIONS;

function change(context: Context, id: string, apply: (crawl: CrawlRecord, now: number) => void): Promise<CrawlRecord> {
  return transactForUser(context, id, async (tx) => {
    apply(tx.crawl, tx.now);
    if (tx.crawl.status === 'running') await scan(tx);
    await dispatchOrFinish(tx);
    if (tx.crawl.status === 'completed') await scheduleRound(tx);
  });
}

export const act = (context: Context, id: string, action: Action): Promise<CrawlRecord> =>
  change(context, id, ACTIONS[action]);

export function editCrawl(context: Context, id: string, patch: Partial<Options>): Promise<CrawlRecord> {
  return change(context, id, (crawl, now) => {
    requireStatus(crawl, 'be edited', ['running', 'paused', 'completed']);
    const before = crawl.options;
    const options = { ...before, ...patch };
    const changed = (Object.keys(patch) as (keyof Options)[]).filter(
      (name) => JSON.stringify(options[name]) !== JSON.stringify(before[name]),
    );
    if (changed.length === 0) return;
    crawl.options = options;
    crawl.trusted = options.include.filter(
      (pattern) => crawl.trusted.includes(pattern) || !before.include.includes(pattern),
    );
    crawl.epoch++;
    crawl.hasUnplannedPages ||= changed.includes('recrawl') && adaptiveOf(crawl) !== null;
    if (changed.includes('webhook')) {
      // A mended webhook gets what its predecessor missed, and at once.
      const outbox = crawl.outbox ?? newOutbox(crawl.tally.lastChange);
      crawl.outbox = options.webhook && { ...outbox, failures: 0, notBefore: 0, promptAt: 0 };
    }

    if (changed.includes('search') && options.search) {
      crawl.sweeps.push({ type: 'index', after: null });
      reopen(crawl, now);
    }

    const reasons = changed.flatMap((name) => REOPENS[name] ?? []);
    // Links that the old patterns or a preset ruled out have no row, so they are read again from the stored pages.
    const mayWiden =
      before.exclude.some((pattern) => !options.exclude.includes(pattern)) ||
      (before.include.length > 0 && changed.includes('include')) ||
      (crawl.apps.length > 0 && reasons.includes('trap'));
    // With no depth limit, a shorter path is not passed on to a fetched page's links. A first limit must catch up.
    const needsDepths =
      before.maxDepth === null && changed.includes('maxDepth') && (crawl.finishedAt === null || !!limitReached(crawl));
    const relink = mayWiden || needsDepths || (changed.includes('maxPages') && crawl.tally.droppedLinks > 0);
    const isLimitMoved = crawl.ending !== null && reasons.includes(crawl.ending);
    if (!relink && !isLimitMoved && !reasons.some((reason) => crawl.tally.reasons[reason])) return;
    // What was left out by a limit is judged again too, so that the crawl still says why it stopped.
    crawl.sweeps.push({ type: 'reopen', after: null, reasons: [...reasons, 'page-limit', 'time-limit'], relink });
    reopen(crawl, now);
  });
}

export async function deleteCrawl(context: Context, id: string): Promise<void> {
  await transactForUser(context, id, (tx) => {
    tx.crawl.status = 'deleted';
    tx.crawl.epoch++;
    tx.more = true;
  });
}
