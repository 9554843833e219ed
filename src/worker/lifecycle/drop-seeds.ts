// A dropped seed keeps what was stored. Later rounds fetch it, and its part of the scope, only if another seed leads there.

import { notKnown } from '../../core/crawl/errors.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { idOf } from '../../core/crawl/records.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { UNREACHED, urlOf } from '../../core/crawl/url-records.ts';
import { originOf } from '../../core/url/parts.ts';
import { rootOf } from '../../core/url/scope.ts';
import { deleteRoots } from '../store/roots.ts';
import { readSeedsOn } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { reopenSkipped } from './plan.ts';
import { reopen, requireStatus } from './status.ts';

const MAX_HOPS = 20;

/** Where a seed redirects to is marked as one too, but has a referrer and was never counted. */
export function forgetSeed(crawl: CrawlRecord, row: UrlRecord): void {
  const others = crawl.seeds.filter((url) => idOf(crawl, url).key !== row.key);
  if (row.page.referrer === undefined) crawl.seedCount = Math.max(0, crawl.seedCount - 1);
  crawl.seeds = others;
}

/** The rows, and those that are seeds only because these redirect to them. */
async function withTargets(tx: CrawlTransaction, seeds: UrlRecord[]): Promise<Set<UrlRecord>> {
  const all = new Set(seeds);
  for (let [rows, hops] = [seeds, 0]; rows.length > 0 && hops < MAX_HOPS; hops++) {
    const ids = rows.flatMap(({ state, page }) =>
      state === 'redirected' && page.redirectTo ? tx.idOf(page.redirectTo) : [],
    );
    await tx.load(ids);
    rows = ids
      .flatMap(({ key }) => tx.get(key) ?? [])
      .filter((row) => row.page.seed && row.page.referrer && !all.has(row));
    for (const row of rows) all.add(row);
  }
  return all;
}

async function dropRoots(tx: CrawlTransaction, dropped: UrlRecord[]): Promise<void> {
  const { crawl } = tx;
  const rootUrlOf = (url: string): string => rootOf(url, crawl.options.scope, false).url;
  const keys = new Set(dropped.map(({ key }) => key));
  const left = (await readSeedsOn(tx.db, crawl.id, [...new Set(dropped.map(({ site }) => site))])).filter(
    ({ key }) => !keys.has(key),
  );
  const needed = new Set(left.map(({ url }) => rootUrlOf(url)));
  const roots = dropped
    .map((row) => rootOf(urlOf(row), crawl.options.scope, false))
    .filter(({ url }) => !needed.has(url));
  tx.statements.push(...deleteRoots(crawl.id, roots));
  crawl.joinedScope = crawl.joinedScope.filter((url) => !roots.some((root) => root.url === url));
  const origins = new Set(left.map(({ url }) => originOf(url)));
  for (const { site: name } of dropped) {
    const site = tx.editSite(name);
    site.seedOrigins = site.seedOrigins.filter((origin) => origins.has(origin));
  }
}

export async function dropSeeds(tx: CrawlTransaction, urls: string[]): Promise<void> {
  const { crawl, now } = tx;
  requireStatus(crawl, 'drop seeds', ['running', 'paused', 'completed']);
  const ids = urls.map((url) => tx.idOf(url));
  await tx.load(ids);
  const rows = ids.map(({ key }, place) => tx.get(key) ?? notKnown(urls[place] as string));
  const dropped = [
    ...(await withTargets(
      tx,
      rows.filter(({ page }) => page.seed),
    )),
  ];
  if (dropped.length === 0) return;
  for (const row of dropped) {
    forgetSeed(crawl, row);
    tx.put({ ...row, depth: UNREACHED, page: { ...row.page, seed: undefined } });
  }
  await dropRoots(tx, dropped);
  crawl.hasDroppedSeeds = true;
  crawl.epoch++;
  // Links to a seed were of no interest until now.
  reopenSkipped(crawl, [], true);
  reopen(crawl, now);
}
