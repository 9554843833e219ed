// After an edit of `dedupe.ignoreParams`, gives each row the key that its URL now has. Nothing is leased meanwhile.

import type { SiteRecord } from '../../core/crawl/site-records.ts';
import { inTurn, levelOf } from '../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { urlOf, withReview } from '../../core/crawl/url-records.ts';
import { asVariant, byClaim, isWorthARow, underKey, variantKeyOf } from '../../core/crawl/variants.ts';
import { leavePlan } from '../../core/freshness/budget.ts';
import { admit, type Candidate, shapeOn } from '../pipeline/1-admit/admit.ts';
import { readOriginals } from '../store/originals.ts';
import { allVersionsOf } from '../store/versions.ts';
import { noteFingerprint, type Originals } from '../transaction/likely-copies.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';

/** By key, the rows whose URLs have it. A row that is in the way and belongs elsewhere moves too. */
async function claimantsOf(tx: CrawlTransaction, rows: UrlRecord[]): Promise<Map<string, UrlRecord[]>> {
  const keyOf = (row: UrlRecord): string => tx.idOf(urlOf(row)).key;
  const all = new Set<UrlRecord>();
  let last = rows.filter((row) => row.key !== keyOf(row));
  while (last.length > 0) {
    for (const row of last) all.add(row);
    const ids = last.map((row) => tx.idOf(urlOf(row)));
    await tx.load(ids);
    last = ids.flatMap(({ key }) => tx.get(key) ?? []).filter((row) => !all.has(row));
  }
  return Map.groupBy(all, keyOf);
}

/** The way by which the crawl came to this row, for whichever now has its key. */
function sightingOf(row: UrlRecord): Candidate {
  const { referrer, seed, wasSeed, stray } = row.page;
  return {
    url: urlOf(row),
    depth: row.depth,
    level: levelOf(row.tier),
    referrer,
    seed: seed ?? wasSeed,
    barren: stray,
  };
}

/** Undoes what a row that is losing its page counts for outside itself. */
function release({ crawl, bodies }: CrawlTransaction, { key, page }: UrlRecord): void {
  if (page.visits && crawl.plan) leavePlan(crawl.plan, page.visits);
  if (page.seed && page.referrer === undefined) crawl.seedCount = Math.max(0, crawl.seedCount - 1);
  if (page.version) bodies.dropVersions(allVersionsOf(key));
}

function retire(tx: CrawlTransaction, row: UrlRecord, keeper: UrlRecord, originals: Originals): void {
  const variant = asVariant(row, keeper);
  if (row.page.stored) tx.tell(row, 'removed');
  tx.put({ ...variant, page: noteFingerprint(tx, originals, row, variant.page, false) });
}

function revive(tx: CrawlTransaction, row: UrlRecord): void {
  tx.requeue(inTurn({ ...row, page: { ...row.page, isVariant: undefined, wasSeed: undefined } }, tx.crawl));
}

async function settle(tx: CrawlTransaction, claimants: Map<string, UrlRecord[]>): Promise<void> {
  const moves = new Map<UrlRecord, UrlRecord | null>();
  const retired: [variant: UrlRecord, keeper: UrlRecord][] = [];
  const sightings: Candidate[] = [];
  for (const [key, rows] of claimants) {
    const [keeper, ...others] = byClaim(rows, key) as [UrlRecord, ...UrlRecord[]];
    if (keeper.key !== key) {
      moves.set(keeper, underKey(keeper, key, shapeOn(tx.sites.get(keeper.site) as SiteRecord, key)));
      if (keeper.page.version) tx.bodies.moveVersions(keeper.key, key);
      if (keeper.page.wasSeed) sightings.push(sightingOf(keeper));
    }
    for (const row of others) {
      const isKept = isWorthARow(row, keeper);
      if (isKept && row.page.isVariant) continue;
      const variant = isKept ? underKey(row, variantKeyOf(row, key)) : null;
      release(tx, row);
      moves.set(row, variant);
      if (variant) retired.push([variant, keeper]);
      if (!keeper.page.isErased) sightings.push(sightingOf(row));
    }
  }
  const fingerprints = retired.flatMap(([{ page }]) => page.stored?.content.fingerprint ?? []);
  const originals = await readOriginals(tx.db, tx.crawl.id, fingerprints);
  tx.move(moves);
  for (const row of moves.values()) if (row?.page.isVariant) revive(tx, row);
  for (const [row, keeper] of retired) retire(tx, row, keeper, originals);
  await admit(tx, sightings);
}

export async function rekey(tx: CrawlTransaction, rows: UrlRecord[]): Promise<void> {
  // Prints, and the hashes of links, were made without the parameters that were ignored then.
  const marked = rows.map((row) => {
    tx.bodies.outdateLinks(row.page.stored?.body);
    if (row.page.print) tx.put({ ...row, page: withReview(row.page, 'copies') });
    return tx.get(row.key) as UrlRecord;
  });
  await settle(tx, await claimantsOf(tx, marked));
}
