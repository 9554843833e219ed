// Work on stored bodies, done without a second fetch.
import { decodeText } from '../../core/body/charset.ts';
import { isHtml } from '../../core/body/media-type.ts';
import { agentTokenOf } from '../../core/crawl/options.ts';
import { REPROCESS, type UrlRecord, urlOf } from '../../core/crawl/records.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { levelOf } from '../../core/crawl/states.ts';
import { readPage } from '../../core/html/read-page.ts';
import { refreshTarget } from '../../core/html/refresh.ts';
import { normalizeUrl } from '../../core/url/normalize.ts';
import { admit, type Candidate } from '../pipeline/1-admit/admit.ts';
import { documentOf, indexDocuments } from '../pipeline/4-record/indexing.ts';
import { LINKS_A_COMMIT } from '../pipeline/4-record/record.ts';
import { followRedirect } from '../pipeline/4-record/redirects.ts';
import { decompress, readFrames } from '../store/bodies.ts';
import type { Document } from '../store/search.ts';
import { readToReprocess } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';

const ROWS_A_COMMIT = 200;
const BODY_BYTES_A_COMMIT = 6 * 1024 * 1024;

function linksOf(tx: CrawlTransaction, row: UrlRecord, frame: Uint8Array | undefined): Candidate[] {
  const { redirectTo, stored, response } = row.page;
  if (row.state === 'redirected' && redirectTo) return [followRedirect(tx, row, redirectTo)];
  if (!stored || stored.content.nofollow) return [];
  const base = redirectTo ?? urlOf(row);
  const refresh = refreshTarget((stored.response ?? response)?.headers.refresh ?? '');
  let links = refresh ? [normalizeUrl(refresh, base).url].filter((url) => url !== null) : [];
  if (frame && isHtml(stored.content.type)) {
    const { text, encoding } = decodeText(decompress(frame), stored.content.typeHeader ?? null);
    links = links.concat(readPage(text, base, encoding, agentTokenOf(tx.crawl.options.userAgent)).links);
  }
  return links.map((url) => ({
    url,
    depth: row.depth + 1,
    level: levelOf(row.tier),
    referrer: urlOf(row),
    barren: row.page.barren,
  }));
}

export async function reprocess(tx: CrawlTransaction): Promise<void> {
  const { context, crawl } = tx;
  if (crawl.tally.chores === 0) return;
  const found = await readToReprocess(context.db, crawl.id, ROWS_A_COMMIT);
  const [slice = []] = slicesOf(found, BODY_BYTES_A_COMMIT, ({ page }) => page.stored?.content.bytes ?? 0);
  const rows = await tx.adopt(slice);
  const { frames, reads } = await readFrames(
    context.env.BODIES,
    rows.flatMap(({ page }) => page.stored?.body ?? []),
  );
  crawl.usage.r2Reads += reads;
  await tx.loadRoots(rows.flatMap(({ page }) => page.redirectTo ?? []));

  const links = new Map<string, Candidate>();
  const documents: Document[] = [];
  for (const row of rows) {
    if (links.size >= LINKS_A_COMMIT) break;
    const frame = row.page.stored && frames.get(row.page.stored.body);
    if (row.chores & REPROCESS.relink && crawl.status !== 'cancelled') {
      for (const link of linksOf(tx, row, frame)) {
        if (link.depth < (links.get(link.url)?.depth ?? Number.POSITIVE_INFINITY)) links.set(link.url, link);
      }
    }
    if (row.chores & REPROCESS.index) documents.push(documentOf(row, frame));
    tx.put({ ...row, chores: 0 });
  }
  await indexDocuments(tx, documents);
  await admit(tx, [...links.values()]);
}
