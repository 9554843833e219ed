// Takes a crawl's scans forward, a slice a commit.

import { isHtml } from '../../core/body/media-type.ts';
import { WITHHELD_BY } from '../../core/crawl/indexable.ts';
import { underMetaRobots } from '../../core/crawl/meta-robots.ts';
import { cutoffsFor, groupOfRank, mergeRanks, revisitRankOf, seedsAmong } from '../../core/crawl/ranks.ts';
import type { CrawlRecord, Scan } from '../../core/crawl/records.ts';
import { leasedIn, maxPagesOf, rekeyingOf } from '../../core/crawl/records.ts';
import { sum } from '../../core/crawl/slices.ts';
import { inTurn } from '../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { isSitemap, REPROCESS, SITEMAP_SHAPE, urlOf, versionOf } from '../../core/crawl/url-records.ts';
import { refuseByOptions } from '../pipeline/2-dispatch/dispatch.ts';
import type { Condition } from '../store/scans.ts';
import { countUnvisited, ROWS_A_RANGE, readSlice, startingAfter, toReopen, toRevisit } from '../store/scans.ts';
import { WAS_REQUESTED } from '../store/url-rows.ts';
import { readDue } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { restartDestination } from './destination.ts';
import { fetchAgain } from './lost-bodies.ts';
import { owedIn, revisitsWanted } from './plan.ts';
import { rekey } from './rekey.ts';

const ROWS_A_COMMIT = 2000;

type ScanOf<Type> = Extract<Scan, { type: Type }>;

const requeueInTurn = (tx: CrawlTransaction, row: UrlRecord): void => tx.requeue(inTurn(row, tx.crawl));

function revisit(tx: CrawlTransaction, row: UrlRecord, { cutoffs }: ScanOf<'round'>): void {
  const cutoff = cutoffs?.find(({ rank }) => rank === revisitRankOf(row, tx.crawl));
  if (cutoff?.quota === 0) return;
  if (cutoff) cutoff.quota--;
  requeueInTurn(tx, row);
}

function reopenRow(tx: CrawlTransaction, found: UrlRecord, { reasons, relink, sites }: ScanOf<'reopen'>): void {
  if (found.page.isVariant) return;
  // A row that is queued again, or has failed since, still has its stored page, and a 304 would bring no links.
  const hasLinks = relink && (found.page.stored !== undefined || found.state === 'redirected') && !isSitemap(found);
  const row = hasLinks ? { ...found, chores: found.chores | REPROCESS.relink } : found;
  const isTooDeep = row.reason === 'depth-limit' && tx.rules.refuseDepth(row.depth) !== null;
  const isReopened =
    (row.reason !== null && reasons.includes(row.reason) && !isTooDeep) ||
    (!sites && row.page.missedRound === tx.crawl.round) ||
    // A sitemap's body is not kept, so its entries can only be fetched again.
    (relink && isSitemap(row) && (row.state === 'fetched' || row.state === 'redirected'));
  if (isReopened) requeueInTurn(tx, row);
  else if (hasLinks) tx.put(row);
}

function judgeStoredRow(tx: CrawlTransaction, row: UrlRecord, { reread }: ScanOf<'edit'>): void {
  const { stored, withheldBy: before } = row.page;
  tx.bodies.dropVersions([row.key, 1, (versionOf(row.page) ?? 0) - tx.crawl.options.keepVersions]);
  if (!stored || (row.reason !== null && WITHHELD_BY[row.reason] && !reread)) return;
  const withheldBy = before === 'robots' ? before : refuseByOptions(tx, row) ? 'options' : undefined;
  const chores = row.chores | (reread && isHtml(stored.content.type) ? REPROCESS.reread : 0);
  const isWanted = tx.sites.get(row.site)?.shapes[row.shape]?.isReopened || tx.rules.isTrusted(urlOf(row));
  const role = isWanted ? undefined : row.page.role;
  const isChanged =
    withheldBy !== before ||
    role !== row.page.role ||
    chores !== row.chores ||
    underMetaRobots(row, tx.crawl.options) !== row;
  if (isChanged) tx.put({ ...row, chores, page: { ...row.page, role, withheldBy } });
}

/** It is marked, so that even a 304 has it rendered. */
function fetchToRender(tx: CrawlTransaction, row: UrlRecord, { render }: ScanOf<'edit'>): void {
  const { stored } = row.page;
  if (!stored || row.state !== 'fetched' || refuseByOptions(tx, row)) return;
  const { content } = stored;
  if (!content.unrendered && (render !== 'all' || content.derived || !isHtml(content.type))) return;
  const marked = { ...stored, content: { ...content, unrendered: content.unrendered ?? 'never' } };
  fetchAgain(tx, { ...row, page: { ...row.page, stored: marked } });
}

/** Finds out which known URLs the budget reaches, and hands over to the scan that queues them. */
async function count(tx: CrawlTransaction, scan: ScanOf<'count'>): Promise<void> {
  const { crawl } = tx;
  const slice = await countUnvisited(tx.db, crawl, scan.after, tx.sized(ROWS_A_RANGE));
  const ranks = mergeRanks([...scan.ranks, ...slice.ranks], scan.wanted);
  if (slice.next) {
    crawl.sweeps[0] = { ...scan, ranks, after: slice.next };
    return;
  }
  const cutoffs = cutoffsFor(ranks, scan.wanted, owedIn(crawl, scan.wanted));
  crawl.sweeps[0] = { type: 'round', after: null, cutoffs };
  crawl.revisits.hasUnvisited = cutoffs !== undefined;
  crawl.revisits.nextGroup = groupOfRank(cutoffs?.[0]?.rank ?? 0);
  crawl.revisits.owed = Math.min(crawl.revisits.owed, maxPagesOf(crawl) - seedsAmong(ranks));
}

/** Takes the pages that have waited longest past their time, as many as the round can fetch. */
async function takeDuePages(tx: CrawlTransaction, by: number): Promise<void> {
  const { crawl } = tx;
  const size = tx.sized(ROWS_A_COMMIT);
  const all = revisitsWanted({ ...crawl, tally: { ...crawl.tally, waiting: [] } });
  const wanted = Math.min(size, all - owedIn(crawl, all) - sum(crawl.tally.waiting));
  const rows = await tx.adopt(await readDue(tx.db, crawl.id, by, Math.max(0, wanted)));
  for (const row of rows) requeueInTurn(tx, row);
  if (rows.length < size) crawl.sweeps.shift();
}

function wantedBy(scan: ScanOf<'round' | 'reopen' | 'index' | 'edit'>, crawl: CrawlRecord): Condition | null {
  // A page that has gone may be in the index still, if search was on once before.
  if (scan.type === 'index' || scan.type === 'edit') return [`${WAS_REQUESTED} AND shape != ?`, SITEMAP_SHAPE];
  return scan.type === 'round' ? toRevisit(crawl, scan.cutoffs) : toReopen(crawl.round, scan);
}

/** It waits for the hosts to hand back what they hold, since their results name rows by key. */
async function takeRowsToRekey(tx: CrawlTransaction, scan: ScanOf<'rekey'>): Promise<void> {
  const { crawl } = tx;
  if (leasedIn(crawl.tally) > 0) return;
  const wanted: Condition = [
    `shape != ? AND (${WAS_REQUESTED} OR instr(coalesce(page->>'url', key), '?'))`,
    SITEMAP_SHAPE,
  ];
  const [limit, size] = [tx.sized(ROWS_A_COMMIT / 2), tx.sized(ROWS_A_RANGE)];
  const { rows, next } = await readSlice(tx.db, crawl.id, startingAfter(scan.after), wanted, limit, size);
  await rekey(tx, await tx.adopt(rows));
  scan.after = next;
  if (next) return;
  crawl.sweeps = crawl.sweeps.filter((each) => each !== scan);
  crawl.rekeyings = (crawl.rekeyings ?? 0) + 1;
  restartDestination(tx);
}

/** Takes the next slice of the crawl's first scan. */
export async function scan(tx: CrawlTransaction): Promise<void> {
  const { crawl } = tx;
  const current = rekeyingOf(crawl) ?? crawl.sweeps[0];
  if (!current) return;
  if (current.type === 'rekey') return takeRowsToRekey(tx, current);
  if (current.type === 'due') return takeDuePages(tx, current.by);
  if (current.type === 'count') return count(tx, current);
  const sites = current.type === 'reopen' ? current.sites : undefined;
  const range: Condition = sites
    ? ['site = ? AND key > ?', sites[0] ?? '', current.after?.key ?? '']
    : startingAfter(current.after);
  const wanted = wantedBy(current, crawl);
  const { rows, next } = await readSlice(
    tx.db,
    crawl.id,
    range,
    wanted,
    tx.sized(ROWS_A_COMMIT),
    tx.sized(ROWS_A_RANGE),
  );
  for (const row of await tx.adopt(rows)) {
    if (current.type === 'reopen') reopenRow(tx, row, current);
    else if (current.type === 'round') revisit(tx, row, current);
    else if (current.type === 'edit') judgeStoredRow(tx, row, current);
    else tx.index(row);
    if (current.type === 'edit' && current.render) fetchToRender(tx, tx.get(row.key) ?? row, current);
  }
  current.after = next;
  if (!next) sites?.shift();
  if (!next && !sites?.length) crawl.sweeps.shift();
}
