// A row says whether its noindex and nofollow count, so that an edit of `metaRobots` is a change of rows like any other.

import type { Options } from './options.ts';
import { REPROCESS, type UrlRecord } from './url-records.ts';

/** The same row, if it already agrees with the option. */
export function underMetaRobots(row: UrlRecord, { metaRobots }: Options): UrlRecord {
  const { noindex, nofollow } = row.page.stored?.content ?? {};
  const ignoresMeta = metaRobots === 'ignore' ? (noindex ?? nofollow) : undefined;
  return ignoresMeta === row.page.ignoresMeta ? row : { ...row, page: { ...row.page, ignoresMeta } };
}

/** Has the links that nofollow held back read from the stored body. */
export function withHeldLinks(old: UrlRecord | undefined, row: UrlRecord): UrlRecord {
  const wereHeld = old?.page.stored?.content.nofollow && !old.page.ignoresMeta;
  return wereHeld && row.page.ignoresMeta ? { ...row, chores: row.chores | REPROCESS.relink } : row;
}
