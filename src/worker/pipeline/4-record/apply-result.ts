// Writes one result to its row, and tells the change feed.

import type { Content, Result, ResultBatch } from '../../../core/crawl/messages.ts';
import type { ChangeType, PageState } from '../../../core/crawl/states.ts';
import type { PageRecord, UrlRecord } from '../../../core/crawl/url-records.ts';
import { isSitemap, REPROCESS, urlOf } from '../../../core/crawl/url-records.ts';
import { fetchAgain } from '../../lifecycle/lost-bodies.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import { refuseQueued } from '../2-dispatch/dispatch.ts';
import { skipWaiting, withNextVisit } from '../2-dispatch/next-visit.ts';
import { noteRobots } from './refusals.ts';

/** Answers that say that the page is no longer here. Any other failure may pass, and so changes nothing. */
const GONE = new Set([301, 308, 404, 410]);

/** The URL first seen with each fingerprint, as D1 holds it. */
export type Originals = Map<string, string>;

function storedAfter({ stored, response }: PageRecord, result: Result, batch: ResultBatch): PageRecord['stored'] {
  const { content, span, at = 0 } = result;
  if (result.state === 'fetched') {
    const body = span && batch.pack ? { pack: batch.pack.key, ...span } : stored?.body;
    const kept = content ?? stored?.content;
    return kept && { content: kept, body, at: content ? at : (stored?.at ?? at) };
  }
  if (!stored || (result.response && GONE.has(result.response.status))) return undefined;
  return result.at === undefined ? stored : { ...stored, response: stored.response ?? response };
}

/** A 304 carries only the headers that changed. */
function responseAfter({ stored, response }: PageRecord, result: Result): PageRecord['response'] {
  if (result.response?.status !== 304 || !stored) return result.response;
  return { status: 304, headers: { ...(stored.response ?? response)?.headers, ...result.response.headers } };
}

/** The same bytes are no change, whatever a newer reader makes of them. */
function changeOf(before: Content | undefined, after: Content | undefined): ChangeType | null {
  if (!before || !after) return before ? 'removed' : after ? 'added' : null;
  const isSameBody = before.hash === after.hash && before.typeHeader === after.typeHeader;
  return isSameBody || before.fingerprint === after.fingerprint ? null : 'modified';
}

const indexedFormOf = (content: Content | undefined): string =>
  content && !content.noindex ? `${content.fingerprint} ${content.title}` : '';

/** A body may have been lost before the index had read it. */
const needsIndexing = (before: PageRecord['stored'], after: PageRecord['stored']): boolean =>
  indexedFormOf(before?.content) !== indexedFormOf(after?.content) || (before !== undefined && !before.body);

/** Its host has given the URL back, or refused it by options that have been edited since. */
function isReturned({ crawl }: CrawlTransaction, { state, at, epoch = crawl.epoch }: Result): boolean {
  return state === 'returned' || (state === 'skipped' && at === undefined && epoch !== crawl.epoch);
}

function takeBack(tx: CrawlTransaction, leased: UrlRecord, wasRequested: boolean): void {
  const row = { ...leased, lease: null };
  const refusal = wasRequested && refuseQueued(tx, row);
  if (refusal) skipWaiting(tx, { ...row, page: { ...row.page, holdsBudgetOf: tx.crawl.round } }, refusal);
  else {
    tx.charge(row, -1);
    tx.put(row);
  }
}

function originalOf(
  tx: CrawlTransaction,
  originals: Originals,
  url: string,
  before?: string,
  after?: string,
): string | undefined {
  const holderOf = (print: string): string | null | undefined =>
    tx.originals.has(print) ? tx.originals.get(print) : originals.get(print);
  if (before !== undefined && before !== after && holderOf(before) === url) tx.originals.set(before, null);
  if (after === undefined) return undefined;
  const holder = holderOf(after);
  if (!holder) tx.originals.set(after, url);
  return holder && holder !== url ? holder : undefined;
}

export function applyResult(
  tx: CrawlTransaction,
  row: UrlRecord,
  result: Result,
  batch: ResultBatch,
  originals: Originals,
): void {
  if (isReturned(tx, result)) {
    takeBack(tx, row, result.at !== undefined);
    return;
  }
  if (result.at === undefined) tx.charge(row, -1);
  const url = urlOf(row);
  const stored = storedAfter(row.page, result, batch);
  const [before, after] = [row.page.stored?.content.fingerprint, stored?.content.fingerprint];
  const change = changeOf(row.page.stored?.content, stored?.content);
  if (change) tx.events.push([change, url]);

  const page: PageRecord = {
    ...row.page,
    detail: result.detail,
    // With its trail, an endless chain fails here again in the next round, and does not grow.
    trail: result.reason === 'redirect-loop' && row.page.trail ? { hops: row.page.trail.hops } : undefined,
    signals: result.signals,
    staysRefused: noteRobots(tx, row, result),
    listing: result.listing ?? row.page.listing,
    stored,
    barren: result.content ? result.barren : row.page.barren,
    duplicateOf: originalOf(tx, originals, url, before, after),
    ...(result.at !== undefined && {
      fetchedAt: result.at,
      response: responseAfter(row.page, result),
      redirectTo: result.redirectTo,
    }),
  };
  // The host left out links that it had reported at the depth that it knew.
  const missedShortcut = result.depth > row.depth && tx.crawl.options.maxDepth !== null && !isSitemap(row);
  if (needsIndexing(row.page.stored, stored)) tx.index(row);
  const chores = row.chores | (missedShortcut ? REPROCESS.relink : 0);
  const { round } = tx.crawl;
  const settled = {
    ...row,
    state: result.state as PageState,
    reason: result.reason ?? null,
    lease: null,
    chores,
    round,
    page,
  };
  const isTelling = result.state === 'fetched' || result.state === 'redirected' || change !== null;
  tx.put(withNextVisit(tx, settled, isTelling ? change !== null || page.listing !== row.page.listing : null));
  // The pack was found lost while this conditional request was under way.
  if (result.state === 'fetched' && stored && !stored.body) fetchAgain(tx, tx.get(row.key) as UrlRecord);
}
