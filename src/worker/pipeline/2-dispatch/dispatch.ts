import { batchesOf, jsonBytes } from '../../../core/crawl/batches.ts';
import {
  isSitemap,
  isWaiting,
  maxPagesOf,
  type SiteRecord,
  sum,
  type UrlRecord,
  urlOf,
  waitingIn,
} from '../../../core/crawl/records.ts';
import type { Refusal } from '../../../core/crawl/states.ts';
import { readHungrySites, readRivals } from '../../store/sites.ts';
import { type Lane, readLanes } from '../../store/urls.ts';
import type { Ledger } from '../../transaction/transaction.ts';
import { allot, type Grant } from './budget.ts';
import { itemOf, LEASE_ITEM_BYTES, leaseOf } from './leases.ts';
import { turnAway } from './next-visit.ts';
import { place } from './placement.ts';

const URLS_A_COMMIT = 4000;
const SITES_A_COMMIT = 200;
/** Where hosts are keyed by address, each new site waits for DNS in mid-transaction. */
const LOOKUPS_A_COMMIT = 50;

const laneName = ({ site, tier, shape }: Lane): string => `${site} ${tier} ${shape}`;

async function grantsFor(ledger: Ledger): Promise<Grant[]> {
  const { context, crawl } = ledger;
  const { tally } = crawl;
  const maxPages = maxPagesOf(crawl);
  const room = context.settings.maxActiveHosts - tally.activeSites;
  const freeSites = context.settings.hostKey === 'ip' ? Math.min(room, LOOKUPS_A_COMMIT) : room;
  const waitingHere = sum(
    [...ledger.sites.values()].flatMap(({ shapes }) => Object.values(shapes).map(({ waiting }) => sum(waiting))),
  );
  const wanted = waitingHere < waitingIn(tally) ? Math.min(Math.max(freeSites, 1), SITES_A_COMMIT) : 0;
  const hungry = wanted > 0 && freeSites > 0 ? await readHungrySites(context.db, crawl.id, wanted) : [];
  ledger.adoptSites(hungry);

  // No shape can have had its share before half of the budget is asked for.
  const isScarce = (tally.spent + sum(tally.waiting)) * 2 >= maxPages;
  const rivals = isScarce ? await readRivals(context.db, crawl.id, [...ledger.sites.keys()]) : [];
  const sites = [...ledger.sites.values()].filter(({ lookup }) => (lookup?.retryAt ?? 0) <= ledger.now);
  const grants = allot({ sites, tally, maxPages, rivals, freeSites, limit: URLS_A_COMMIT });
  const granted = sum(grants.map(({ count }) => count));
  const isCutShort =
    hungry.length === SITES_A_COMMIT || (freeSites < room && new Set(grants.map(({ site }) => site)).size >= freeSites);
  if (granted === URLS_A_COMMIT || (granted > 0 && isCutShort)) ledger.more = true;
  return grants;
}

/** The best waiting rows of each lane. Those admitted in this transaction are leased before they are ever written as waiting. */
async function rowsFor(ledger: Ledger, grants: Grant[]): Promise<UrlRecord[]> {
  const fresh = Map.groupBy(ledger.changedRows().filter(isWaiting), laneName);
  const stale = Map.groupBy(ledger.staleWaitingRows(), laneName);
  const toRead = grants.flatMap((grant) => {
    const waiting = ledger.sites.get(grant.site)?.shapes[grant.shape]?.waiting[grant.tier] ?? 0;
    const isStored = waiting > (fresh.get(laneName(grant))?.length ?? 0);
    return isStored ? [{ ...grant, count: grant.count + (stale.get(laneName(grant))?.length ?? 0) }] : [];
  });
  const read = await ledger.adopt(await readLanes(ledger.context.db, ledger.crawl.id, toRead));
  const stored = Map.groupBy(read.filter(isWaiting), laneName);
  return grants.flatMap((grant) =>
    [...new Set([...(fresh.get(laneName(grant)) ?? []), ...(stored.get(laneName(grant)) ?? [])])]
      .sort((a, b) => a.depth - b.depth || a.seq - b.seq)
      .slice(0, grant.count),
  );
}

/** The options may have been edited since the row was admitted. */
function refuse({ rules }: Ledger, row: UrlRecord): Refusal | null {
  if (isSitemap(row) || row.page.seed) return null;
  return (
    rules.refusePattern(urlOf(row)) ??
    rules.refuseDepth(row.depth) ??
    (row.page.stored ? null : rules.refusePreset(urlOf(row)))
  );
}

function lease(ledger: Ledger, site: SiteRecord, rows: UrlRecord[]): void {
  const entries = rows.sort((a, b) => a.seq - b.seq).map((row) => ({ row, item: itemOf(row) }));
  for (const part of batchesOf(entries, LEASE_ITEM_BYTES, ({ item }) => jsonBytes(item))) {
    const id = site.nextLease++;
    for (const { row } of part) {
      ledger.put({ ...row, lease: id });
      ledger.charge(row, 1);
    }
    ledger.leases.push(
      leaseOf(
        site,
        id,
        ledger.crawl.epoch,
        part.map(({ item }) => item),
      ),
    );
  }
}

/** For a URL that has just refunded the budget of a request already made, which no other URL may be given. */
export function leaseAtOnce(ledger: Ledger, key: string): void {
  const row = ledger.get(key) as UrlRecord;
  if (ledger.crawl.status !== 'running' || ledger.crawl.ending !== null || refuse(ledger, row)) return;
  lease(ledger, ledger.editSite(row.site), [row]);
}

/** Fills the hosts' windows from the waiting URLs, and reserves budget for each. */
export async function dispatch(ledger: Ledger): Promise<void> {
  if (waitingIn(ledger.crawl.tally) === 0) return;
  const grants = await grantsFor(ledger);
  if (grants.length === 0) return;
  const allowed = (await rowsFor(ledger, grants)).filter((row) => {
    const refusal = refuse(ledger, row);
    if (refusal) turnAway(ledger, row, refusal);
    return !refusal;
  });
  for (const [site, rows] of await place(ledger, allowed)) lease(ledger, site, rows);
}
