// Reads stored pages again: for their links, when an edit or a shorter path makes more of them wanted, or by a new `content` rule.

import { isHtml } from '../../core/body/media-type.ts';
import { digestOf } from '../../core/changes/digest.ts';
import type { StoredBody } from '../../core/crawl/messages.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { linksOfStored } from '../../core/crawl/stored-links.ts';
import { levelOf } from '../../core/crawl/tiers.ts';
import type { PageRecord, UrlRecord } from '../../core/crawl/url-records.ts';
import { REPROCESS, storedPageOf, urlOf, withReview } from '../../core/crawl/url-records.ts';
import { mainContent } from '../../core/extract/main-content.ts';
import { FORMER_RULES } from '../lifecycle/edit.ts';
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

/** The page as the present `content` rule reads it. */
function reread(tx: CrawlTransaction, row: UrlRecord, frame: Uint8Array | undefined): PageRecord {
  const { stored } = row.page;
  const { options, formerRules } = tx.crawl;
  if (!stored) return row.page;
  const rules = formerRules?.rules ?? [];
  const page = frame && storedPageOf(row, stored.content, decompress(frame), options.content);
  const markdown = page && mainContent(page, 'markdown');
  const isSame =
    page &&
    rules.length < FORMER_RULES &&
    rules.every((rule) => mainContent({ ...page, rule }, 'markdown') === markdown);
  if (isSame) return row.page;
  tx.tell(row, 'reread');
  const digest = page && digestOf(page, stored.content.title ?? '', options.dedupe.ignoreParams);
  const content = { ...stored.content, digest: digest?.digest, isBlank: digest?.isBlank || undefined };
  const after = { ...row.page, stored: { ...stored, content } };
  return after.print ? withReview(after, 'copies') : after;
}

const bodyToRead = ({ chores, page: { stored } }: UrlRecord): StoredBody | undefined =>
  chores & (REPROCESS.relink | REPROCESS.reread) && stored && isHtml(stored.content.type) ? stored.body : undefined;

export async function reprocess(tx: CrawlTransaction): Promise<void> {
  const { context, crawl } = tx;
  const found = await readToReprocess(tx.db, crawl.id, tx.sized(ROWS_A_COMMIT));
  const [slice = []] = slicesOf(
    found,
    BODY_BYTES_A_COMMIT,
    (row) => (bodyToRead(row) && row.page.stored?.content.bytes) ?? 0,
  );
  const wantsLinks = crawl.status !== 'cancelled';
  const bodies = slice.flatMap((row) => bodyToRead(row) ?? []);
  const [rows, { frames, reads }] = await Promise.all([
    tx.adopt(slice),
    readFrames(context.env.BODIES, bodies),
    tx.loadRoots(slice.flatMap(({ page }) => page.redirectTo ?? [])),
  ]);
  crawl.usage.r2Reads += reads;

  const links = new Map<string, Candidate>();
  for (const row of rows) {
    if (links.size >= tx.sized(LINKS_A_COMMIT)) break;
    const body = bodyToRead(row);
    if (row.chores & REPROCESS.relink && wantsLinks) {
      if (row.page.ignoresMeta) tx.bodies.outdateLinks(body);
      for (const link of linksOf(tx, row, body && frames.get(body))) {
        if (link.depth < (links.get(link.url)?.depth ?? Number.POSITIVE_INFINITY)) links.set(link.url, link);
      }
    }
    if (row.chores & REPROCESS.index) tx.index(row);
    tx.put({
      ...row,
      chores: 0,
      page: row.chores & REPROCESS.reread ? reread(tx, row, body && frames.get(body)) : row.page,
    });
  }
  await loseBodies(
    tx,
    bodies.flatMap((body) => (frames.has(body) ? [] : body.pack)),
  );
  await admit(tx, [...links.values()]);
}
