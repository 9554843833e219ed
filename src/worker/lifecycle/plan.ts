// Which scans a crawl is to make. Pure: these edit its record and nothing else.

import type { CrawlRecord, Cutoff, Scan } from '../../core/crawl/records.ts';
import { maxPagesOf } from '../../core/crawl/records.ts';
import { sum } from '../../core/crawl/slices.ts';
import type { Reason } from '../../core/crawl/states.ts';
import { PRIORITIES, ROBOTS_REASONS, SETTLED_REASONS } from '../../core/crawl/states.ts';
import { INDEX_VERSION } from '../../core/search/indexed-text.ts';

/** Under `maxSeconds`, a round first queues half as much again as the last one got through, and at least this many. */
const LEAST_INSTALMENT = 100;
const MAX_SITES_A_SCAN = 500;

export const isRevisitScan = ({ type }: Scan): boolean => type === 'count' || type === 'round' || type === 'due';

/** How many more known URLs the round can expect to get to. It doubles each time that it proves too few. */
export function revisitsWanted(crawl: CrawlRecord): number {
  const { tally, revisits, options } = crawl;
  const budget = maxPagesOf(crawl) - tally.spent - sum(tally.waiting.slice(0, PRIORITIES.length));
  const inTime = options.maxSeconds === null ? budget : Math.max(LEAST_INSTALMENT, Math.ceil(revisits.lastSpent * 1.5));
  return Math.max(0, Math.min(budget, inTime)) * 2 ** revisits.scans;
}

/** Has the round queue as many known URLs as it can fetch. The rest are not written, so a round costs what it fetches. */
export function planRevisits(crawl: CrawlRecord): void {
  const { counts, reasons } = crawl.tally;
  const wanted = revisitsWanted(crawl);
  const most = sum(Object.values(counts)) - counts.queued - sum(SETTLED_REASONS.map((reason) => reasons[reason] ?? 0));
  crawl.sweeps = crawl.sweeps.filter((scan) => !isRevisitScan(scan));
  crawl.revisits.hasUnvisited = most > wanted;
  if (most <= wanted) crawl.sweeps.unshift({ type: 'round', after: null });
  else if (wanted > 0) crawl.sweeps.unshift({ type: 'count', after: null, wanted, ranks: [] });
  crawl.revisits.scans++;
}

/** What was queued is nearly done, and budget is left: some were refused, or the time has lasted. */
export function needsMoreRevisits(crawl: CrawlRecord): boolean {
  const { waiting, leased, spent } = crawl.tally;
  const isNearlyDone = sum(waiting) + sum(leased) <= spent / 8;
  return crawl.revisits.hasUnvisited && isNearlyDone && spent + sum(waiting) < maxPagesOf(crawl);
}

/** Adds counts by rank, and keeps only the best `wanted` and one rank more. `cutoff` is absent if all of them are wanted. */
export function tallyRanks(counts: [number, number][], wanted: number): { ranks: [number, number][]; cutoff?: Cutoff } {
  const merged = new Map<number, number>();
  for (const [rank, count] of counts) merged.set(rank, (merged.get(rank) ?? 0) + count);
  const ranks = [...merged].sort(([a], [b]) => a - b);
  let quota = wanted;
  for (const [place, [rank, count]] of ranks.entries()) {
    // More are sampled than are needed, since a sample may come out small.
    if (count > quota)
      return {
        ranks: ranks.slice(0, place + 1),
        cutoff: { rank, quota, share: Math.min(1, (quota * 1.25 + 16) / count) },
      };
    quota -= count;
  }
  return { ranks };
}

/** Has every stored page indexed, as this release does it. */
export function planIndexing(crawl: CrawlRecord): void {
  crawl.sweeps.push({ type: 'index', after: null });
  crawl.indexVersion = INDEX_VERSION;
}

type Reopen = Extract<Scan, { type: 'reopen' }>;

/** A scan of the same kind that is under way starts again with both tasks, so edits do not pile up. */
function addReopen(crawl: CrawlRecord, scan: Reopen): void {
  const earlier = crawl.sweeps.find((each): each is Reopen => each.type === 'reopen' && !each.sites === !scan.sites);
  if (!earlier) {
    crawl.sweeps.push(scan);
    return;
  }
  earlier.after = null;
  earlier.relink ||= scan.relink;
  earlier.reasons = [...new Set([...earlier.reasons, ...scan.reasons])];
  earlier.sites &&= [...new Set([...earlier.sites, ...(scan.sites ?? [])])];
  if (earlier.sites && earlier.sites.length > MAX_SITES_A_SCAN) earlier.sites = undefined;
}

/** With `relink`, the stored pages' links are read again too. */
export const reopenSkipped = (crawl: CrawlRecord, reasons: Reason[], relink: boolean): void =>
  addReopen(crawl, { type: 'reopen', after: null, reasons, relink });

export const reopenRefused = (crawl: CrawlRecord, site: string): void =>
  addReopen(crawl, { type: 'reopen', after: null, reasons: ROBOTS_REASONS, relink: false, sites: [site] });
