// Writes one result to its row, and tells the change feed.

import { asErased } from '../../../core/crawl/erased.ts';
import { STRIKES } from '../../../core/crawl/indexable.ts';
import type { Content, Result, ResultBatch } from '../../../core/crawl/messages.ts';
import { roleOf } from '../../../core/crawl/roles.ts';
import type { PageState } from '../../../core/crawl/states.ts';
import type { PageRecord, UrlRecord } from '../../../core/crawl/url-records.ts';
import { isSitemap, REPROCESS, withReview } from '../../../core/crawl/url-records.ts';
import { askForBodyAudit, fetchAgain } from '../../lifecycle/lost-bodies.ts';
import { reopenOn } from '../../lifecycle/plan.ts';
import type { Originals } from '../../transaction/likely-copies.ts';
import { noteFingerprint } from '../../transaction/likely-copies.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import { refuseByOptions, refuseQueued } from '../2-dispatch/dispatch.ts';
import { skipWaiting, withNextVisit } from '../2-dispatch/next-visit.ts';
import { noteRobots } from './refusals.ts';
import { hasBadAnswer, judgeResult } from './stored-content.ts';
import { noteChange } from './versions.ts';
import { hold, leaveAlone } from './walls.ts';

/** A 304 carries only the headers that changed. */
function responseAfter({ stored, response }: PageRecord, result: Result): PageRecord['response'] {
  if (result.response?.status !== 304 || !stored) return result.response;
  return { status: 304, headers: { ...(stored.response ?? response)?.headers, ...result.response.headers } };
}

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

/** A good answer clears its strikes, and a failure of another kind breaks a run that is not yet complete. */
function withAnswerNoted(row: UrlRecord): UrlRecord {
  const { page } = row;
  if (hasBadAnswer(row)) return { ...row, page: withReview(page, 'answer') };
  const isStillOut = page.stored?.response !== undefined && (page.strikes?.count ?? 0) >= STRIKES;
  return page.strikes && !isStillOut ? { ...row, page: { ...page, strikes: undefined } } : row;
}

/** Its host left it unrendered under options that have been edited since. */
function isRenderedByNow({ crawl }: CrawlTransaction, { epoch }: Result, content: Content | undefined): boolean {
  const { options, tally, status } = crawl;
  if (epoch === crawl.epoch || options.render === 'never' || status === 'cancelled') return false;
  const cause = content?.unrendered;
  return cause === 'never' || (cause === 'cap' && (tally.browserSeconds ?? 0) < options.maxBrowserSeconds);
}

export function applyResult(
  tx: CrawlTransaction,
  row: UrlRecord,
  given: Result,
  batch: Pick<ResultBatch, 'pack'>,
  originals: Originals,
): void {
  if (row.page.isErased) {
    if (given.at === undefined) tx.charge(row, -1);
    if (batch.pack) tx.bodies.spoil(batch.pack.key);
    tx.put(asErased({ ...row, lease: null }));
    return;
  }
  if (isReturned(tx, given)) {
    takeBack(tx, row, given.at !== undefined);
    return;
  }
  const wasRequested = given.at !== undefined;
  const isFree = tx.crawl.linkRules !== undefined && given.state === 'redirected' && !given.held;
  if (!wasRequested || isFree) tx.charge(row, -1);
  if (given.isBodyLost) askForBodyAudit(tx.crawl);
  if (given.wall || given.held) {
    if (given.wall) leaveAlone(tx, row, given.wall, given.detail ?? '');
    else hold(tx, row, given, batch);
    return;
  }
  const { result, stored, change } = judgeResult(row.page, given, batch);
  if (result.reopens && tx.crawl.status !== 'cancelled') reopenOn(tx.crawl, row.site, ['trap']);

  const page: PageRecord = {
    ...row.page,
    detail: result.detail ?? (result.state === 'fetched' ? stored?.content.remark : undefined),
    held: undefined,
    isWitness: undefined,
    // With its trail, an endless chain fails here again in the next round, and does not grow.
    trail: result.reason === 'redirect-loop' && row.page.trail ? { hops: row.page.trail.hops } : undefined,
    signals: result.signals,
    staysRefused: noteRobots(tx, row, result),
    listing: result.listing ?? row.page.listing,
    stored,
    barren: result.content ? result.barren : row.page.barren,
    role: result.content
      ? roleOf(tx.crawl, tx.rules, tx.sites.get(row.site), row, { ...result, content: result.content })
      : row.page.role,
    ...(wasRequested && {
      // The options may have been edited while it was being fetched.
      withheldBy: stored && refuseByOptions(tx, row) ? 'options' : undefined,
      fetchedAt: result.at,
      response: responseAfter(row.page, result),
      redirectTo: result.redirectTo,
    }),
  };
  // The host left out links that it had reported at the depth that it knew.
  const missedShortcut = result.depth > row.depth && tx.crawl.options.maxDepth !== null && !isSitemap(row);
  // The body may have been lost before the index, or a follower of the feed, had read it.
  if (row.page.stored && !row.page.stored.body && stored?.body) tx.tell(row, 'reread');
  // A better reader has read the same file.
  if (
    !change &&
    stored?.content.derived?.hash !== row.page.stored?.content.derived?.hash &&
    stored?.content.readerVersion !== row.page.stored?.content.readerVersion
  )
    tx.tell(row, 'reread');
  // Its host compared it by a `content` rule that has been edited since.
  if (result.span && (result.epoch ?? 0) < (tx.crawl.formerRules?.epoch ?? 0)) tx.tell(row, 'reread');
  // Its host may have obeyed a nofollow that an edit has since set aside.
  const missedLinks =
    result.content?.nofollow && tx.crawl.options.metaRobots === 'ignore' && result.epoch !== tx.crawl.epoch;
  const chores = row.chores | (missedShortcut || missedLinks ? REPROCESS.relink : 0);
  const { round } = tx.crawl;
  const settled = {
    ...row,
    state: result.state as PageState,
    reason: result.reason ?? null,
    lease: null,
    chores,
    round,
    page: noteFingerprint(tx, originals, row, change ? noteChange(tx, row, page, change) : page, change === 'modified'),
  };
  const isTelling = result.state === 'fetched' || result.state === 'redirected' || change !== null;
  tx.put(
    withNextVisit(
      tx,
      wasRequested ? withAnswerNoted(settled) : settled,
      isTelling ? change !== null || page.listing !== row.page.listing : null,
    ),
  );
  // The pack was found lost while this conditional request was under way.
  const isBodyWanted = stored !== undefined && !stored.body;
  if (result.state === 'fetched' && (isBodyWanted || isRenderedByNow(tx, given, stored?.content)))
    fetchAgain(tx, tx.get(row.key) as UrlRecord);
}
