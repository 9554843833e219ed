// What a result does to a page's stored content. Pure.

import { GONE, isStub } from '../../../core/crawl/indexable.ts';
import type { Content, Result, ResultBatch } from '../../../core/crawl/messages.ts';
import { identityOf } from '../../../core/crawl/readable.ts';
import type { ChangeType } from '../../../core/crawl/states.ts';
import type { PageRecord, UrlRecord } from '../../../core/crawl/url-records.ts';

export interface Verdict {
  /** The result as it is to be recorded. */
  result: Result;
  stored: PageRecord['stored'];
  change: ChangeType | null;
}

/** The same bytes are no change, even if the stored ones were lost. A host of version 1 has compared only fingerprints. */
function isModifiedBy(before: Content, after: Content, { isModified }: Result): boolean {
  const isSameType = before.typeHeader === after.typeHeader || after.readerVersion !== undefined;
  if (identityOf(before) === identityOf(after) && isSameType) return false;
  return isModified ?? before.fingerprint !== after.fingerprint;
}

function asRemoval(result: Result, { forwardsTo }: Content): Result {
  const bare = { ...result, content: undefined };
  return forwardsTo
    ? {
        ...bare,
        state: 'redirected',
        redirectTo: forwardsTo,
        detail: `It sends its readers on to ${forwardsTo} at once.`,
      }
    : { ...bare, state: 'failed', reason: 'soft-404', detail: 'The server answered with its own "not found" page.' };
}

/** A document that has come again with the same bytes is not read again. */
function withReadingKept(before: Content | undefined, after: Content, { span }: Result): Content {
  if (span || before?.readerVersion === undefined || before.hash !== after.hash) return after;
  return { ...before, typeHeader: after.typeHeader, noindex: after.noindex, nofollow: after.nofollow };
}

function withContent(page: PageRecord, result: Result, content: Content, batch: Pick<ResultBatch, 'pack'>): Verdict {
  const { stored: before, response, fetchedAt } = page;
  const isModified = before !== undefined && isModifiedBy(before.content, content, result);
  // A URL that was never anything but a stub has nothing to lose, and is stored like any page.
  const nowForwards =
    content.forwardsTo !== undefined &&
    identityOf(content) !== (before && identityOf(before.content)) &&
    !before?.content.isBlank;
  const hasTurned = before ? (isModified || nowForwards) && !isStub(before.content) : fetchedAt !== undefined;
  if (isStub(content) && hasTurned)
    return { result: asRemoval(result, content), stored: undefined, change: before ? 'removed' : null };
  if (before && isModified && content.isBlank && !before.content.isBlank && !isStub(content)) {
    const why = content.remark ? ` ${content.remark}` : '';
    const detail = `The server answered with a blank page, so the last content is kept.${why}`;
    const kept = { ...before.content, unrendered: content.unrendered };
    const stored = { ...before, content: kept, response: before.response ?? response };
    return { result: { ...result, content: undefined, detail }, stored, change: null };
  }
  const body = result.span && batch.pack ? { pack: batch.pack.key, ...result.span } : before?.body;
  const change = before ? (isModified ? 'modified' : null) : 'added';
  const since = change || !before ? undefined : (before.since ?? before.at);
  return { result, stored: { content, body, at: result.at ?? 0, since }, change };
}

export function judgeResult(page: PageRecord, result: Result, batch: Pick<ResultBatch, 'pack'>): Verdict {
  const { stored, response } = page;
  if (result.content) return withContent(page, result, withReadingKept(stored?.content, result.content, result), batch);
  if (!stored || result.at === undefined) return { result, stored, change: null };
  if (result.state === 'fetched') {
    const { unrendered } = result;
    const content = unrendered
      ? { ...stored.content, unrendered, keptVisits: (stored.content.keptVisits ?? 0) + 1 }
      : stored.content;
    return { result, stored: { ...stored, content, response: undefined }, change: null };
  }
  if (result.response && GONE.has(result.response.status)) return { result, stored: undefined, change: 'removed' };
  return { result, stored: { ...stored, response: stored.response ?? response }, change: null };
}

/** It has stored content, and its last answer was a refusal, a passing redirect or a blank page. */
export function hasBadAnswer({ state, page: { stored, response } }: UrlRecord): boolean {
  if (!stored?.response || !response) return false;
  return state === 'redirected' || state === 'fetched' || response.status === 401 || response.status === 403;
}
