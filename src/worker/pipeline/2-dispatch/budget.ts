// Who gets the budget and the hosts' windows next. Pure: it works on counts alone.

import type { Tally } from '../../../core/crawl/records.ts';
import type { SiteRecord } from '../../../core/crawl/site-records.ts';
import { openTierOf } from '../../../core/crawl/site-records.ts';
import { sum } from '../../../core/crawl/slices.ts';
import { GROUP, groupOf, LEVELS, TIERS, upToGroup } from '../../../core/crawl/tiers.ts';
import { SITEMAP_SHAPE } from '../../../core/crawl/url-records.ts';
import type { Lane } from '../../store/urls.ts';

/** URLs of one crawl that a host holds at a time. */
export const WINDOW = 500;
/** What a shape with nothing in hand may add to a full window, so that it need not wait its turn behind a vast one. */
const PAST_WINDOW = 8;
const SITEMAPS_IN_HAND = 4;
/** Budget kept back for the links that a better tier's open pages may yet bring. */
const KEPT_FOR_BETTER_TIERS = 1000;

interface Demand {
  sites: SiteRecord[];
  tally: Tally;
  maxPages: number;
  /** The shapes under way on sites that are not in `sites`. */
  rivals: { tier: number; spent: number }[];
  /** How many idle sites may start. */
  freeSites: number;
  /** The most URLs to grant. */
  limit: number;
  /** Only tiers below this one are granted. */
  tiers?: number;
  /** How many fresh URLs may go before all else. */
  owed?: number;
}

export type Grant = Lane & { count: number };

interface Window {
  /** Leased URLs by tier. */
  held: number[];
  active: boolean;
}

interface Taker {
  site: string;
  shape: string;
  window: Window;
  waiting: number[];
  seeds: number[];
  granted: number[];
  tier: number;
  leased: number;
  spent: number;
}

function takersOf(site: SiteRecord): Taker[] {
  const shapes = Object.entries(site.shapes).filter(([, shape]) => openTierOf(shape) < TIERS);
  const held = Array.from({ length: TIERS }, (_, tier) => sum(shapes.map(([, { leased }]) => leased[tier] ?? 0)));
  const window = { held, active: sum(held) > 0 };
  return shapes.map(([shape, tally]) => ({
    site: site.site,
    shape,
    window,
    waiting: tally.waiting,
    seeds: tally.seeds ?? [],
    granted: new Array<number>(TIERS).fill(0),
    tier: openTierOf(tally),
    leased: sum(tally.leased),
    spent: tally.spent,
  }));
}

class Allocation {
  readonly #demand: Demand;
  readonly #pages: Taker[];
  readonly #sitemaps: Taker[];
  #remaining: number;
  #freeSites: number;
  #limit: number;

  constructor(demand: Demand) {
    const allTakers = demand.sites.flatMap(takersOf).sort((a, b) => a.spent - b.spent);
    this.#demand = demand;
    this.#pages = allTakers.filter(({ shape }) => shape !== SITEMAP_SHAPE);
    this.#sitemaps = allTakers.filter(({ shape }) => shape === SITEMAP_SHAPE);
    this.#remaining = demand.maxPages - demand.tally.spent;
    this.#freeSites = demand.freeSites;
    this.#limit = demand.limit;
  }

  grants(): Grant[] {
    const { tally, maxPages, tiers = TIERS } = this.#demand;
    // More entries are of no use while the pages already found outnumber the budget.
    const sitemapsAreWanted = upToGroup(tally.waiting, GROUP.fresh) <= Math.max(0, this.#remaining);
    const arePagesOpen =
      upToGroup(tally.waiting, GROUP.idle) +
        upToGroup(tally.leased, GROUP.idle) +
        tally.sitemaps.waiting +
        tally.sitemaps.leased >
      0;
    if (tiers === TIERS) this.#shareOwed();
    let kept = 0;
    let reserve = 0;
    for (let tier = 0; tier < tiers && !(arePagesOpen && groupOf(tier) === GROUP.media); tier++) {
      if (sitemapsAreWanted) this.#shareSitemaps(tier);
      if (tally.waiting[tier]) this.#sharePages(tier, kept + reserve + this.#shareSeeds(tier, kept + reserve));
      kept += (tally.waiting[tier] ?? 0) - sum(this.#pages.map(({ granted }) => granted[tier] ?? 0));
      if (tally.waiting[tier] || tally.leased[tier]) reserve = Math.min(maxPages, KEPT_FOR_BETTER_TIERS);
    }
    return [...this.#sitemaps, ...this.#pages].flatMap(({ site, shape, granted }) =>
      granted.flatMap((count, tier) => (count > 0 ? [{ site, shape, tier, count }] : [])),
    );
  }

  /** Links displace no seed of their own priority. Answers the budget to set aside for seeds that find no room at their host yet. */
  #shareSeeds(tier: number, kept: number): number {
    const waiting = this.#demand.tally.seeds?.[tier] ?? 0;
    if (waiting === 0 || waiting > this.#remaining) return 0;
    const after = this.#remaining - waiting;
    this.#share(tier, kept, ({ seeds, granted }) => (granted[tier] ?? 0) < (seeds[tier] ?? 0));
    return this.#remaining - after;
  }

  #shareOwed(): void {
    const { owed = 0, tally } = this.#demand;
    const kept = Math.max(0, this.#remaining - owed);
    for (let tier = GROUP.fresh * LEVELS; groupOf(tier) === GROUP.fresh; tier++)
      if (tally.waiting[tier]) this.#share(tier, kept, () => true);
  }

  #shareSitemaps(tier: number): void {
    for (const each of this.#sitemaps)
      while (each.leased < SITEMAPS_IN_HAND && this.#fits(each, tier)) this.#grant(each, tier);
  }

  /**
   * A shape is modest while it has taken less than what remains, and modest shapes go first: one vast shape stops at half
   * of the budget, and several leave an equal share. Only when no modest shape is open do the others go on, a part at a time.
   */
  #sharePages(tier: number, kept: number): void {
    const half = Math.floor(this.#demand.maxPages / 2);
    const isModest = (spent: number): boolean => spent + 1 < this.#remaining;
    this.#share(tier, kept, ({ spent }) => isModest(spent));

    const open = this.#pages.filter((each) => each.tier <= tier);
    const rivalsLeast = Math.min(
      ...this.#demand.rivals.filter((rival) => rival.tier <= tier).map(({ spent }) => spent),
    );
    const [least, second] = open.toSorted((a, b) => a.spent - b.spent);
    this.#share(tier, kept, (each) => {
      const othersLeast = Math.min(rivalsLeast, (each === least ? second : least)?.spent ?? Number.POSITIVE_INFINITY);
      return each.leased < this.#remaining && !isModest(othersLeast) && (each.spent < half || othersLeast >= half);
    });
  }

  /** Deals one URL at a time to each taker in turn. */
  #share(tier: number, kept: number, mayTake: (taker: Taker) => boolean): void {
    for (let takers = this.#pages; takers.length > 0; ) {
      takers = takers.filter((each) => {
        if (this.#remaining <= kept || !this.#fits(each, tier) || !mayTake(each)) return false;
        this.#grant(each, tier);
        this.#remaining--;
        each.spent++;
        return true;
      });
    }
  }

  #fits({ window, waiting, granted, leased }: Taker, tier: number): boolean {
    if (this.#limit <= 0 || (granted[tier] ?? 0) >= (waiting[tier] ?? 0)) return false;
    if (!window.active) return this.#freeSites > 0;
    let ahead = 0;
    for (let each = 0; each <= tier; each++) ahead += window.held[each] ?? 0;
    return ahead < (leased < PAST_WINDOW ? 2 * WINDOW : WINDOW);
  }

  #grant(taker: Taker, tier: number): void {
    const { window, granted } = taker;
    if (!window.active) this.#freeSites--;
    window.active = true;
    window.held[tier] = (window.held[tier] ?? 0) + 1;
    granted[tier] = (granted[tier] ?? 0) + 1;
    taker.leased++;
    this.#limit--;
  }
}

export const allocateBudget = (demand: Demand): Grant[] => new Allocation(demand).grants();
