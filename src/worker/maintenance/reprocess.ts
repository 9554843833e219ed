// Work on stored bodies, done without a second fetch.
import { decodeText } from '../../core/body/charset.ts';
import { isHtml } from '../../core/body/media-type.ts';
import { batchesOf } from '../../core/crawl/batches.ts';
import { agentTokenOf } from '../../core/crawl/options.ts';
import { CHORE, type UrlRecord, urlOf } from '../../core/crawl/records.ts';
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
import { readWithChores } from '../store/urls.ts';
import type { Ledger } from '../transaction/transaction.ts';

const ROWS_A_COMMIT = 200;
const BODY_BYTES_A_COMMIT = 6 * 1024 * 1024;

function linksOf(ledger: Ledger, row: UrlRecord, frame: Uint8Array | undefined): Candidate[] {
  const { redirectTo, stored, response } = row.page;
  if (row.state === 'redirected' && redirectTo) return [followRedirect(ledger, row, redirectTo)];
  if (!stored || stored.content.nofollow) return [];
  const base = redirectTo ?? urlOf(row);
  const refresh = refreshTarget((stored.response ?? response)?.headers.refresh ?? '');
  let links = refresh ? [normalizeUrl(refresh, base).url].filter((url) => url !== null) : [];
  if (frame && isHtml(stored.content.type)) {
    const { text, encoding } = decodeText(decompress(frame), stored.content.typeHeader ?? null);
    links = links.concat(readPage(text, base, encoding, agentTokenOf(ledger.crawl.options.userAgent)).links);
  }
  return links.map((url) => ({
    url,
    depth: row.depth + 1,
    level: levelOf(row.tier),
    referrer: urlOf(row),
    barren: row.page.barren,
  }));
}

export async function doChores(ledger: Ledger): Promise<void> {
  const { context, crawl } = ledger;
  if (crawl.tally.chores === 0) return;
  const found = await readWithChores(context.db, crawl.id, ROWS_A_COMMIT);
  const [slice = []] = batchesOf(found, BODY_BYTES_A_COMMIT, ({ page }) => page.stored?.content.bytes ?? 0);
  const rows = await ledger.adopt(slice);
  const { frames, reads } = await readFrames(
    context.env.BODIES,
    rows.flatMap(({ page }) => page.stored?.body ?? []),
  );
  crawl.usage.r2Reads += reads;
  await ledger.loadRoots(rows.flatMap(({ page }) => page.redirectTo ?? []));

  const links = new Map<string, Candidate>();
  const documents: Document[] = [];
  for (const row of rows) {
    if (links.size >= LINKS_A_COMMIT) break;
    const frame = row.page.stored && frames.get(row.page.stored.body);
    if (row.chores & CHORE.relink && crawl.status !== 'cancelled') {
      for (const link of linksOf(ledger, row, frame)) {
        if (link.depth < (links.get(link.url)?.depth ?? Number.POSITIVE_INFINITY)) links.set(link.url, link);
      }
    }
    if (row.chores & CHORE.index) documents.push(documentOf(row, frame));
    ledger.put({ ...row, chores: 0 });
  }
  await indexDocuments(ledger, documents);
  await admit(ledger, [...links.values()]);
}
