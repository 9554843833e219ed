// What follows from a row's change, whichever stage made it. Pure.

import type { PageEvent } from '../../core/crawl/feed.ts';
import { indexedTypeOf } from '../../core/crawl/feed.ts';
import { isEligible, isIndexable, WITHHELD_BY } from '../../core/crawl/indexable.ts';
import { underMetaRobots, withHeldLinks } from '../../core/crawl/meta-robots.ts';
import type { Options } from '../../core/crawl/options.ts';
import type { ChangeType } from '../../core/crawl/states.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { urlOf, versionOf, withReview } from '../../core/crawl/url-records.ts';

export function withConsequences(old: UrlRecord | undefined, given: UrlRecord, options: Options): UrlRecord {
  const row = withHeldLinks(old, underMetaRobots(given, options));
  let { page } = row;
  const withheldBy = row.reason && WITHHELD_BY[row.reason];
  if (page.stored && withheldBy && !page.withheldBy) page = { ...page, withheldBy };
  // Which of several copies is the original depends on these.
  const isElectionDue =
    old !== undefined &&
    page.print !== undefined &&
    (isEligible(old.page) !== isEligible(page) ||
      old.page.stored?.content.canonical !== page.stored?.content.canonical);
  if (isElectionDue) page = withReview(page, 'copies');
  return page === row.page ? row : { ...row, page };
}

/** A page becomes indexable or ceases to be in many ways, so that is read off the rows. */
export function eventOf(
  before: UrlRecord | null,
  row: UrlRecord,
  told: ChangeType | 'reread' | undefined,
): PageEvent | undefined {
  const type = told === undefined || told === 'reread' ? null : told;
  const indexed = indexedTypeOf(before !== null && isIndexable(before.page), isIndexable(row.page), told !== undefined);
  if (!type && !indexed) return undefined;
  return { url: urlOf(row), type, indexed, version: versionOf(row.page) ?? (before && versionOf(before.page)) };
}
