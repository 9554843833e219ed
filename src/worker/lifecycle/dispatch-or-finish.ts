import { addCompletion } from '../../core/crawl/outbox.ts';
import {
  adaptiveOf,
  type CrawlRecord,
  deadlineOf,
  isWaiting,
  maxPagesOf,
  sum,
  type UrlRecord,
  waitingIn,
} from '../../core/crawl/records.ts';
import type { Refusal } from '../../core/crawl/states.ts';
import { dispatch } from '../pipeline/2-dispatch/dispatch.ts';
import { log } from '../platform/log.ts';
import { readWaiting } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { scheduleRound } from './rounds.ts';
import { complete, hasOpenWork } from './status.ts';

const ROWS_A_COMMIT = 2000;

function refusalOf(crawl: CrawlRecord, reason: NonNullable<CrawlRecord['ending']>): Refusal {
  const details = {
    'page-limit': `The round had used its maxPages of ${maxPagesOf(crawl)}.`,
    'time-limit': `The round had used its maxSeconds of ${crawl.options.maxSeconds}.`,
    cancelled: 'The crawl was cancelled first.',
  };
  return { reason, detail: details[reason] };
}

/** A page that an earlier round fetched stays fetched when this one does not get to it. */
function leaveOut(tx: CrawlTransaction, waiting: UrlRecord, refusal: Refusal): void {
  // It is still due, and so among the first in the next round.
  const { visits } = waiting.page;
  const row = visits && adaptiveOf(tx.crawl) ? { ...waiting, dueAt: Math.ceil(visits.dueAt) } : waiting;
  const { stored } = row.page;
  const { round } = tx.crawl;
  if (!stored || stored.response)
    tx.put({ ...row, state: 'skipped', reason: refusal.reason, page: { ...row.page, detail: refusal.detail } });
  else
    tx.put({
      ...row,
      state: 'fetched',
      page: { ...row.page, missedRound: round, detail: `Not revisited in round ${round}. ${refusal.detail}` },
    });
}

async function leaveOutWaiting(tx: CrawlTransaction, refusal: Refusal): Promise<void> {
  const { context, crawl } = tx;
  for (const row of tx.changedRows().filter(isWaiting)) leaveOut(tx, row, refusal);
  if (waitingIn(crawl.tally) === 0) return;
  const rows = await tx.adopt(await readWaiting(context.db, crawl.id, ROWS_A_COMMIT));
  for (const row of rows.filter(isWaiting)) leaveOut(tx, row, refusal);
  tx.more ||= waitingIn(crawl.tally) > 0;
}

/** The end of every transaction: hand out work, stop at a limit, and complete the round when nothing is open. */
export async function dispatchOrFinish(tx: CrawlTransaction): Promise<void> {
  const { crawl, now } = tx;
  const { tally } = crawl;
  if (crawl.loadingUntil !== null && now >= crawl.loadingUntil) crawl.loadingUntil = null;

  if (crawl.status === 'running' && crawl.ending === null) {
    const deadline = deadlineOf(crawl);
    // Priorities hold over a whole list or round only if all of it is queued before any is dispatched.
    const isQueueing =
      crawl.loadingUntil !== null || crawl.sweeps.some(({ type }) => type === 'round' || type === 'due');
    if (deadline !== null && now >= deadline && waitingIn(tally) + sum(tally.leased) > 0) {
      crawl.ending = 'time-limit';
      // What is left out stays due, so this sweep would meet it again and again.
      crawl.sweeps = crawl.sweeps.filter(({ type }) => type !== 'due');
      crawl.epoch++;
    } else if (!isQueueing) {
      await dispatch(tx);
      // A leased URL may yet be refused, and refund its budget.
      if (tally.spent >= maxPagesOf(crawl) && sum(tally.leased) === 0 && sum(tally.waiting) > 0)
        crawl.ending = 'page-limit';
    }
  }
  if (crawl.ending !== null) await leaveOutWaiting(tx, refusalOf(crawl, crawl.ending));
  tx.more ||= crawl.status !== 'paused' && (crawl.sweeps.length > 0 || tally.chores > 0);

  if (crawl.status === 'running' && !hasOpenWork(crawl)) {
    complete(crawl, now);
    await scheduleRound(tx);
    // Garbage is collected at once.
    tx.more = true;
    const { round, stopReason, version } = crawl;
    const afterChange = tally.lastChange + tx.events.length;
    if (crawl.outbox)
      addCompletion(crawl.outbox, {
        number: version,
        at: now,
        afterChange,
        round,
        stopReason,
        counts: { ...tally.counts },
      });
    log('info', 'round-completed', { crawl: crawl.id, count: tally.spent, detail: crawl.stopReason ?? undefined });
  }
}
