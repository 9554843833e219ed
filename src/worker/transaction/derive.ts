// What follows from a row's change, whichever stage made it. Pure.

import { isEligible, WITHHELD_BY } from '../../core/crawl/indexable.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { withReview } from '../../core/crawl/url-records.ts';

export function withConsequences(old: UrlRecord | undefined, row: UrlRecord): UrlRecord {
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
