// A crawl's counts and leases on one site.

import { sum } from './slices.ts';
import type { Standing } from './standing.ts';
import { LEVELS, TIERS } from './tiers.ts';
import { SITEMAP_SHAPE } from './url-records.ts';

export interface ShapeTally {
  waiting: number[];
  leased: number[];
  /** Those of `waiting` that are seeds. Version 1 did not count them. */
  seeds?: number[];
  /** Budget taken in this round. */
  spent: number;
  fetched: number;
  skipped: number;
  /** Those skipped as a trap, and why the last one was. */
  trapped: number;
  evidence?: string;
  /** By the user, for good. */
  isReopened?: true;
}

/** One crawl's work on one site: a hostname with its `www.`. */
export interface SiteRecord {
  site: string;
  object: string | null;
  /** Set while DNS gives no answer for it. */
  lookup?: { failures: number; retryAt: number };
  seedOrigins: string[];
  floor: number;
  nextLease: number;
  round: number;
  shapes: Record<string, ShapeTally>;
  standing?: Standing;
  /** The last round that asked some of its pages for a second opinion. */
  witnessRound?: number;
  /** By origin: the robots.txt that last refused a URL there, and the one URL that shows when that changes. */
  refusals?: Record<string, { robotsHash: string; probe: string }>;
  /** The dictionary that its rows are compressed with, how many it has had, and the bytes that a better one might have saved. */
  compression?: { dictionary: number; count: number; excess: number };
}

/** Counts by tier grow as later tiers come into use. */
export const noTiers = (): number[] => new Array<number>(LEVELS).fill(0);

export const newShapeTally = (): ShapeTally => ({
  waiting: noTiers(),
  leased: noTiers(),
  spent: 0,
  fetched: 0,
  skipped: 0,
  trapped: 0,
});

export function newSite(site: string, round: number): SiteRecord {
  return { site, object: null, seedOrigins: [], floor: 0, nextLease: 0, round, shapes: {} };
}

interface SiteSummary {
  waiting: number;
  leased: number;
  /** The best tier with open pages, and the least budget that a shape with open pages has taken. */
  tier: number;
  leastSpent: number;
}

export function openTierOf(shape: ShapeTally): number {
  const firsts = [shape.waiting, shape.leased].map((counts) => counts.findIndex((count) => count > 0));
  return Math.min(...firsts.map((tier) => (tier < 0 ? TIERS : tier)));
}

export function summarize(site: SiteRecord): SiteSummary {
  const summary = { waiting: 0, leased: 0, tier: TIERS, leastSpent: Number.MAX_SAFE_INTEGER };
  for (const [name, shape] of Object.entries(site.shapes)) {
    const tier = openTierOf(shape);
    if (tier === TIERS) continue;
    summary.waiting += sum(shape.waiting);
    summary.leased += sum(shape.leased);
    if (name === SITEMAP_SHAPE) continue;
    summary.tier = Math.min(summary.tier, tier);
    summary.leastSpent = Math.min(summary.leastSpent, shape.spent);
  }
  return summary;
}
