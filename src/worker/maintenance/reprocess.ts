// Reads stored pages' links again, after an edit or a shorter path has made more of them wanted.

import { isHtml } from '../../core/body/media-type.ts';
import type { StoredBody } from '../../core/crawl/messages.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { linksOfStored } from '../../core/crawl/stored-links.ts';
import { levelOf } from '../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { REPROCESS, urlOf } from '../../core/crawl/url-records.ts';
import { loseBodies } from '../lifecycle/lost-bodies.ts';
import { admit, type Candidate } from '../pipeline/1-admit/admit.ts';
import { LINKS_A_COMMIT } from '../pipeline/4-record/record.ts';
import { followRedirect } from '../pipeline/4-record/redirects.ts';
import { decompress, readFrames } from '../store/bodies.ts';
import { readToReprocess } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';

const ROWS_A_COMMIT = 200;
const BODY_BYTES_A_COMMIT = 6 * 1024 * 1024;

function linksOf(tx: CrawlTransaction, row: UrlRecord, frame: Uint8Array | undefined): Candidate[] {
  const { redirectTo } = row.page;
  if (row.state === 'redirected' && redirectTo) return [followRedirect(tx, row, redirectTo)];
  const links = linksOfStored(row, frame ? decompress(frame) : null, tx.crawl.options.userAgent);
  return links.map((url) => ({
    url,
    depth: row.depth + 1,
    level: levelOf(row.tier),
    referrer: urlOf(row),
    barren: row.page.barren,
  }));
}

const bodyToRead = ({ chores, page: { stored } }: UrlRecord): StoredBody | undefined =>
  chores & REPROCESS.relink && stored && isHtml(stored.content.type) ? stored.body : undefined;

export async function reprocess(tx: CrawlTransaction): Promise<void> {
  const { context, crawl } = tx;
  const found = await readToReprocess(tx.db, crawl.id, tx.sized(ROWS_A_COMMIT));
  const [slice = []] = slicesOf(
    found,
    BODY_BYTES_A_COMMIT,
    (row) => (bodyToRead(row) && row.page.stored?.content.bytes) ?? 0,
  );
  const wantsLinks = crawl.status !== 'cancelled';
  const bodies = wantsLinks ? slice.flatMap((row) => bodyToRead(row) ?? []) : [];
  const [rows, { frames, reads }] = await Promise.all([
    tx.adopt(slice),
    readFrames(context.env.BODIES, bodies),
    tx.loadRoots(slice.flatMap(({ page }) => page.redirectTo ?? [])),
  ]);
  crawl.usage.r2Reads += reads;

  const links = new Map<string, Candidate>();
  for (const row of rows) {
    if (links.size >= tx.sized(LINKS_A_COMMIT)) break;
    if (row.chores & REPROCESS.relink && wantsLinks) {
      const body = bodyToRead(row);
      for (const link of linksOf(tx, row, body && frames.get(body))) {
        if (link.depth < (links.get(link.url)?.depth ?? Number.POSITIVE_INFINITY)) links.set(link.url, link);
      }
    }
    if (row.chores & REPROCESS.index) tx.index(row);
    tx.put({ ...row, chores: 0 });
  }
  await loseBodies(
    tx,
    bodies.flatMap((body) => (frames.has(body) ? [] : body.pack)),
  );
  await admit(tx, [...links.values()]);
}
