// Follows referrers back to the seed.

import { isHtml } from '../../core/body/media-type.ts';
import type { ChainStep } from '../../core/crawl/explanation.ts';
import { type CrawlRecord, idOf } from '../../core/crawl/records.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { isSitemap, readableIn, SITEMAP_KEY_PREFIX, urlOf } from '../../core/crawl/url-records.ts';
import type { Database } from '../store/database.ts';
import { readUrls } from '../store/urls.ts';

/** Each is a call to D1, since only the crawl's own rules can turn a referrer into a key. */
const MAX_STEPS = 100;

async function readReferrer(db: Database, crawl: CrawlRecord, row: UrlRecord): Promise<UrlRecord | undefined> {
  const { referrer } = row.page;
  if (referrer === undefined) return undefined;
  const id = idOf(crawl, referrer);
  const found = await readUrls(db, crawl.id, [id, { ...id, key: SITEMAP_KEY_PREFIX + referrer }]);
  const others = found.filter(({ key }) => key !== row.key);
  // One URL may have been read both as a page and as a sitemap. As a page, only HTML leads anywhere.
  const page = others.find((other) => !isSitemap(other));
  return page && readableIn(page, isHtml) ? page : (others.find(isSitemap) ?? page);
}

function viaOf(crawl: CrawlRecord, row: UrlRecord, from: UrlRecord | undefined): ChainStep['via'] {
  if (row.page.referrer === undefined) return 'seed';
  if (isSitemap(row)) return 'sitemap';
  if (from && isSitemap(from)) return 'sitemap-entry';
  const target = from?.page.redirectTo;
  return target !== undefined && idOf(crawl, target).key === row.key ? 'redirect' : 'link';
}

export async function readChain(db: Database, crawl: CrawlRecord, last: UrlRecord): Promise<ChainStep[]> {
  const steps = new Map<string, ChainStep>();
  let row: UrlRecord | undefined = last;
  while (row && !steps.has(row.key) && steps.size < MAX_STEPS) {
    const from = await readReferrer(db, crawl, row);
    steps.set(row.key, { url: urlOf(row), via: viaOf(crawl, row, from) });
    row = from;
  }
  return [...steps.values()].reverse();
}
