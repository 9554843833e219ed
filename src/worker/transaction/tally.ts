import type { Tally } from '../../core/crawl/records.ts';
import type { ShapeTally, SiteRecord } from '../../core/crawl/site-records.ts';
import { newShapeTally } from '../../core/crawl/site-records.ts';
import { missedRenderingOf } from '../../core/crawl/unrendered.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { isSitemap } from '../../core/crawl/url-records.ts';

export function shapeTallyOf(site: SiteRecord, shape: string): ShapeTally {
  site.shapes[shape] ??= newShapeTally();
  return site.shapes[shape];
}

function bump(tiers: number[], tier: number, by: number): void {
  while (tiers.length < tier) tiers.push(0);
  tiers[tier] = (tiers[tier] ?? 0) + by;
}

function countSeed(counts: { seeds?: number[] }, tier: number, by: number): void {
  const seeds = counts.seeds ?? [];
  bump(seeds, tier, by);
  counts.seeds = seeds.some((count) => count > 0) ? seeds.map((count) => Math.max(0, count)) : undefined;
}

/** Adds a row to every count that it belongs to, or takes it out. Counts move nowhere else, so they equal the rows. */
export function countRow(tally: Tally, site: SiteRecord, row: UrlRecord, by: 1 | -1): void {
  const shape = shapeTallyOf(site, row.shape);
  const queue = row.state !== 'queued' ? null : row.lease === null ? 'waiting' : 'leased';
  if (queue) bump(shape[queue], row.tier, by);
  if (row.chores > 0) tally.chores += by;
  if (row.page.review || row.page.held) tally.reviews += by;
  if (row.page.held) tally.held = (tally.held ?? 0) + by;
  if (row.page.stored && !row.page.stored.body) tally.lostBodies += by;
  const { noText, truncated } = row.page.stored?.content ?? {};
  if (noText) {
    const kind = truncated && noText === 'too-large' ? 'cut' : noText;
    tally.noText = { ...tally.noText, [kind]: (tally.noText?.[kind] ?? 0) + by };
  }
  const missed = row.page.stored && missedRenderingOf(row.page.stored.content);
  if (missed) tally.unrendered = { ...tally.unrendered, [missed]: (tally.unrendered?.[missed] ?? 0) + by };
  if (isSitemap(row)) {
    tally.sitemaps.known += by;
    if (queue) tally.sitemaps[queue] += by;
    return;
  }
  if (queue === 'waiting' && row.page.seed) for (const counts of [tally, shape]) countSeed(counts, row.tier, by);
  if (queue) bump(tally[queue], row.tier, by);
  else if (row.state === 'skipped') shape.skipped += by;
  else shape.fetched += by;
  if (row.reason === 'trap') {
    shape.trapped += by;
    if (by > 0) shape.evidence = row.page.detail;
    else if (shape.trapped === 0) shape.evidence = undefined;
  }
  tally.counts[row.state] += by;
  if (row.reason === null) return;
  const count = (tally.reasons[row.reason] ?? 0) + by;
  if (count === 0) delete tally.reasons[row.reason];
  else tally.reasons[row.reason] = count;
}
