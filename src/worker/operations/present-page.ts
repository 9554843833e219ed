// A URL's record as the API shows it.

import { isIndexable, noTextOf } from '../../core/crawl/indexable.ts';
import { isRendered } from '../../core/crawl/readable.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Page } from '../../core/crawl/resources.ts';
import type { Refusal } from '../../core/crawl/states.ts';
import { PRIORITIES } from '../../core/crawl/states.ts';
import { levelOf } from '../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { UNREACHED, urlOf, versionOf } from '../../core/crawl/url-records.ts';
import { changesPerDay } from '../../core/freshness/adaptive.ts';
import { notRevisited } from '../lifecycle/dispatch-or-finish.ts';
import { timeOf } from './times.ts';

function detailOf({ state, lease, round, page }: UrlRecord, crawl: CrawlRecord | undefined): string | null {
  if (state === 'queued')
    return (
      page.detail ??
      (lease === null ? 'It is waiting for budget, or for room at its host.' : 'Its host has it in hand.')
    );
  // A round writes nothing to the rows that it does not get to.
  const isLeftOut = crawl?.ending && crawl.revisits.hasUnvisited && state === 'fetched' && (round ?? 0) < crawl.round;
  return crawl?.ending && isLeftOut ? notRevisited(crawl, crawl.ending) : (page.detail ?? null);
}

export function presentPage(row: UrlRecord, crawl?: CrawlRecord): Page {
  const { page } = row;
  const content = page.stored?.content;
  return {
    url: urlOf(row),
    state: row.state,
    reason: row.reason,
    detail: detailOf(row, crawl),
    httpStatus: page.response?.status ?? null,
    contentType: content?.type ?? null,
    headers: page.response?.headers ?? null,
    title: content?.title ?? null,
    description: content?.description ?? null,
    language: content?.language ?? null,
    canonical: content?.canonical ?? null,
    depth: row.depth < UNREACHED ? row.depth : null,
    priority: PRIORITIES[levelOf(row.tier)] ?? null,
    shape: row.shape,
    referrer: page.referrer ?? null,
    redirectTo: page.redirectTo ?? null,
    contentHash: content?.hash ?? null,
    bytes: content?.bytes ?? null,
    truncated: content?.truncated ?? false,
    linksTruncated: content?.linksTruncated ?? false,
    noindex: content?.noindex ?? false,
    rendered: isRendered(content ?? {}),
    noText: content ? noTextOf(content) : null,
    role: page.role ?? null,
    contentSignals: page.signals ?? null,
    duplicateOf: page.duplicateOf ?? null,
    indexable: isIndexable(page),
    version: versionOf(page),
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
    round: null,
    page: { detail },
  });
  return { ...blank, state, depth: null, priority: null, shape: null };
}
