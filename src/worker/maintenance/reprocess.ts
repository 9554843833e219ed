// Reads stored pages again: for their links, when an edit or a shorter path makes more of them wanted, or by a new `content` rule.

import { isHtml } from '../../core/body/media-type.ts';
import { digestOf } from '../../core/changes/digest.ts';
import { readsLinksOn } from '../../core/crawl/link-rules.ts';
import type { StoredBody } from '../../core/crawl/messages.ts';
import { roleOf } from '../../core/crawl/roles.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { linksOfStored, readStored } from '../../core/crawl/stored-links.ts';
import { levelOf } from '../../core/crawl/tiers.ts';
import type { PageRecord, UrlRecord } from '../../core/crawl/url-records.ts';
import { REPROCESS, readableIn, storedPageOf, urlOf, withReview } from '../../core/crawl/url-records.ts';
import { mainContent } from '../../core/extract/main-content.ts';
import type { PageReading } from '../../core/html/read-page.ts';
import { isListLike } from '../../core/traps/novelty.ts';
import { recognise, signsOf } from '../../core/traps/recognise.ts';
import { FORMER_RULES } from '../lifecycle/edit.ts';
import { framesOf, loseUnread } from '../lifecycle/lost-bodies.ts';
import { admit, type Candidate } from '../pipeline/1-admit/admit.ts';
import { applyPreset } from '../pipeline/4-record/presets.ts';
import { LINKS_A_COMMIT } from '../pipeline/4-record/record.ts';
import { followRedirect } from '../pipeline/4-record/redirects.ts';
import { decompress } from '../store/bodies.ts';
import { readToReprocess } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';

const ROWS_A_COMMIT = 200;
const BODY_BYTES_A_COMMIT = 6 * 1024 * 1024;

function linksOf(tx: CrawlTransaction, row: UrlRecord, reading: PageReading | null): Candidate[] {
  const { redirectTo } = row.page;
  if (row.state === 'redirected' && redirectTo) return [followRedirect(tx, row, redirectTo)];
  const links = readsLinksOn(tx.crawl.linkRules, urlOf(row)) ? linksOfStored(row, reading) : [];
  return links.map((url) => ({
    url,
    depth: row.depth + 1,
    level: levelOf(row.tier),
    referrer: urlOf(row),
    barren: row.page.barren,
  }));
}

/** The presets may have been edited since the page was fetched. Answers the URLs that they ask for. */
function applyPresetAgain(tx: CrawlTransaction, row: UrlRecord, reading: PageReading | null): Candidate[] {
  const { stored, response, role } = row.page;
  if (!stored) return [];
  const link = (stored.response ?? response)?.headers.link;
  const app =
    (reading && recognise(tx.crawl.options.preset, urlOf(row), signsOf(reading, link), reading.links)) ?? undefined;
  const wanted = applyPreset(tx, row, { app, state: 'fetched' });
  const found = {
    content: stored.content,
    role: role === 'preset' ? undefined : role,
    isListLike: isListLike({ makeUp: reading ?? undefined }),
  };
  tx.put({ ...row, page: { ...row.page, role: roleOf(tx.crawl, tx.rules, tx.sites.get(row.site), row, found) } });
  return wanted;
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

const bodyToRead = (row: UrlRecord): StoredBody | undefined =>
  row.chores & (REPROCESS.relink | REPROCESS.reread) ? readableIn(row, isHtml)?.body : undefined;

export async function reprocess(tx: CrawlTransaction): Promise<void> {
  const { crawl } = tx;
  const found = await readToReprocess(tx.db, crawl.id, tx.sized(ROWS_A_COMMIT));
  const [slice = []] = slicesOf(
    found,
    BODY_BYTES_A_COMMIT,
    (row) => (bodyToRead(row) && readableIn(row, isHtml)?.bytes) ?? 0,
  );
  const wantsLinks = crawl.status !== 'cancelled';
  const bodies = slice.flatMap((row) => bodyToRead(row) ?? []);
  const [rows, frames] = await Promise.all([
    tx.adopt(slice),
    framesOf(tx, bodies),
    tx.loadRoots(slice.flatMap(({ page }) => page.redirectTo ?? [])),
  ]);

  const links = new Map<string, Candidate>();
  for (const row of rows) {
    if (links.size >= tx.sized(LINKS_A_COMMIT)) break;
    const body = bodyToRead(row);
    if (row.chores & REPROCESS.relink && wantsLinks) {
      if (row.page.ignoresMeta) tx.bodies.outdateLinks(body);
      const frame = body && frames.get(body);
      const reading = readStored(row, frame ? decompress(frame) : null, crawl.options.userAgent);
      for (const link of [...applyPresetAgain(tx, row, reading), ...linksOf(tx, row, reading)]) {
        if (link.depth < (links.get(link.url)?.depth ?? Number.POSITIVE_INFINITY)) links.set(link.url, link);
      }
    }
    if (row.chores & REPROCESS.index) tx.index(row);
    const now = tx.get(row.key) as UrlRecord;
    tx.put({
      ...now,
      chores: 0,
      page: row.chores & REPROCESS.reread ? reread(tx, now, body && frames.get(body)) : now.page,
    });
  }
  await loseUnread(tx, bodies, frames);
  await admit(tx, [...links.values()]);
}
