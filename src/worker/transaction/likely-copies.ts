// Pages with one fingerprint are likely copies. The review at the end of the round reads them in full, and decides.

import type { PageRecord, UrlRecord } from '../../core/crawl/url-records.ts';
import { urlOf, withReview } from '../../core/crawl/url-records.ts';
import type { CrawlTransaction } from './transaction.ts';

/** The URL first seen with each fingerprint, as D1 holds it. */
export type Originals = Map<string, string>;

export const holderOf = (tx: CrawlTransaction, originals: Originals, fingerprint: string): string | undefined =>
  (tx.originals.has(fingerprint) ? tx.originals.get(fingerprint) : originals.get(fingerprint)) ?? undefined;

/** The page that is to replace the row's, marked if it may have become a copy or ceased to be one. */
export function noteFingerprint(
  tx: CrawlTransaction,
  originals: Originals,
  row: UrlRecord,
  page: PageRecord,
  isModified: boolean,
): PageRecord {
  const url = urlOf(row);
  const [before, after] = [row.page.stored?.content.fingerprint, page.stored?.content.fingerprint];
  if (before !== undefined && before !== after && holderOf(tx, originals, before) === url)
    tx.originals.set(before, null);
  if (after === undefined)
    return page.print ? withReview({ ...page, duplicateOf: undefined }, 'copies') : { ...page, duplicateOf: undefined };
  if (!holderOf(tx, originals, after)) tx.originals.set(after, url);
  const holder = holderOf(tx, originals, after);
  const isJudged = page.print !== undefined && !isModified;
  if (isJudged || (holder === url && !page.print && !page.duplicateOf)) return page;
  // A new page stays out of the index until then. One that is in it stays in.
  return withReview(before === undefined && holder !== url ? { ...page, duplicateOf: holder } : page, 'copies');
}
