import type { Result, Trail } from '../../../core/crawl/messages.ts';
import { isSitemap, type UrlRecord, urlOf } from '../../../core/crawl/records.ts';
import { levelOf } from '../../../core/crawl/states.ts';
import { rootOf } from '../../../core/url/scope.ts';
import type { Ledger } from '../../transaction/transaction.ts';
import type { Candidate } from '../1-admit/admit.ts';
import { leaseAtOnce } from '../2-dispatch/dispatch.ts';

const JOINED_SHOWN = 100;

function joinScope(ledger: Ledger, url: string): void {
  const { crawl, roots, rules } = ledger;
  if ((roots.covers(url) && roots.isHome(url)) || rules.refuseAddress(url, roots)) return;
  const root = rootOf(url, crawl.options.scope, false);
  if (!ledger.addRoot(root)) return;
  crawl.scopeVersion++;
  if (crawl.joinedScope.length < JOINED_SHOWN) crawl.joinedScope.push(root.url);
}

/** The target of a redirect joins the crawl as any URL does, and so meets the scope, robots.txt and its own host's pace. */
export function followRedirect(ledger: Ledger, row: UrlRecord, url: string, trail?: Trail): Candidate {
  const from = { url, depth: row.depth, level: levelOf(row.tier), referrer: urlOf(row), trail };
  if (isSitemap(row)) return { ...from, sitemap: true };
  if (row.page.seed) joinScope(ledger, url);
  return { ...from, seed: row.page.seed, barren: row.page.stray };
}

/**
 * Deals with a redirect whose target has itself redirected: it is requested again if a cookie may now let us in.
 * Answers the result to record, which is a failure if the two only point at each other.
 */
export function closeCircle(ledger: Ledger, row: UrlRecord, result: Result): Result {
  const { redirectTo, trail } = result;
  const target = redirectTo === undefined ? undefined : ledger.get(ledger.idOf(redirectTo).key);
  if (result.state !== 'redirected' || isSitemap(row) || target?.state !== 'redirected') return result;
  const pointsBack = target.page.redirectTo === urlOf(row);
  if (result.revisit || (pointsBack && trail?.cookieAt !== undefined)) {
    ledger.charge(target, -1);
    ledger.requeue({ ...target, page: { ...target.page, trail } });
    leaseAtOnce(ledger, target.key);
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
