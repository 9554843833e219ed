// Records as the API shows them.

import { appsOf, type CrawlRecord, maxPagesOf, type UrlRecord, urlOf } from '../../core/crawl/records.ts';
import type { Crawl, Page } from '../../core/crawl/resources.ts';
import { type CrawlStatus, levelOf, PRIORITIES, type Refusal } from '../../core/crawl/states.ts';
import { estimateDollars } from '../../core/crawl/usage.ts';
import { changesPerDay } from '../../core/freshness/adaptive.ts';
import { notesOn } from '../../core/traps/apps.ts';
import { unfetchedLimitOf } from '../pipeline/1-admit/admit.ts';

const HIDDEN = '[hidden]';
const LATE_SEEDS_NOTE =
  'Later seeds widened the scope. Links into the new part from pages read before then are followed only when those pages are downloaded again.';
const STALLED_AFTER_MS = 600_000;

export const timeOf = (ms: number | null | undefined): string | null =>
  typeof ms === 'number' ? new Date(ms).toISOString() : null;

function droppedNoteOf(crawl: CrawlRecord): string | null {
  const { droppedLinks } = crawl.tally;
  if (droppedLinks === 0) return null;
  const limit = unfetchedLimitOf(maxPagesOf(crawl));
  return `${droppedLinks} links were not kept: a crawl keeps at most ${limit} unfetched URLs, and one URL shape half of that. Raising maxPages finds them again.`;
}

/** What may have kept the crawl from finding a URL. */
export const blindSpotsOf = (crawl: CrawlRecord): string[] =>
  [droppedNoteOf(crawl) ?? [], crawl.hasLateSeeds ? LATE_SEEDS_NOTE : [], appsOf(crawl).flatMap(notesOn)].flat();

/** Worked out on reading, since what has stopped may be the cron or the queues. */
function stalledSinceOf({ status, progressAt, options }: CrawlRecord): string | null {
  const longestWaitMs = STALLED_AFTER_MS + Math.max(options.delayMs ?? 0, options.timeoutMs);
  return status === 'running' && Date.now() - progressAt > longestWaitMs ? timeOf(progressAt) : null;
}

function notesOf(crawl: CrawlRecord): string[] {
  const { concurrency, delayMs } = crawl.options;
  const idleLanes =
    concurrency > 1 && delayMs !== 0 ? 'concurrency counts only where the delay is 0: set delayMs to 0.' : null;
  const failing = crawl.outbox?.failures ? `The webhook is failing. ${crawl.outbox.lastFailure?.message}` : null;
  const stalledSince = stalledSinceOf(crawl);
  const stalled =
    stalledSince &&
    `Nothing has been recorded since ${stalledSince}. Its hosts may be blocked; if not, look at its dead letters and /healthz.`;
  const { unindexed } = crawl.tally;
  const full = unindexed > 0 ? `${unindexed} pages are missing from search, because its database is full.` : null;
  const isEmpty = crawl.status === 'completed' && crawl.tally.counts.fetched === 0;
  const empty = isEmpty ? 'No page could be fetched. The failed and skipped URLs say why.' : null;
  return [stalled, empty, idleLanes, failing, full, ...blindSpotsOf(crawl)].filter((note) => note !== null);
}

function webhookStatusOf({ outbox, tally, expiredChanges }: CrawlRecord): Crawl['webhookStatus'] {
  if (!outbox) return null;
  const { sent, completions, failures, notBefore, lastDeliveredAt, lastFailure } = outbox;
  return {
    pending: tally.lastChange - Math.max(sent, expiredChanges) + completions.length,
    lastDeliveredAt: timeOf(lastDeliveredAt),
    lastFailure: lastFailure ? { ...lastFailure, at: new Date(lastFailure.at).toISOString() } : null,
    nextAttemptAt: failures > 0 ? timeOf(notBefore) : null,
  };
}

export function presentCrawl(crawl: CrawlRecord): Crawl {
  const { id, stopReason, round, tally, options, usage } = crawl;
  return {
    id,
    status: crawl.status as CrawlStatus,
    stopReason,
    round,
    counts: tally.counts,
    reasons: tally.reasons,
    options: {
      seeds: crawl.seeds,
      ...options,
      maxPages: maxPagesOf(crawl),
      headers: options.headers && Object.fromEntries(Object.keys(options.headers).map((name) => [name, HIDDEN])),
      webhook: options.webhook && { url: options.webhook.url },
    },
    seedCount: crawl.seedCount,
    joinedScope: crawl.joinedScope,
    presets: appsOf(crawl).map(({ preset, base }) => ({ name: preset, base })),
    notes: notesOf(crawl),
    usage: {
      ...usage,
      objectSeconds: Number(usage.objectSeconds.toFixed(3)),
      estimatedDollars: Number(estimateDollars(usage).toFixed(8)),
    },
    webhookStatus: webhookStatusOf(crawl),
    stalledSince: stalledSinceOf(crawl),
    createdAt: new Date(crawl.createdAt).toISOString(),
    finishedAt: timeOf(crawl.finishedAt),
    nextRoundAt: timeOf(crawl.nextRoundAt),
  };
}

export function presentPage(row: UrlRecord): Page {
  const { page } = row;
  const content = page.stored?.content;
  const waiting =
    row.lease === null ? 'It is waiting for budget, or for room at its host.' : 'Its host has it in hand.';
  return {
    url: urlOf(row),
    state: row.state,
    reason: row.reason,
    detail: page.detail ?? (row.state === 'queued' ? waiting : null),
    httpStatus: page.response?.status ?? null,
    contentType: content?.type ?? null,
    headers: page.response?.headers ?? null,
    title: content?.title ?? null,
    description: content?.description ?? null,
    language: content?.language ?? null,
    canonical: content?.canonical ?? null,
    depth: row.depth,
    priority: PRIORITIES[levelOf(row.tier)] ?? null,
    shape: row.shape,
    referrer: page.referrer ?? null,
    redirectTo: page.redirectTo ?? null,
    contentHash: content?.hash ?? null,
    bytes: content?.bytes ?? null,
    truncated: content?.truncated ?? false,
    linksTruncated: content?.linksTruncated ?? false,
    noindex: content?.noindex ?? false,
    contentSignals: page.signals ?? null,
    duplicateOf: page.duplicateOf ?? null,
    fetchedAt: timeOf(page.fetchedAt),
    changesPerDay: page.visits ? changesPerDay(page.visits) : null,
    nextVisitAt: timeOf(row.dueAt),
  };
}

/** A URL that has no row. */
export function presentUnlisted(url: string, { reason, detail }: Refusal): Page {
  const state = reason === 'not-discovered' ? 'unknown' : 'skipped';
  const blank = presentPage({
    site: '',
    key: url,
    state: 'skipped',
    reason,
    tier: 0,
    shape: '',
    depth: 0,
    seq: 0,
    lease: null,
    chores: 0,
    dueAt: null,
    page: { detail },
  });
  return { ...blank, state, depth: null, priority: null, shape: null };
}
