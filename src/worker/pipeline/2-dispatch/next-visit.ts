// Keeps each page's next visit, for crawls with an adaptive schedule.

import type { Result } from '../../../core/crawl/messages.ts';
import { adaptiveOf } from '../../../core/crawl/records.ts';
import type { Refusal } from '../../../core/crawl/states.ts';
import { SETTLED_REASONS } from '../../../core/crawl/states.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { DEFAULT_MIN_SECONDS, newPlan, planVisit } from '../../../core/freshness/adaptive.ts';
import { leavePlan } from '../../../core/freshness/budget.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';

/** The row with its next visit. `changed` is null if the visit showed nothing. */
export function withNextVisit({ crawl, now }: CrawlTransaction, row: UrlRecord, changed: boolean | null): UrlRecord {
  const isSettled = row.page.staysRefused || (row.reason !== null && SETTLED_REASONS.includes(row.reason));
  const settings = isSettled ? null : adaptiveOf(crawl);
  const { visits: before, hint, fetchedAt } = row.page;
  if (!settings) {
    if (before && crawl.plan) leavePlan(crawl.plan, before);
    return before ? { ...row, dueAt: null, page: { ...row.page, visits: undefined, hint: undefined } } : row;
  }
  crawl.plan ??= newPlan();
  const at = changed === null ? now : (fetchedAt ?? now);
  const visits = planVisit(crawl.plan, before, { at, changed: before ? changed : null }, settings);
  const verdict = hint === 'followed' ? (changed === false ? 'misled' : undefined) : hint;
  return { ...row, dueAt: Math.ceil(visits.dueAt), page: { ...row.page, visits, hint: verdict } };
}

/** Brings forward the pages that a sitemap says have changed since their last visit, unless it has said so falsely before. */
export async function followHints(tx: CrawlTransaction, results: Result[]): Promise<void> {
  const settings = adaptiveOf(tx.crawl);
  if (!settings) return;
  const hints = results.flatMap(({ updates = [] }) => updates.map(({ url, at }) => ({ id: tx.idOf(url), at })));
  await tx.load(hints.map(({ id }) => id));
  for (const { id, at } of hints) {
    const row = tx.get(id.key);
    const fetchedAt = row?.page.fetchedAt;
    if (!row || row.dueAt === null || fetchedAt === undefined || at <= fetchedAt || row.page.hint) continue;
    const dueAt = Math.ceil(Math.max(tx.now, fetchedAt + (settings.minSeconds ?? DEFAULT_MIN_SECONDS) * 1000));
    if (dueAt < row.dueAt) tx.put({ ...row, dueAt, page: { ...row.page, hint: 'followed' } });
  }
}

/** Closes a waiting row that will not be requested. */
export function skipWaiting(tx: CrawlTransaction, row: UrlRecord, { reason, detail }: Refusal): void {
  const state = reason === 'network-error' ? 'failed' : 'skipped';
  tx.put(withNextVisit(tx, { ...row, state, reason, round: tx.crawl.round, page: { ...row.page, detail } }, null));
  // The room that it leaves in its host's window is yet to be filled.
  tx.more = true;
}
