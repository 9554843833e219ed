// Writes one result to its row, and tells the change feed.

import type { Result, ResultBatch } from '../../../core/crawl/messages.ts';
import { isSitemap, type PageRecord, REPROCESS, type UrlRecord, urlOf } from '../../../core/crawl/records.ts';
import type { ChangeType } from '../../../core/crawl/states.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import { withNextVisit } from '../2-dispatch/next-visit.ts';
import { needsIndexing } from './indexing.ts';

/** Answers that say that the page is no longer here. Any other failure may pass, and so changes nothing. */
const GONE = new Set([301, 308, 404, 410]);

/** The URL first seen with each fingerprint, as D1 holds it. */
export type Originals = Map<string, string>;

function storedAfter({ stored, response }: PageRecord, result: Result, batch: ResultBatch): PageRecord['stored'] {
  const { content, span, at = 0 } = result;
  if (result.state === 'fetched') {
    const body = span && batch.pack ? { pack: batch.pack.key, ...span } : stored?.body;
    const kept = content ?? stored?.content;
    return kept && body && { content: kept, body, at: content ? at : (stored?.at ?? at) };
  }
  if (!stored || (result.response && GONE.has(result.response.status))) return undefined;
  return result.at === undefined ? stored : { ...stored, response: stored.response ?? response };
}

/** A 304 carries only the headers that changed. */
function responseAfter({ stored, response }: PageRecord, result: Result): PageRecord['response'] {
  if (result.response?.status !== 304 || !stored) return result.response;
  return { status: 304, headers: { ...(stored.response ?? response)?.headers, ...result.response.headers } };
}

function changeOf(before: string | undefined, after: string | undefined): ChangeType | null {
  if (before === after) return null;
  return before === undefined ? 'added' : after === undefined ? 'removed' : 'modified';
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
  if (result.at === undefined) tx.charge(row, -1);
  if (result.state === 'returned') {
    tx.put({ ...row, lease: null });
    return;
  }
  const url = urlOf(row);
  const stored = storedAfter(row.page, result, batch);
  const [before, after] = [row.page.stored?.content.fingerprint, stored?.content.fingerprint];
  const change = changeOf(before, after);
  if (change) tx.events.push([change, url]);

  const page: PageRecord = {
    ...row.page,
    detail: result.detail,
    // With its trail, an endless chain fails here again in the next round, and does not grow.
    trail: result.reason === 'redirect-loop' && row.page.trail ? { hops: row.page.trail.hops } : undefined,
    signals: result.signals,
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
  const isUnindexed = tx.crawl.options.search && needsIndexing(row.page.stored?.content, stored?.content);
  const chores = row.chores | (missedShortcut ? REPROCESS.relink : 0) | (isUnindexed ? REPROCESS.index : 0);
  const settled = { ...row, state: result.state, reason: result.reason ?? null, lease: null, chores, page };
  const isTelling = result.state === 'fetched' || result.state === 'redirected' || change !== null;
  tx.put(withNextVisit(tx, settled, isTelling ? change !== null || page.listing !== row.page.listing : null));
}
