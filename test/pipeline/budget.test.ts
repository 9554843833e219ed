import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DEFAULT_OPTIONS } from '../../src/core/crawl/options.ts';
import { newCrawl } from '../../src/core/crawl/records.ts';
import { newSite } from '../../src/core/crawl/site-records.ts';
import { sum } from '../../src/core/crawl/slices.ts';
import { allocateBudget, WINDOW } from '../../src/worker/pipeline/2-dispatch/budget.ts';
import { shapeTallyOf } from '../../src/worker/transaction/tally.ts';

/** A crawl's counts alone, moved as dispatch and record move them. */
function model(lanes, maxPages, maxSites = 1000) {
  const { tally } = newCrawl('crawl', DEFAULT_OPTIONS, '', 0);
  const sites = new Map();
  const move = ({ site, shape, tier }, waiting, leased, spent) => {
    if (!sites.has(site)) sites.set(site, newSite(site, 1));
    for (const counts of [tally, shapeTallyOf(sites.get(site), shape)]) {
      for (const tiers of [counts.waiting, counts.leased]) while (tiers.length <= tier) tiers.push(0);
      counts.waiting[tier] += waiting;
      counts.leased[tier] += leased;
      counts.spent += spent;
      expect(counts.waiting[tier]).toBeGreaterThanOrEqual(0);
    }
  };
  for (const lane of lanes) move(lane, lane.count, 0, 0);
  const open = [];
  const activeSites = () => new Set(open.map(({ site }) => site)).size;
  const deal = () => {
    const freeSites = maxSites - activeSites();
    for (const grant of allocateBudget({
      sites: [...sites.values()],
      tally,
      maxPages,
      rivals: [],
      freeSites,
      limit: 4000,
    })) {
      move(grant, -grant.count, grant.count, grant.count);
      open.push(grant);
    }
    expect(activeSites()).toBeLessThanOrEqual(maxSites);
    return open;
  };
  const runOut = (order = [0]) => {
    for (let turn = 0; deal().length > 0; turn++) {
      const [done] = open.splice(order[turn % order.length] % open.length, 1);
      move(done, 0, -done.count, 0);
    }
    return tally;
  };
  return { deal, runOut, spentBy: (site, shape) => sites.get(site).shapes[shape].spent };
}

const lane = (shape, count, tier = 1, site = 'a') => ({ site, shape, tier, count });
const lanes = fc.array(
  fc.record({
    site: fc.constantFrom('a', 'b', 'c'),
    shape: fc.constantFrom('/x', '/y', '/z'),
    tier: fc.nat(14),
    count: fc.integer({ min: 1, max: 700 }),
  }),
  { minLength: 1, maxLength: 8 },
);

describe('allot', () => {
  it('spends the budget exactly and never stalls, in whatever order hosts answer', async () => {
    const [budget, room] = [fc.integer({ min: 1, max: 2500 }), fc.integer({ min: 1, max: 3 })];
    await fc.assert(
      fc.asyncProperty(
        lanes,
        budget,
        room,
        fc.array(fc.nat(), { minLength: 1 }),
        async (all, maxPages, maxSites, order) => {
          expect(model(all, maxPages, maxSites).runOut(order).spent).toBe(
            Math.min(maxPages, sum(all.map(({ count }) => count))),
          );
        },
      ),
      { seed: 1, numRuns: 150 },
    );
  });

  it('gives a host one window at a time', () => {
    expect(model([lane('/x', 5000)], 10_000).deal()).toEqual([lane('/x', WINDOW)]);
  });

  it('gives the budget to the higher priority first', () => {
    const crawl = model([lane('/low', 50, 2), lane('/high', 30, 0, 'b')], 40);
    crawl.runOut();
    expect([crawl.spentBy('b', '/high'), crawl.spentBy('a', '/low')]).toEqual([30, 10]);
  });

  it('gives neither of two vast shapes over half, and lets a small one finish', () => {
    const crawl = model([lane('/x', 900), lane('/y', 900), lane('/small', 10)], 210);
    crawl.runOut();
    expect(crawl.spentBy('a', '/small')).toBe(10);
    for (const shape of ['/x', '/y']) expect(crawl.spentBy('a', shape)).toBeLessThanOrEqual(105);
  });
});
