import { withBasicLogins } from '../../../core/crawl/logins.ts';
import { maxPagesOf } from '../../../core/crawl/records.ts';
import { keptRouteOf, type Seed } from '../../../core/crawl/seeds.ts';
import { sum } from '../../../core/crawl/slices.ts';
import { originOf, siteOf } from '../../../core/url/parts.ts';
import { rootOf } from '../../../core/url/scope.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import { admit } from './admit.ts';

const SEEDS_SHOWN = 100;
const MAX_SEED_ORIGINS_A_SITE = 50;

/** Seeds set the scope, and then join the crawl as any URL does. Admitting the same ones again changes nothing. */
export async function admitSeeds(tx: CrawlTransaction, seeds: Seed[]): Promise<void> {
  const { crawl } = tx;
  const routeOf = (seed: Seed): string => keptRouteOf(seed, crawl.options);
  const urls = seeds.map((seed) => seed.url + routeOf(seed));
  await Promise.all([tx.loadRoots(urls), tx.loadSites(urls.map(siteOf))]);
  for (const url of urls) {
    if (!tx.addRoot(rootOf(url, crawl.options.scope, true))) continue;
    crawl.scopeVersion++;
    if (crawl.tally.counts.fetched > 0 && crawl.options.scope !== 'any') crawl.hasLateSeeds = true;
    const { seedOrigins } = tx.editSite(siteOf(url));
    if (!seedOrigins.includes(originOf(url)) && seedOrigins.length < MAX_SEED_ORIGINS_A_SITE)
      seedOrigins.push(originOf(url));
  }
  const { lastSeq } = crawl.tally;
  const basicLogins = withBasicLogins(crawl.basicLogins, seeds);
  // Hosts learn of a new password as they do of an edit.
  if (lastSeq > 0 && JSON.stringify(basicLogins) !== JSON.stringify(crawl.basicLogins)) {
    crawl.epoch++;
    if (crawl.job) crawl.hasChangedLogin = true;
  }
  crawl.basicLogins = basicLogins;
  await admit(
    tx,
    seeds.map((seed) => ({
      url: (seed.asWritten ?? seed.url) + routeOf(seed),
      level: seed.level,
      depth: 0,
      seed: true,
    })),
  );
  crawl.seedCount += crawl.tally.lastSeq - lastSeq;
  crawl.seeds = [...new Set([...crawl.seeds, ...urls.slice(0, SEEDS_SHOWN)])].slice(0, SEEDS_SHOWN);

  // Hosts hand their work back if it holds the budget that a better seed needs, or holds that seed at its old priority.
  const { tally } = crawl;
  const best = Math.min(...seeds.map(({ level }) => level));
  const isShortOfBudget =
    tally.spent + (tally.waiting[best] ?? 0) > maxPagesOf(crawl) && sum(tally.leased.slice(best + 1)) > 0;
  if (isShortOfBudget || tx.changedRows().some(({ lease }) => lease !== null)) crawl.epoch++;
}
