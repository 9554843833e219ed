// Pages whose pack is missing from the bucket are fetched again, whatever their validators say.

import type { StoredBody } from '../../core/crawl/messages.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { levelOf } from '../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { log } from '../platform/log.ts';
import type { Frames } from '../store/bodies.ts';
import { listPacks, readFrames } from '../store/bodies.ts';
import type { Pack } from '../store/packs.ts';
import { pagesIn, readLivePackKeys, readPacks } from '../store/packs.ts';
import { readVersionsIn } from '../store/versions.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { reopen } from './status.ts';

const PACKS_A_CHECK = 1000;
const LOST_PACKS_A_COMMIT = 40;

/** The rows that still point into these packs. */
export async function rowsStoredIn(
  tx: CrawlTransaction,
  packs: Pack[],
): Promise<{ row: UrlRecord; body: StoredBody }[]> {
  const ids = pagesIn(packs);
  await tx.load([...ids.values()]);
  return [...ids.keys()].flatMap((key) => {
    const row = tx.get(key);
    const body = row?.page.stored?.body;
    return row && body && packs.some((pack) => pack.key === body.pack) ? [{ row, body }] : [];
  });
}

/** A round counts a URL once, however often it asks for it. One that has ended gets budget and time for the repair. */
export function fetchAgain(tx: CrawlTransaction, row: UrlRecord): void {
  const { crawl, now } = tx;
  if (crawl.ending === 'page-limit' || crawl.ending === 'time-limit') {
    crawl.repairsAfter = crawl.ending;
    crawl.elapsedMs = 0;
    if (crawl.resumedAt !== null) crawl.resumedAt = now;
  }
  if (crawl.repairsAfter || (row.page.fetchedAt ?? 0) >= crawl.roundStartedAt) tx.charge(row, -1);
  tx.requeue({ ...row, tier: levelOf(row.tier) });
  if (crawl.status !== 'cancelled') reopen(crawl, now);
}

export function askForBodyAudit(crawl: CrawlRecord): void {
  crawl.bodyAudit.after ??= '';
}

/** The rest of each row stays, so that the same page coming again is no change. */
export async function loseBodies(tx: CrawlTransaction, packKeys: string[]): Promise<void> {
  const packs = await readPacks(tx.db, tx.crawl.id, [...new Set(packKeys)]);
  const [lost, versions] = await Promise.all([rowsStoredIn(tx, packs), readVersionsIn(tx.db, tx.crawl.id, packs)]);
  for (const { key, site } of packs)
    for (const version of versions) if (version.body?.pack === key) tx.bodies.moveVersion(site, version, undefined);
  for (const { row } of lost) {
    const bare = { ...row, page: { ...row.page, stored: row.page.stored && { ...row.page.stored, body: undefined } } };
    if (row.state === 'fetched') fetchAgain(tx, bare);
    else tx.put(bare);
  }
  if (lost.length === 0) return;
  log('warn', 'bodies-lost', { crawl: tx.crawl.id, count: lost.length });
  // One lost pack is seldom the only one.
  askForBodyAudit(tx.crawl);
}

/** Reads stored bodies, and counts what that costs. Those of a lost pack are left out. */
export async function framesOf({ context, crawl }: CrawlTransaction, bodies: StoredBody[]): Promise<Frames> {
  const { frames, reads } = await readFrames(context.env.BODIES, bodies);
  crawl.usage.r2Reads += reads;
  return frames;
}

export function loseUnread(tx: CrawlTransaction, bodies: StoredBody[], frames: Frames): Promise<void> {
  const packKeys = bodies.flatMap((body) => (frames.has(body) ? [] : body.pack));
  return loseBodies(tx, packKeys);
}

/** Compares a slice of the packs in use with what the bucket lists. */
export async function auditBodies(tx: CrawlTransaction): Promise<void> {
  const { crawl, context, now } = tx;
  const { after } = crawl.bodyAudit;
  if (after === null) return;
  const [used, { keys, more }] = await Promise.all([
    readLivePackKeys(tx.db, crawl.id, after, PACKS_A_CHECK),
    listPacks(context.env.BODIES, crawl.id, after),
  ]);
  crawl.usage.r2Writes++;
  const listed = new Set(keys);
  const missing = used.filter((key) => !listed.has(key) && (!more || key < (keys.at(-1) ?? '')));
  const lost = missing.slice(0, LOST_PACKS_A_COMMIT);
  await loseBodies(tx, lost);
  const ends = [
    more && keys.at(-1),
    used.length === PACKS_A_CHECK && used.at(-1),
    lost.length < missing.length && lost.at(-1),
  ];
  crawl.bodyAudit = { at: now, after: ends.filter((end) => typeof end === 'string').sort()[0] ?? null };
}
