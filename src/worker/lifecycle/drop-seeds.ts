// A dropped seed keeps what was stored. Later rounds fetch it, and its part of the scope, only if another seed leads there.

import { notKnown } from '../../core/crawl/errors.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { idOf } from '../../core/crawl/records.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { UNREACHED, urlOf } from '../../core/crawl/url-records.ts';
import { originOf, siteOf } from '../../core/url/parts.ts';
import type { Root } from '../../core/url/scope.ts';
import { rootOf } from '../../core/url/scope.ts';
import { MAX_HOPS } from '../pipeline/3-fetch/request/redirect-chain.ts';
import { deleteRoots } from '../store/roots.ts';
import { readSeedsOn } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { reopenSkipped } from './plan.ts';
import { reopen, requireNotCancelled } from './status.ts';

/** Where a seed redirects to is marked as one too, but has a referrer and was never counted. */
export function forgetSeed(crawl: CrawlRecord, row: UrlRecord): void {
  const others = crawl.seeds.filter((url) => idOf(crawl, url).key !== row.key);
  if (row.page.referrer === undefined) crawl.seedCount = Math.max(0, crawl.seedCount - 1);
  crawl.seeds = others;
}

type Seeds = Awaited<ReturnType<typeof readSeedsOn>>;

/** The rows with those that are seeds only because these have redirected to them, and every seed on the sites of all. */
async function withTargets(
  tx: CrawlTransaction,
  rows: UrlRecord[],
): Promise<{ dropped: Map<string, UrlRecord>; seeds: Seeds }> {
  const dropped = new Map(rows.map((row) => [row.key, row]));
  const seeds: Seeds = [];
  const read = new Set<string>();
  for (let [last, hops] = [rows, 0]; last.length > 0 && hops < MAX_HOPS; hops++) {
    const sites = new Set(last.flatMap(({ site, page }) => [site, page.redirectTo ? siteOf(page.redirectTo) : site]));
    for (const seed of await readSeedsOn(tx.db, tx.crawl.id, [...sites.difference(read)])) seeds.push(seed);
    for (const site of sites) read.add(site);
    const led = seeds.filter(({ key, isLed }) => isLed && !dropped.has(key));
    await tx.load(led);
    last = led
      .flatMap(({ key }) => tx.get(key) ?? [])
      .filter(({ page }) => page.referrer && dropped.has(tx.idOf(page.referrer).key));
    for (const row of last) dropped.set(row.key, row);
  }
  return { dropped, seeds };
}

function dropRoots(tx: CrawlTransaction, dropped: UrlRecord[], left: Seeds): void {
  const { crawl } = tx;
  const rootFor = (url: string): Root => rootOf(url, crawl.options.scope, false);
  const needed = new Set(left.map(({ url }) => rootFor(url).url));
  const roots = dropped.map((row) => rootFor(urlOf(row))).filter(({ url }) => !needed.has(url));
  tx.statements.push(...deleteRoots(crawl.id, roots));
  crawl.joinedScope = crawl.joinedScope.filter((url) => !roots.some((root) => root.url === url));
  // Only a seed that the user gave earns its origin the crawl's headers.
  const origins = new Set(left.flatMap(({ url, isLed }) => (isLed ? [] : originOf(url))));
  for (const { site: name } of dropped) {
    const site = tx.editSite(name);
    for (const origin of site.seedOrigins) if (!origins.has(origin)) delete crawl.basicLogins?.[origin];
    site.seedOrigins = site.seedOrigins.filter((origin) => origins.has(origin));
  }
}

export async function dropSeeds(tx: CrawlTransaction, urls: string[]): Promise<void> {
  const { crawl, now } = tx;
  requireNotCancelled(crawl, 'drop seeds');
  const ids = urls.map((url) => tx.idOf(url));
  await tx.load(ids);
  const rows = ids.map(({ key }, place) => tx.get(key) ?? notKnown(urls[place] as string));
  // An erased seed is no longer marked as one, but its part of the scope has stayed.
  const { dropped, seeds } = await withTargets(
    tx,
    rows.filter(({ page }) => page.seed || page.isErased),
  );
  if (dropped.size === 0) return;
  for (const row of dropped.values()) {
    if (row.page.seed) forgetSeed(crawl, row);
    tx.put({ ...row, depth: UNREACHED, page: { ...row.page, seed: undefined } });
  }
  dropRoots(
    tx,
    [...dropped.values()],
    seeds.filter(({ key }) => !dropped.has(key)),
  );
  crawl.hasDroppedSeeds = true;
  crawl.epoch++;
  // Links to a seed were of no interest until now.
  reopenSkipped(crawl, [], true);
  reopen(crawl, now);
}
