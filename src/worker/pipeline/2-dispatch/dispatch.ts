import { maxPagesOf, waitingIn } from '../../../core/crawl/records.ts';
import type { SiteRecord } from '../../../core/crawl/site-records.ts';
import { summarize } from '../../../core/crawl/site-records.ts';
import { jsonBytes, slicesOf, sum } from '../../../core/crawl/slices.ts';
import type { Refusal } from '../../../core/crawl/states.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { isSitemap, isWaiting, UNREACHED, urlOf } from '../../../core/crawl/url-records.ts';
import { readIdleSitesWithWork, readRivals } from '../../store/sites.ts';
import { type Lane, readLanes } from '../../store/urls.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import { refuseUnsafeRow } from '../1-admit/admit.ts';
import { allocateBudget, type Grant } from './budget.ts';
import { itemOf, LEASE_ITEM_BYTES, leaseOf } from './leases.ts';
import { skipWaiting } from './next-visit.ts';
import { place } from './placement.ts';

const URLS_A_COMMIT = 4000;
const SITES_A_COMMIT = 200;
/** Where hosts are keyed by address, each new site waits for DNS in mid-transaction. */
const LOOKUPS_A_COMMIT = 50;

const laneName = ({ site, tier, shape }: Lane): string => `${site} ${tier} ${shape}`;

async function grantsFor(tx: CrawlTransaction, tiers: number): Promise<Grant[]> {
  const { context, crawl } = tx;
  const { tally } = crawl;
  const maxPages = maxPagesOf(crawl);
  const room = context.settings.maxActiveHosts - tally.activeSites;
  const freeSites = context.settings.hostKey === 'ip' ? Math.min(room, LOOKUPS_A_COMMIT) : room;
  const waitingHere = sum(
    [...tx.sites.values()].flatMap(({ shapes }) => Object.values(shapes).map(({ waiting }) => sum(waiting))),
  );
  const wanted = waitingHere < waitingIn(tally) ? Math.min(Math.max(freeSites, 1), SITES_A_COMMIT) : 0;
  // No shape can have had its share before half of the budget is asked for.
  const isScarce = (tally.spent + sum(tally.waiting)) * 2 >= maxPages;
  const activeHere = [...tx.sites.values()].filter((site) => isScarce && summarize(site).leased > 0).length;
  const [idle, rivals] = await Promise.all([
    wanted > 0 && freeSites > 0 ? readIdleSitesWithWork(tx.db, crawl.id, wanted) : [],
    isScarce && activeHere < tally.activeSites ? readRivals(tx.db, crawl.id, [...tx.sites.keys()]) : [],
  ]);
  tx.adoptSites(idle);

  const sites = [...tx.sites.values()].filter(({ lookup }) => (lookup?.retryAt ?? 0) <= tx.now);
  const limit = tx.sized(URLS_A_COMMIT);
  const grants = allocateBudget({ sites, tally, maxPages, rivals, freeSites, limit, tiers, owed: crawl.revisits.owed });
  const granted = sum(grants.map(({ count }) => count));
  const isCutShort =
    idle.length === SITES_A_COMMIT || (freeSites < room && new Set(grants.map(({ site }) => site)).size >= freeSites);
  if (granted === limit || (granted > 0 && isCutShort)) tx.more = true;
  return grants;
}

/** The best waiting rows of each lane. Those admitted in this transaction are leased before they are ever written as waiting. */
async function rowsFor(tx: CrawlTransaction, grants: Grant[]): Promise<UrlRecord[]> {
  const fresh = Map.groupBy(tx.changedRows().filter(isWaiting), laneName);
  const stale = Map.groupBy(tx.staleWaitingRows(), laneName);
  const toRead = grants.flatMap((grant) => {
    const waiting = tx.sites.get(grant.site)?.shapes[grant.shape]?.waiting[grant.tier] ?? 0;
    const isStored = waiting > (fresh.get(laneName(grant))?.length ?? 0);
    return isStored ? [{ ...grant, count: grant.count + (stale.get(laneName(grant))?.length ?? 0) }] : [];
  });
  const read = await tx.adopt(await readLanes(tx.db, tx.crawl.id, toRead));
  const stored = Map.groupBy(read.filter(isWaiting), laneName);
  return grants.flatMap((grant) =>
    [...new Set([...(fresh.get(laneName(grant)) ?? []), ...(stored.get(laneName(grant)) ?? [])])]
      .sort((a, b) => a.depth - b.depth || a.seq - b.seq)
      .slice(0, grant.count),
  );
}

/** The options or the seeds may have been edited since the row was admitted. */
export function refuseByOptions(tx: CrawlTransaction, row: UrlRecord): Refusal | null {
  const { crawl, rules, roots } = tx;
  const url = urlOf(row);
  const unsafe = isSitemap(row) ? null : refuseUnsafeRow(tx, row.site, url, row.page);
  if (unsafe || row.page.seed) return unsafe;
  if (
    crawl.hasDroppedSeeds &&
    (row.depth >= UNREACHED || !(isSitemap(row) ? roots.coversHost(url) : roots.covers(url)))
  )
    return { reason: 'out-of-scope', detail: 'Only a seed that has been dropped led to it.' };
  return isSitemap(row) ? null : (rules.refusePattern(url) ?? rules.refuseDepth(row.depth));
}

export function refuseQueued(tx: CrawlTransaction, row: UrlRecord): Refusal | null {
  const isExempt = isSitemap(row) || row.page.seed || (row.page.stored && row.page.role !== 'preset');
  return refuseByOptions(tx, row) ?? (isExempt ? null : tx.rules.refusePreset(urlOf(row)));
}

function lease(tx: CrawlTransaction, site: SiteRecord, rows: UrlRecord[]): void {
  const entries = rows
    .sort((a, b) => a.seq - b.seq)
    .map((row) => ({ row, item: itemOf(row, site, tx.crawl.options, tx.rules) }));
  for (const part of slicesOf(entries, LEASE_ITEM_BYTES, ({ item }) => jsonBytes(item))) {
    const id = site.nextLease++;
    for (const { row } of part) {
      tx.put({ ...row, lease: id });
      tx.charge(row, 1);
    }
    tx.leases.push(
      leaseOf(
        site,
        id,
        tx.crawl.epoch,
        part.map(({ item }) => item),
      ),
    );
  }
}

/** For a URL that has just refunded the budget of a request already made, which no other URL may be given. */
export function leaseAtOnce(tx: CrawlTransaction, key: string): void {
  const row = tx.get(key) as UrlRecord;
  if (tx.crawl.status !== 'running' || tx.crawl.ending !== null || refuseQueued(tx, row)) return;
  lease(tx, tx.editSite(row.site), [row]);
}

/** Fills the hosts' windows from the waiting URLs of the first `tiers`, and reserves budget for each. */
export async function dispatch(tx: CrawlTransaction, tiers: number): Promise<void> {
  if (waitingIn(tx.crawl.tally) === 0) return;
  const grants = await grantsFor(tx, tiers);
  if (grants.length === 0) return;
  const allowed = (await rowsFor(tx, grants)).filter((row) => {
    const refusal = refuseQueued(tx, row);
    if (refusal) skipWaiting(tx, row, refusal);
    return !refusal;
  });
  for (const [site, rows] of await place(tx, allowed)) lease(tx, site, rows);
}
