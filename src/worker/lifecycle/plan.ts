// Which scans a crawl is to make. Pure: these edit its record and nothing else.

import type { CrawlRecord, Scan } from '../../core/crawl/records.ts';
import { adaptiveOf, maxPagesOf, rekeyingOf } from '../../core/crawl/records.ts';
import { sum } from '../../core/crawl/slices.ts';
import type { Reason } from '../../core/crawl/states.ts';
import { SETTLED_REASONS } from '../../core/crawl/states.ts';
import { GROUP, upToGroup } from '../../core/crawl/tiers.ts';
import { INDEX_VERSION } from '../../core/search/indexed-text.ts';

/** Under `maxSeconds`, a round first queues half as much again as the last one got through, and at least this many. */
const LEAST_INSTALMENT = 100;
const MAX_SITES_A_SCAN = 500;

export const isRevisitScan = ({ type }: Scan): boolean => type === 'count' || type === 'round' || type === 'due';

/** How many more known URLs the round can expect to get to. It doubles each time that it proves too few. */
export function revisitsWanted(crawl: CrawlRecord): number {
  const { tally, revisits, options } = crawl;
  const budget = maxPagesOf(crawl) - tally.spent - upToGroup(tally.waiting, GROUP.known);
  const inTime = options.maxSeconds === null ? budget : Math.max(LEAST_INSTALMENT, Math.ceil(revisits.lastSpent * 1.5));
  return Math.max(0, Math.min(budget, inTime)) * 2 ** revisits.scans;
}

/** How much of `wanted` the known pages must leave to fresh URLs. Once those pages are all in, no more fresh ones can come. */
export function owedIn({ revisits, tally }: CrawlRecord, wanted: number): number {
  const isOpen = tally.spent === 0 || upToGroup(tally.waiting, GROUP.fresh) + sum(tally.leased) > 0;
  return isOpen ? Math.max(0, Math.min(revisits.owed, tally.spent === 0 ? Math.floor(wanted / 10) : wanted)) : 0;
}

/** Has the round queue as many known URLs as it can fetch. The rest are not written, so a round costs what it fetches. */
export function planRevisits(crawl: CrawlRecord): void {
  const { counts, reasons } = crawl.tally;
  // A new adaptive schedule must give every page its time, even those that this round then leaves out.
  const wanted = adaptiveOf(crawl) ? Number.POSITIVE_INFINITY : revisitsWanted(crawl);
  const most = sum(Object.values(counts)) - counts.queued - sum(SETTLED_REASONS.map((reason) => reasons[reason] ?? 0));
  crawl.sweeps = crawl.sweeps.filter((scan) => !isRevisitScan(scan));
  crawl.revisits.hasUnvisited = most + owedIn(crawl, wanted) > wanted;
  if (most + owedIn(crawl, wanted) <= wanted) crawl.sweeps.unshift({ type: 'round', after: null });
  else if (wanted > 0) crawl.sweeps.unshift({ type: 'count', after: null, wanted, ranks: [] });
  // What was only held back for fresh URLs has not proved too few.
  if (crawl.tally.spent > 0 || owedIn(crawl, wanted) === 0) crawl.revisits.scans++;
}

/** What was queued is nearly done, and budget is left: some were refused, or the time has lasted. */
export function needsMoreRevisits(crawl: CrawlRecord): boolean {
  const { waiting, leased, spent } = crawl.tally;
  const { hasUnvisited, nextGroup } = crawl.revisits;
  const isNearlyDone = upToGroup(waiting, GROUP.known) + upToGroup(leased, GROUP.known) <= spent / 8;
  const promised = upToGroup(waiting, nextGroup) + (nextGroup === GROUP.known ? owedIn(crawl, maxPagesOf(crawl)) : 0);
  return hasUnvisited && !crawl.repairsAfter && isNearlyDone && spent + promised < maxPagesOf(crawl);
}

/** Has every stored page indexed, as this release does it. */
export function planIndexing(crawl: CrawlRecord): void {
  crawl.sweeps.push({ type: 'index', after: null });
  crawl.indexVersion = INDEX_VERSION;
}

/** Has the stored pages judged by the options as they now are. A scan that is under way starts again. */
export function planEditScan(crawl: CrawlRecord, reread: boolean, render?: 'missed' | 'all'): void {
  const earlier = crawl.sweeps.find((scan) => scan.type === 'edit');
  crawl.sweeps = [
    ...crawl.sweeps.filter(({ type }) => type !== 'edit'),
    {
      type: 'edit',
      after: null,
      reread: reread || earlier?.reread === true,
      render: earlier?.render === 'all' ? 'all' : (render ?? earlier?.render),
    },
  ];
}

/** It goes before any other scan. Rows may move behind one that is under way, so that starts again. */
export function planRekeying(crawl: CrawlRecord, ignoredBefore: string[]): void {
  const former = rekeyingOf(crawl)?.former ?? ignoredBefore;
  crawl.sweeps = [{ type: 'rekey', after: null, former }, ...crawl.sweeps.filter(({ type }) => type !== 'rekey')];
  for (const scan of crawl.sweeps) if (scan.type !== 'due' && scan.type !== 'count') scan.after = null;
}

type Reopen = Extract<Scan, { type: 'reopen' }>;

/** A scan of the same kind that is under way starts again with both tasks, so edits do not pile up. */
function addReopen(crawl: CrawlRecord, scan: Reopen): void {
  const earlier = crawl.sweeps.find((each): each is Reopen => each.type === 'reopen' && !each.sites === !scan.sites);
  if (!earlier) {
    crawl.sweeps.push(scan);
    return;
  }
  // It takes its sites one at a time, so only the first can be under way.
  if (!scan.sites || earlier.sites?.[0] === scan.sites[0]) earlier.after = null;
  earlier.relink ||= scan.relink;
  earlier.reasons = [...new Set([...earlier.reasons, ...scan.reasons])];
  earlier.sites &&= [...new Set([...earlier.sites, ...(scan.sites ?? [])])];
  if (earlier.sites && earlier.sites.length > MAX_SITES_A_SCAN)
    Object.assign(earlier, { sites: undefined, after: null });
}

/** With `relink`, the stored pages' links are read again too. */
export const reopenSkipped = (crawl: CrawlRecord, reasons: Reason[], relink: boolean): void =>
  addReopen(crawl, { type: 'reopen', after: null, reasons, relink });

export const reopenOn = (crawl: CrawlRecord, site: string, reasons: Reason[]): void =>
  addReopen(crawl, { type: 'reopen', after: null, reasons, relink: false, sites: [site] });
