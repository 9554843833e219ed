import {
  adaptiveOf,
  type CrawlRecord,
  deadlineOf,
  maxPagesOf,
  rekeyingOf,
  waitingIn,
} from '../../core/crawl/records.ts';
import { sum } from '../../core/crawl/slices.ts';
import type { Refusal } from '../../core/crawl/states.ts';
import { LEVELS, TIERS } from '../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { isWaiting } from '../../core/crawl/url-records.ts';
import { dispatch } from '../pipeline/2-dispatch/dispatch.ts';
import { readWaiting } from '../store/urls.ts';
import { addCompletion } from '../store/webhooks.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { isRevisitScan, needsMoreRevisits, planRevisits } from './plan.ts';
import { scheduleRound } from './rounds.ts';
import { noteShortfall } from './shortfall.ts';
import { complete, hasOpenWork } from './status.ts';

const ROWS_A_COMMIT = 2000;

type Ending = NonNullable<CrawlRecord['ending']>;

function limitRefusal(crawl: CrawlRecord, reason: Ending): Refusal {
  const details = {
    'page-limit': `The round had used its maxPages of ${maxPagesOf(crawl)}.`,
    'time-limit': `The round had used its maxSeconds of ${crawl.options.maxSeconds}.`,
    cancelled: 'The crawl was cancelled first.',
  };
  return { reason, detail: details[reason] };
}

export const notRevisited = (crawl: CrawlRecord, reason: Ending): string =>
  `Not revisited in round ${crawl.round}. ${limitRefusal(crawl, reason).detail}`;

/** A page that an earlier round fetched stays fetched when this one does not get to it. */
function leaveOut(tx: CrawlTransaction, waiting: UrlRecord, refusal: Refusal): void {
  // It is still due, and so among the first in the next round.
  const dueAt = waiting.page.visits?.dueAt ?? waiting.page.fetchedAt;
  const row = dueAt !== undefined && adaptiveOf(tx.crawl) ? { ...waiting, dueAt: Math.ceil(dueAt) } : waiting;
  const { stored } = row.page;
  const { round } = tx.crawl;
  if (!stored?.body || stored.response)
    tx.put({ ...row, state: 'skipped', reason: refusal.reason, page: { ...row.page, detail: refusal.detail } });
  else
    tx.put({
      ...row,
      state: 'fetched',
      page: { ...row.page, missedRound: round, detail: notRevisited(tx.crawl, refusal.reason as Ending) },
    });
}

async function leaveOutWaiting(tx: CrawlTransaction, refusal: Refusal): Promise<void> {
  const { crawl } = tx;
  for (const row of tx.changedRows().filter(isWaiting)) leaveOut(tx, row, refusal);
  if (waitingIn(crawl.tally) === 0) return;
  const rows = await tx.adopt(await readWaiting(tx.db, crawl.id, tx.sized(ROWS_A_COMMIT)));
  for (const row of rows.filter(isWaiting)) leaveOut(tx, row, refusal);
  tx.more ||= waitingIn(crawl.tally) > 0;
}

async function dispatchOrStop(tx: CrawlTransaction): Promise<void> {
  const { crawl, now } = tx;
  const { tally, revisits } = crawl;
  const deadline = deadlineOf(crawl);
  const queueing = crawl.sweeps.find(isRevisitScan)?.type;
  const hasWork = queueing !== undefined || revisits.hasUnvisited || waitingIn(tally) + sum(tally.leased) > 0;
  if (deadline !== null && now >= deadline && hasWork) {
    crawl.ending = 'time-limit';
    revisits.hasUnvisited ||= queueing === 'count' || queueing === 'round';
    crawl.sweeps = crawl.sweeps.filter((scan) => !isRevisitScan(scan));
    crawl.epoch++;
    return;
  }
  if (rekeyingOf(crawl)) return;
  // Priorities hold over a whole list only if all of it is queued before any is dispatched.
  if (crawl.loadingUntil !== null || queueing === 'due' || queueing === 'count') return;
  // What a round's scan queues all has budget, but new URLs must not take that of the known ones still to come.
  await dispatch(tx, queueing ? LEVELS : TIERS);
  if (queueing) return;
  if (needsMoreRevisits(crawl)) planRevisits(crawl);
  // A leased URL may yet be refused, and refund its budget.
  const isUsedUp = tally.spent >= maxPagesOf(crawl) && sum(tally.leased) === 0;
  if (isUsedUp && (sum(tally.waiting) > 0 || revisits.hasUnvisited)) crawl.ending = 'page-limit';
}

async function finishRound(tx: CrawlTransaction): Promise<void> {
  const { crawl, now } = tx;
  complete(crawl, now);
  await noteShortfall(tx);
  await scheduleRound(tx);
  if (!crawl.options.webhook) return;
  const { id, round, stopReason, version, tally } = crawl;
  const afterChange = tally.lastChange + tx.events.length;
  tx.statements.push(
    addCompletion(id, { number: version, at: now, afterChange, round, stopReason, counts: tally.counts }),
  );
  tx.wakesWebhook = true;
}

/** The end of every transaction: hand out work, stop at a limit, and complete the round when nothing is open. */
export async function dispatchOrFinish(tx: CrawlTransaction): Promise<void> {
  const { crawl, now } = tx;
  if (crawl.status === 'deleted') return;
  if (crawl.loadingUntil !== null && now >= crawl.loadingUntil) crawl.loadingUntil = null;
  if (crawl.status === 'running' && crawl.ending === null) await dispatchOrStop(tx);
  if (crawl.ending !== null) await leaveOutWaiting(tx, limitRefusal(crawl, crawl.ending));
  if (crawl.status === 'running' && !hasOpenWork(crawl) && !tx.hasPagesToIndex) await finishRound(tx);
}
