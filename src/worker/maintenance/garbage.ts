// Collects the garbage in R2, and changes past their retention. It runs only while nothing is leased, when every pack is either recorded or abandoned.

import { isHtml } from '../../core/body/media-type.ts';
import type { StoredBody } from '../../core/crawl/messages.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { linksOfStored, readStored } from '../../core/crawl/stored-links.ts';
import { readableIn } from '../../core/crawl/url-records.ts';
import { LinkHashes, MAX_HASHES_A_PACK } from '../../core/url/link-hashes.ts';
import { framesOf, loseUnread, rowsStoredIn } from '../lifecycle/lost-bodies.ts';
import { decompress, deletePacks, listPacks, newPackKey, writePack } from '../store/bodies.ts';
import { deleteChanges, readLastExpired } from '../store/changes.ts';
import type { Pack } from '../store/packs.ts';
import { forgetEmptyPacks, readSparsePacks, unusedAmong } from '../store/packs.ts';
import { readVersionsIn } from '../store/versions.ts';
import { deleteCompletions } from '../store/webhooks.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';

const PACKS_A_COMMIT = 40;
const CHANGE_ROWS_A_COMMIT = 2000;
const BYTES_A_COMMIT = 8 * 1024 * 1024;

/** Moves the bodies still in use into one new pack, which leaves these empty. */
async function repack(tx: CrawlTransaction, site: string, packs: Pack[]): Promise<void> {
  const { context, crawl } = tx;
  const [stored, versions] = await Promise.all([rowsStoredIn(tx, packs), readVersionsIn(tx.db, crawl.id, packs)]);
  const bodies = [...stored, ...versions].flatMap(({ body }) => body ?? []);
  const frames = await framesOf(tx, bodies);
  await loseUnread(tx, bodies, frames);
  if (frames.size === 0) return;
  const pack = newPackKey(crawl.id);
  const parts: Uint8Array[] = [];
  const links = new LinkHashes(MAX_HASHES_A_PACK, crawl.options.dedupe);
  let bytes = 0;
  const append = (frame: Uint8Array): StoredBody => {
    parts.push(frame);
    bytes += frame.length;
    return { pack, offset: bytes - frame.length, length: frame.length };
  };
  for (const { row, body } of stored) {
    const frame = frames.get(body);
    if (!frame || !row.page.stored) continue;
    const moved = { ...row.page.stored, body: append(frame) };
    tx.put({ ...row, page: { ...row.page, stored: moved } });
    const html = readableIn(row, isHtml)?.body;
    const text = html ? decompress(frame.subarray(0, html.length)) : null;
    links.add(linksOfStored(row, readStored(row, text, crawl.options.userAgent)));
  }
  for (const version of versions) {
    const frame = version.body && frames.get(version.body);
    if (frame) tx.bodies.moveVersion(site, version, append(frame));
  }
  await writePack(context.env.BODIES, pack, parts);
  tx.bodies.addPack(pack, bytes, site, links.encode());
  crawl.usage.r2Writes++;
}

/** Answers whether any had expired. */
async function expireChanges({ context, db, crawl, now, statements }: CrawlTransaction): Promise<boolean> {
  const before = now - context.settings.changeRetentionMs;
  const expired = crawl.createdAt < before && (await readLastExpired(db, crawl.id, before, CHANGE_ROWS_A_COMMIT));
  if (!expired) return false;
  statements.push(deleteChanges(crawl.id, expired.last), deleteCompletions(crawl.id, before));
  crawl.expiredChanges = expired.last;
  crawl.expiredAt = expired.at;
  return true;
}

/**
 * Takes the next slice. Packs that no row knows are entered as empty, for a later slice to delete:
 * the commit proves that no other transaction was about to record one.
 */
export async function collectGarbage(tx: CrawlTransaction): Promise<void> {
  const { db, crawl } = tx;
  const { env } = tx.context;
  if (!crawl.tidy) return;
  const sparse = await readSparsePacks(db, crawl.id, PACKS_A_COMMIT);
  const { listAfter } = crawl.tidy;
  if (sparse.length > 0) {
    const empty = sparse.filter(({ live }) => live === 0).map(({ key }) => key);
    await deletePacks(env.BODIES, empty);
    tx.statements.push(...forgetEmptyPacks(crawl.id, empty));
    const [used = []] = slicesOf(
      sparse.filter(({ live }) => live > 0),
      BYTES_A_COMMIT,
      ({ live }) => live,
    );
    for (const [site, packs] of Map.groupBy(used, (pack) => pack.site)) await repack(tx, site, packs);
    return;
  }
  if (await expireChanges(tx)) return;
  const { keys, more } =
    listAfter === null ? { keys: [], more: false } : await listPacks(env.BODIES, crawl.id, listAfter);
  if (listAfter !== null) crawl.usage.r2Writes++;
  const abandoned = await unusedAmong(db, crawl.id, keys);
  for (const key of abandoned) tx.bodies.addPack(key, 0, '');
  crawl.tidy = more || abandoned.length > 0 ? { listAfter: more ? (keys.at(-1) ?? null) : null } : null;
}
