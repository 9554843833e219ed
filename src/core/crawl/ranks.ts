// The order in which a round's budget goes to the URLs that it knows: by group, then seeds, then by priority, then the
// longest unvisited or else the shallowest.

import type { CrawlRecord, Cutoff } from './records.ts';
import { sum } from './slices.ts';
import { GROUP, groupFor, isKnown, LEVELS, levelOf } from './tiers.ts';
import { isSitemap, type UrlRecord } from './url-records.ts';

/** Rounds further back than this count as equally old, and greater depths as equally deep. */
export const AGES = 1000;
export const RANKS_A_GROUP = 2 * LEVELS * AGES;

export type RankCounts = [rank: number, count: number][];

/** Sitemaps take no budget, and rank -1. `rankIn` is its twin in SQL. */
export function revisitRankOf(row: UrlRecord, crawl: CrawlRecord): number {
  if (isSitemap(row)) return -1;
  const age = isKnown(row) ? Math.max(0, (row.round ?? 0) - crawl.round + AGES) : Math.min(row.depth, AGES - 1);
  return groupFor(row, crawl) * RANKS_A_GROUP + (Number(!row.page.seed) * LEVELS + levelOf(row.tier)) * AGES + age;
}

export const groupOfRank = (rank: number): number => Math.floor(rank / RANKS_A_GROUP);

export const seedsAmong = (counts: RankCounts): number =>
  sum(counts.map(([rank, count]) => (rank < LEVELS * AGES ? count : 0)));

/** Where the best `wanted` of these end. Undefined if all are wanted. */
function cutoffOf(counts: RankCounts, from: number, wanted: number): Cutoff | undefined {
  let quota = wanted;
  for (const [rank, count] of counts) {
    // More are sampled than are needed, since a sample may come out small.
    if (count > quota) return { from, rank, quota, share: Math.min(1, (quota * 1.25 + 16) / count) };
    quota -= count;
  }
  return undefined;
}

/** Adds counts by rank. Of each group it keeps only the best `wanted` and one rank more. */
export function mergeRanks(counts: RankCounts, wanted: number): RankCounts {
  const merged = new Map<number, number>();
  for (const [rank, count] of counts) merged.set(rank, (merged.get(rank) ?? 0) + count);
  const groups = Map.groupBy(
    [...merged].sort(([a], [b]) => a - b),
    ([rank]) => groupOfRank(rank),
  );
  return [...groups.values()].flatMap((own) => {
    const last = cutoffOf(own, 0, wanted)?.rank ?? Number.POSITIVE_INFINITY;
    return own.filter(([rank]) => rank <= last);
  });
}

/** What a round queues, best first; undefined for everything. Known pages other than seeds leave `owed` to fresh URLs. */
export function cutoffsFor(counts: RankCounts, wanted: number, owed: number): Cutoff[] | undefined {
  const inGroup = (group: number): RankCounts => counts.filter(([rank]) => groupOfRank(rank) === group);
  const forKnown = Math.max(wanted - owed, Math.min(seedsAmong(counts), wanted));
  const known = cutoffOf(inGroup(GROUP.known), -1, forKnown);
  if (!known) {
    const all = cutoffOf(counts, -1, wanted);
    return all && [all];
  }
  const from = GROUP.fresh * RANKS_A_GROUP;
  const whole = { from, rank: from + RANKS_A_GROUP, quota: 0, share: 0 };
  return [known, cutoffOf(inGroup(GROUP.fresh), from, wanted - forKnown) ?? whole];
}
