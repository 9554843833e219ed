import { identityOf } from '../../../core/crawl/readable.ts';
import type { ChangeType } from '../../../core/crawl/states.ts';
import type { PageRecord, UrlRecord } from '../../../core/crawl/url-records.ts';
import { versionOf } from '../../../core/crawl/url-records.ts';
import { asVersion } from '../../../core/crawl/versions.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';

const LAST_HASH_CHARS = 16;

/** Tells the feed, and keeps the content that the row is losing as a version. Answers the page that is to replace the row's. */
export function noteChange(tx: CrawlTransaction, row: UrlRecord, page: PageRecord, change: ChangeType): PageRecord {
  const {
    key,
    site,
    page: { stored, lastSeen },
  } = row;
  const last = versionOf(row.page) ?? 0;
  const isBack =
    lastSeen !== undefined && page.stored !== undefined && identityOf(page.stored.content).startsWith(lastSeen.hash);
  const version = change === 'removed' || isBack ? last : last + 1;
  tx.tell(row, change);
  if (stored) tx.bodies.keepVersion(site, asVersion(key, last, stored));
  if (isBack) tx.bodies.dropVersions([key, last, last]);
  tx.bodies.dropVersions([key, 1, version - tx.crawl.options.keepVersions]);
  return change === 'removed'
    ? {
        ...page,
        version,
        lastSeen: stored && {
          hash: identityOf(stored.content).slice(0, LAST_HASH_CHARS),
          since: stored.since ?? stored.at,
        },
      }
    : {
        ...page,
        version: version > 1 ? version : undefined,
        lastSeen: undefined,
        stored: isBack && page.stored ? { ...page.stored, since: lastSeen.since } : page.stored,
      };
}
