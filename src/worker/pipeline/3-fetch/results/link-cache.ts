// Most of a page's links were on other pages too. Those in a saved batch need not travel again, from any host in the isolate.
import type { CrawlSnapshot } from '../../../../core/crawl/messages.ts';

const CACHE_BYTES = 8 * 1024 * 1024;
const ENTRY_BYTES = 64;

/** How good a sighting of a link is: its depth, its level and whether it came from a barren page, in one number. */
type Rank = number;
export type Ranks = Map<string, Rank>;

export const rankOf = (depth: number, level: number, barren: boolean): Rank => depth * 8 + level * 2 + Number(barren);

/** The best of each part, which is how admission merges sightings. */
function best(a: Rank | undefined, b: Rank): Rank {
  if (a === undefined || a === b) return b;
  return Math.min(a >> 3, b >> 3) * 8 + Math.min(a & 6, b & 6) + (a & b & 1);
}

const reported = new Map<string, Ranks>();
let bytes = 0;

/** What admission says of a link can change with any of these. */
export const cacheKeyOf = ({ crawl, epoch, scopeVersion }: CrawlSnapshot): string =>
  `${crawl} ${epoch} ${scopeVersion}`;

/** Keeps the links that are news, and notes them in `pending`. */
export function unreported(cacheKey: string, pending: Ranks, links: string[], rank: Rank): string[] {
  const saved = reported.get(cacheKey);
  return links.filter((link) => {
    const known = saved?.get(link);
    if (known !== undefined && best(known, rank) === known) return false;
    const noted = pending.get(link);
    const merged = best(noted, rank);
    if (merged === noted) return false;
    pending.set(link, merged);
    return true;
  });
}

/** Whether a saved batch or an open one holds the link, as far as the cache still knows. */
export function isReported(
  { snapshot, batches }: { snapshot: CrawlSnapshot; batches: { links: Ranks }[] },
  link: string,
): boolean {
  return reported.get(cacheKeyOf(snapshot))?.has(link) || batches.some(({ links }) => links.has(link));
}

/** An eighth at a time, so that a crawl too large for the cache still finds most of it filled. */
function forgetOldest(): void {
  for (const [cacheKey, saved] of reported) {
    for (const link of saved.keys()) {
      if (bytes < (CACHE_BYTES * 7) / 8) return;
      saved.delete(link);
      bytes -= link.length + ENTRY_BYTES;
    }
    reported.delete(cacheKey);
  }
}

/** Only for a batch that is saved: from then on it is sure to be recorded. */
export function markReported(cacheKey: string, links: Ranks): void {
  for (const [link, rank] of links) {
    if (bytes > CACHE_BYTES) forgetOldest();
    let saved = reported.get(cacheKey);
    if (!saved) {
      saved = new Map();
      reported.set(cacheKey, saved);
    }
    const known = saved.get(link);
    if (known === undefined) bytes += link.length + ENTRY_BYTES;
    saved.set(link, best(known, rank));
  }
}
