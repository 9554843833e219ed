import { isIndexable } from '../../../core/crawl/indexable.ts';
import { extendHome } from '../../../core/crawl/link-rules.ts';
import type { Result } from '../../../core/crawl/messages.ts';
import type { RedirectChain } from '../../../core/crawl/redirect-chain.ts';
import { levelOf } from '../../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { isSitemap, urlOf } from '../../../core/crawl/url-records.ts';
import { collapseSlashes } from '../../../core/url/normalize.ts';
import { rootOf } from '../../../core/url/scope.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import type { Candidate } from '../1-admit/admit.ts';
import { leaseAtOnce } from '../2-dispatch/dispatch.ts';

const JOINED_SHOWN = 100;

function joinScope(tx: CrawlTransaction, url: string): void {
  const { crawl, roots, rules } = tx;
  if ((roots.covers(url) && roots.isHome(url)) || rules.refuseAddress(url, roots)) return;
  const root = rootOf(collapseSlashes(url), crawl.options.scope, false);
  if (!tx.addRoot(root)) return;
  crawl.scopeVersion++;
  if (crawl.joinedScope.length < JOINED_SHOWN) crawl.joinedScope.push(root.url);
}

/** The target of a redirect joins the crawl as any URL does, and so meets the scope, robots.txt and its own host's pace. */
export function followRedirect(tx: CrawlTransaction, row: UrlRecord, url: string, trail?: RedirectChain): Candidate {
  const from = { url, depth: row.depth, level: levelOf(row.tier), referrer: urlOf(row), trail };
  if (isSitemap(row)) return { ...from, sitemap: true };
  if (row.page.seed) joinScope(tx, url);
  if (row.page.seed && tx.crawl.linkRules?.home) extendHome(tx.crawl.linkRules.home, url);
  return { ...from, seed: row.page.seed, barren: row.page.stray };
}

/**
 * Deals with a redirect whose target has itself redirected: it is requested again if a cookie may now let us in.
 * Answers the result to record, which is a failure if the two only point at each other.
 */
export function closeCircle(tx: CrawlTransaction, row: UrlRecord, result: Result): Result {
  const { redirectTo, trail } = result;
  const target = redirectTo === undefined ? undefined : tx.get(tx.idOf(redirectTo).key);
  // Whether a stored page is gone depends on what its target answers now.
  const isStale = target && (target.page.fetchedAt ?? tx.now) < tx.crawl.roundStartedAt && !isIndexable(target.page);
  if (
    result.state === 'redirected' &&
    row.page.stored &&
    isStale &&
    (target.state === 'failed' || target.state === 'fetched')
  )
    tx.requeue({ ...target, tier: levelOf(target.tier) });
  if (result.state !== 'redirected' || isSitemap(row) || target?.state !== 'redirected') return result;
  const pointsBack = collapseSlashes(target.page.redirectTo ?? '') === urlOf(row);
  // What the target answered in an earlier round proves nothing now.
  if (pointsBack && (target.page.fetchedAt ?? 0) < tx.crawl.roundStartedAt) tx.requeue(target);
  else if (result.revisit || (pointsBack && trail?.cookieAt !== undefined)) {
    if (!tx.crawl.linkRules) tx.charge(target, -1);
    tx.requeue({ ...target, page: { ...target.page, trail: trail && { ...trail, isGate: true } } });
    leaseAtOnce(tx, target.key);
  } else if (pointsBack) {
    return {
      ...result,
      state: 'failed',
      reason: 'redirect-loop',
      detail: `It redirects to ${redirectTo}, which redirects back.`,
    };
  }
  return result;
}
