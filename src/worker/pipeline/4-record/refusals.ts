// A site may forbid thousands of known URLs. Each round asks about one of them an origin, and about the rest only when
// its robots.txt has changed.

import type { Result } from '../../../core/crawl/messages.ts';
import { ROBOTS_REASONS } from '../../../core/crawl/states.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { urlOf } from '../../../core/crawl/url-records.ts';
import { originOf } from '../../../core/url/parts.ts';
import { reopenOn } from '../../lifecycle/plan.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';

const MAX_ORIGINS_A_SITE = 20;

/** Answers whether the row was refused, and need not be asked about again. */
export function noteRobots(tx: CrawlTransaction, row: UrlRecord, { reason, robotsHash }: Result): true | undefined {
  if (robotsHash === undefined) return undefined;
  const site = tx.editSite(row.site);
  const isRefused = reason !== undefined && ROBOTS_REASONS.includes(reason);
  if (!isRefused && !site.refusals) return undefined;
  const origin = originOf(urlOf(row));
  site.refusals ??= {};
  const { refusals } = site;
  if (refusals[origin] && refusals[origin].robotsHash !== robotsHash) {
    delete refusals[origin];
    if (tx.crawl.status !== 'cancelled') reopenOn(tx.crawl, row.site, ROBOTS_REASONS);
  }
  if (!isRefused) return undefined;
  if (Object.keys(refusals).length < MAX_ORIGINS_A_SITE) refusals[origin] ??= { robotsHash, probe: row.key };
  return (refusals[origin] && refusals[origin].probe !== row.key && !row.page.seed) || undefined;
}
