// Passes over all of a crawl's URLs. Each call reads a bounded range of them, and answers only those that are wanted.

import type { Cutoff, Scan } from '../../core/crawl/records.ts';
import type { Reason } from '../../core/crawl/states.ts';
import { levelOf, ROBOTS_REASONS, SETTLED_REASONS } from '../../core/crawl/states.ts';
import type { UrlId, UrlRecord } from '../../core/crawl/url-records.ts';
import { isSitemap, SITEMAP_SHAPE } from '../../core/crawl/url-records.ts';
import type { Parameter } from './database.ts';
import { type Database, statement } from './database.ts';
import type { UrlRow } from './url-rows.ts';
import { decodeUrls, URL_COLUMNS, WAS_REQUESTED } from './url-rows.ts';

export const ROWS_A_RANGE = 20_000;
/** Rounds further back than this count as equally old, and greater depths as equally deep. */
const AGES = 1000;

/** A condition on `urls`, with its parameters. */
export type Condition = [sql: string, ...parameters: Parameter[]];

export interface Slice {
  rows: UrlRecord[];
  /** Where the next slice starts, or null at the end. */
  next: UrlId | null;
}

export const allOf = (conditions: Condition[]): Condition => [
  conditions.map(([sql]) => `(${sql})`).join(' AND '),
  ...conditions.flatMap(([, ...parameters]) => parameters),
];

export const startingAfter = (after: UrlId | null): Condition => [
  '(site, key) > (?, ?)',
  after?.site ?? '',
  after?.key ?? '',
];

/** The last of the first `size` rows that `range` seeks, or null if there are no more than those. */
async function endOfRange(
  db: Database,
  crawl: string,
  [sql, ...parameters]: Condition,
  size: number,
): Promise<UrlId | null> {
  const query = `SELECT site, key FROM urls WHERE crawl = ? AND ${sql} ORDER BY site, key LIMIT 2 OFFSET ?`;
  const [last, following] = await db.rows<UrlId>(statement(query, crawl, ...parameters, size - 1));
  return last && following ? last : null;
}

const within = (range: Condition, end: UrlId | null): Condition[] =>
  end ? [range, ['(site, key) <= (?, ?)', end.site, end.key]] : [range];

/** The first `limit` rows that `range` seeks and `wanted` accepts, out of at most `size`. Null wants them all. */
export async function readSlice(
  db: Database,
  crawl: string,
  range: Condition,
  wanted: Condition | null,
  limit: number,
  size = ROWS_A_RANGE,
): Promise<Slice> {
  const end = wanted && (await endOfRange(db, crawl, range, size));
  const [where, ...parameters] = allOf([...within(range, end), wanted ?? ['true']]);
  const sql = `SELECT ${URL_COLUMNS} FROM urls u WHERE crawl = ? AND ${where} ORDER BY site, key LIMIT ?`;
  const found = await db.rows<UrlRow>(statement(sql, crawl, ...parameters, limit + 1));
  const last = found.length > limit ? found[limit - 1] : end;
  const rows = await decodeUrls(db, crawl, found.slice(0, limit));
  return { rows, next: last ? { site: last.site, key: last.key } : null };
}

const listOf = (reasons: Reason[]): string => reasons.map((reason) => `'${reason}'`).join(', ');

/** URLs that a round may revisit, and has not. */
const unvisitedIn = (round: number): Condition => [
  `state != 'queued' AND coalesce(round, 0) < ? AND coalesce(reason, '') NOT IN (${listOf(SETTLED_REASONS)})
    AND page->>'staysRefused' IS NULL`,
  round,
];

/**
 * The order in which a round's budget goes to them: known URLs before those never requested, then by priority, then seeds,
 * then the longest unvisited or else the shallowest. Sitemaps take no budget, and rank -1. `revisitRankOf` is its twin.
 */
function rankIn(round: number): Condition {
  const isKnown = `(${WAS_REQUESTED} OR page->>'seed' NOT NULL OR coalesce(reason, '') IN (${listOf(ROBOTS_REASONS)}))`;
  const sql = `iif(shape = '${SITEMAP_SHAPE}', -1, ((NOT ${isKnown}) * 6 + tier % 3 * 2 + (page->>'seed' IS NULL)) * ${AGES}
    + iif(${isKnown}, max(0, coalesce(round, 0) - ? + ${AGES}), min(depth, ${AGES - 1})))`;
  return [sql, round];
}

export const isKnown = ({ page, reason }: UrlRecord): boolean =>
  page.fetchedAt !== undefined || page.seed === true || (reason !== null && ROBOTS_REASONS.includes(reason));

export function revisitRankOf(row: UrlRecord, round: number): number {
  if (isSitemap(row)) return -1;
  const group = Number(!isKnown(row)) * 6 + levelOf(row.tier) * 2 + Number(!row.page.seed);
  return group * AGES + (isKnown(row) ? Math.max(0, (row.round ?? 0) - round + AGES) : Math.min(row.depth, AGES - 1));
}

/** How many unvisited pages of each rank the next range holds. */
export async function countUnvisited(
  db: Database,
  crawl: string,
  round: number,
  after: UrlId | null,
  size: number,
): Promise<{ ranks: [rank: number, count: number][]; next: UrlId | null }> {
  const next = await endOfRange(db, crawl, startingAfter(after), size);
  const [rank, ...rankParameters] = rankIn(round);
  const [where, ...parameters] = allOf([...within(startingAfter(after), next), unvisitedIn(round)]);
  const sql = `SELECT ${rank} AS rank, count(*) AS count FROM urls WHERE crawl = ? AND ${where} GROUP BY 1 HAVING rank >= 0`;
  const rows = await db.rows<{ rank: number; count: number }>(statement(sql, ...rankParameters, crawl, ...parameters));
  return { ranks: rows.map(({ rank, count }) => [rank, count]), next };
}

/** The unvisited URLs up to a cutoff. Those of its own rank are sampled evenly, so that every site and shape has its share. */
export function toRevisit(round: number, cutoff: Cutoff | undefined): Condition {
  if (!cutoff) return unvisitedIn(round);
  const [rank, ...parameters] = rankIn(round);
  const isSampled = '((seq + ?) * 40503) % 65536 < ?';
  const sampled = cutoff.quota > 0 ? Math.ceil(cutoff.share * 65_536) : 0;
  return allOf([unvisitedIn(round), [`${rank} < ? + (${isSampled})`, ...parameters, cutoff.rank, round, sampled]]);
}

export function toReopen(
  round: number,
  { reasons, relink, sites }: Extract<Scan, { type: 'reopen' }>,
): Condition | null {
  if (relink) return null;
  const hasReason = 'reason IN (SELECT value FROM json_each(?))';
  return sites
    ? [hasReason, JSON.stringify(reasons)]
    : [`${hasReason} OR page->>'missedRound' = ?`, JSON.stringify(reasons), round];
}
