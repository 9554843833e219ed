// An edit of `dedupe.ignoreParams` can give several rows one key. One keeps the page, and the others are its variants.

import { asErased } from './erased.ts';
import { isIndexable } from './indexable.ts';
import { type UrlRecord, urlOf } from './url-records.ts';

/** Lower is better. Content is never given up for a URL that may have none. */
function claimOf({ key, state, page }: UrlRecord, wanted: string): number {
  const isThere = key === wanted;
  const claims = [
    isThere && (page.stored || page.isErased),
    isIndexable(page),
    page.stored,
    page.isErased,
    state === 'queued',
    // Its redirect may lead to one of the others.
    !page.isVariant && state !== 'redirected',
    !page.isVariant,
    true,
  ];
  return claims.findIndex(Boolean) * 2 + Number(!isThere);
}

/** The first is to have the key. */
export const byClaim = (rows: UrlRecord[], key: string): UrlRecord[] =>
  rows.toSorted((a, b) => claimOf(a, key) - claimOf(b, key) || a.seq - b.seq);

/** No URL has a key with a fragment, so no link leads to such a row. */
export const variantKeyOf = (row: UrlRecord, key: string): string => `${key}#${row.seq}`;

/** A link that was never followed can be found again, and needs no row meanwhile. */
export function isWorthARow(row: UrlRecord, keeper: UrlRecord): boolean {
  const { stored, fetchedAt, seed, isErased, isVariant } = row.page;
  if (urlOf(row) === urlOf(keeper)) return stored !== undefined;
  return fetchedAt !== undefined || !!(seed || isErased || isVariant);
}

/** All that stays of a variant: enough to take it out of the index now, and to fetch it if the edit is undone. */
export function asVariant(row: UrlRecord, keeper: UrlRecord): UrlRecord {
  if (row.page.isErased) return asErased(row);
  const { url, referrer, review, print, seed } = row.page;
  const detail = `dedupe.ignoreParams makes it the same page as ${urlOf(keeper)}.`;
  const page = { url, referrer, review, print, detail, isVariant: true as const, wasSeed: seed };
  return { ...row, state: 'skipped', reason: 'excluded', chores: 0, dueAt: null, page };
}

export function underKey(row: UrlRecord, key: string, shape = row.shape): UrlRecord {
  const url = urlOf(row) === key ? undefined : urlOf(row);
  const held = row.page.held && { ...row.page.held, result: { ...row.page.held.result, key } };
  return { ...row, key, shape, page: { ...row.page, url, held } };
}
