// Reads likely copies in full, groups those that are, and names each group's original.

import { isText } from '../../../core/body/media-type.ts';
import { copyPrintOf } from '../../../core/changes/digest.ts';
import { originalAmong } from '../../../core/crawl/copies.ts';
import { hasText } from '../../../core/crawl/indexable.ts';
import type { StoredBody } from '../../../core/crawl/messages.ts';
import { readableOf } from '../../../core/crawl/readable.ts';
import { slicesOf } from '../../../core/crawl/slices.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { readableIn, storedPageOf, urlOf, withoutReview, withReview } from '../../../core/crawl/url-records.ts';
import { framesOf, loseUnread } from '../../lifecycle/lost-bodies.ts';
import { decompressSized } from '../../store/bodies.ts';
import { readOriginals } from '../../store/originals.ts';
import { readCopies } from '../../store/row-lists.ts';
import { holderOf } from '../../transaction/likely-copies.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';

const BODY_BYTES_A_COMMIT = 6 * 1024 * 1024;
/** Over all the groups of one commit. */
const MEMBERS_A_COMMIT = 4000;
/** In a larger group, a later copy keeps the `duplicateOf` that it was given until it next changes. */
const MEMBERS_A_GROUP = 200;

const bodyToRead = ({ page: { stored } }: UrlRecord): StoredBody | undefined =>
  stored && hasText(stored.content) ? readableOf(stored).body : undefined;
const isWaitingForPrint = ({ page }: UrlRecord): boolean => page.review?.includes('copies') ?? false;

async function loadUrls(tx: CrawlTransaction, urls: (string | undefined)[]): Promise<UrlRecord[]> {
  const ids = urls.flatMap((url) => (url === undefined ? [] : tx.idOf(url)));
  await tx.load(ids);
  return [...new Set(ids.flatMap(({ key }) => tx.get(key) ?? []))];
}

/** The pages that first had these rows' fingerprints. A fingerprint that has been given up goes to the row. */
async function holdersOf(tx: CrawlTransaction, rows: UrlRecord[]): Promise<(string | undefined)[]> {
  const stored = rows.flatMap((row) => (row.page.stored ? { row, ...row.page.stored.content } : []));
  const originals = await readOriginals(
    tx.db,
    tx.crawl.id,
    stored.map(({ fingerprint }) => fingerprint),
  );
  return stored.map(({ row, fingerprint }) => {
    if (!holderOf(tx, originals, fingerprint)) tx.originals.set(fingerprint, urlOf(row));
    return holderOf(tx, originals, fingerprint);
  });
}

/** As many rows as one commit can read, each with the pages that it may be a copy of, so that they move together. */
async function sliceWithRivals(tx: CrawlTransaction, rows: UrlRecord[]): Promise<UrlRecord[]> {
  const bytesOf = (row: UrlRecord): number => (bodyToRead(row) && readableIn(row, isText)?.bytes) ?? 0;
  const [slice = []] = slicesOf(rows, BODY_BYTES_A_COMMIT / 2, bytesOf);
  const named = await loadUrls(tx, [...(await holdersOf(tx, slice)), ...slice.map(({ page }) => page.duplicateOf)]);
  const rivals = named.filter((row) => isWaitingForPrint(row) || (row.page.stored && !row.page.print));
  const [now = [], ...later] = slicesOf(
    rivals.filter((row) => !slice.includes(row)),
    BODY_BYTES_A_COMMIT / 2,
    bytesOf,
  );
  for (const row of later.flat()) tx.put({ ...row, page: withReview(row.page, 'copies') });
  return [...slice, ...now];
}

function printOf({ crawl }: CrawlTransaction, row: UrlRecord, frame: Uint8Array | undefined): string | undefined {
  const content = row.page.stored?.content;
  if (!content || !frame) return content?.hash.slice(0, 16);
  const page = storedPageOf(row, content, decompressSized(frame, readableOf({ content }).bytes), crawl.options.content);
  return copyPrintOf(page, content.title ?? '', crawl.options.dedupe.ignoreParams);
}

/** Answers the prints that the rows have left or joined. */
async function regroup(tx: CrawlTransaction, rows: UrlRecord[]): Promise<Set<string>> {
  const bodies = rows.flatMap((row) => bodyToRead(row) ?? []);
  const frames = await framesOf(tx, bodies);
  const prints = new Set<string | undefined>();
  for (const row of rows) {
    const body = bodyToRead(row);
    const print = printOf(tx, row, body && frames.get(body));
    prints.add(row.page.print).add(print);
    tx.put({ ...row, page: { ...withoutReview(row.page, 'copies'), print } });
  }
  await loseUnread(tx, bodies, frames);
  return new Set([...prints].filter((print) => print !== undefined));
}

export async function reviewCopies(tx: CrawlTransaction, waiting: UrlRecord[]): Promise<void> {
  if (waiting.length === 0) return;
  const rows = await sliceWithRivals(tx, waiting);
  const prints = await regroup(tx, rows);
  const most = Math.min(MEMBERS_A_GROUP, Math.ceil(tx.sized(MEMBERS_A_COMMIT) / prints.size));
  const ids = [...rows, ...(await readCopies(tx.db, tx.crawl.id, [...prints], most))];
  await tx.load(ids);
  const listed = ids.flatMap(({ key }) => tx.get(key) ?? []);
  const named = await loadUrls(
    tx,
    listed.flatMap(({ page }) => [page.duplicateOf, page.stored?.content.canonical]),
  );
  const members = [...new Set([...listed, ...named])].filter(
    (row) => prints.has(row.page.print ?? '') && !isWaitingForPrint(row),
  );
  const originals: UrlRecord[] = [];
  for (const group of Map.groupBy(members, ({ page }) => page.print).values()) {
    const original = originalAmong(group, (url) => tx.idOf(url).key) as UrlRecord;
    originals.push(original);
    for (const row of group) {
      const duplicateOf = row === original ? undefined : urlOf(original);
      if (duplicateOf !== row.page.duplicateOf) tx.put({ ...row, page: { ...row.page, duplicateOf } });
    }
  }
  // While the fingerprint had no holder, a new copy may have taken it and passed for unique.
  for (const row of await loadUrls(tx, await holdersOf(tx, originals)))
    if (row.page.stored && !row.page.print) tx.put({ ...row, page: withReview(row.page, 'copies') });
}
