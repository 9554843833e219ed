// Passes over all of a crawl's URLs. Each call reads a bounded range of them, and answers only those that are wanted.

import type { RankCounts } from '../../core/crawl/ranks.ts';
import { AGES, RANKS_A_GROUP } from '../../core/crawl/ranks.ts';
import type { CrawlRecord, Cutoff, Scan } from '../../core/crawl/records.ts';
import type { Reason } from '../../core/crawl/states.ts';
import { ROBOTS_REASONS, SETTLED_REASONS } from '../../core/crawl/states.ts';
import { GROUP, LEVELS } from '../../core/crawl/tiers.ts';
import type { UrlId, UrlRecord } from '../../core/crawl/url-records.ts';
import { SITEMAP_SHAPE } from '../../core/crawl/url-records.ts';
import type { Parameter } from './database.ts';
import { type Database, statement } from './database.ts';
import type { UrlRow } from './url-rows.ts';
import { decodeUrls, IS_INDEXABLE, URL_COLUMNS, WAS_REQUESTED } from './url-rows.ts';

export const ROWS_A_RANGE = 20_000;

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

type Ranking = Pick<CrawlRecord, 'id' | 'round' | 'revisits'>;

/** The twin of `revisitRankOf`. It knows media by the tier that they were last given. */
function rankIn({ round, revisits }: Ranking): string {
  const isKnown = `(${WAS_REQUESTED} OR page->>'seed' NOT NULL OR coalesce(reason, '') IN (${listOf(ROBOTS_REASONS)}))`;
  const group = `CASE WHEN page->>'seed' NOT NULL OR ${IS_INDEXABLE} THEN ${GROUP.known}
    WHEN tier / ${LEVELS} = ${GROUP.media} THEN ${GROUP.media} WHEN ${round} = 1 THEN ${GROUP.known} WHEN ${isKnown} THEN ${GROUP.idle}
    WHEN seq > ${revisits.freshAfter} THEN ${GROUP.fresh} ELSE ${GROUP.backlog} END`;
  return `iif(shape = '${SITEMAP_SHAPE}', -1, ${group} * ${RANKS_A_GROUP} + ((page->>'seed' IS NULL) * ${LEVELS} + tier % ${LEVELS}) * ${AGES}
    + iif(${isKnown}, max(0, coalesce(round, 0) - ${round} + ${AGES}), min(depth, ${AGES - 1})))`;
}

/** How many unvisited pages of each rank the next range holds. */
export async function countUnvisited(
  db: Database,
  crawl: Ranking,
  after: UrlId | null,
  size: number,
): Promise<{ ranks: RankCounts; next: UrlId | null }> {
  const next = await endOfRange(db, crawl.id, startingAfter(after), size);
  const [where, ...parameters] = allOf([...within(startingAfter(after), next), unvisitedIn(crawl.round)]);
  const sql = `SELECT ${rankIn(crawl)} AS rank, count(*) AS count FROM urls WHERE crawl = ? AND ${where} GROUP BY 1 HAVING rank >= 0`;
  const rows = await db.rows<{ rank: number; count: number }>(statement(sql, crawl.id, ...parameters));
  return { ranks: rows.map(({ rank, count }) => [rank, count]), next };
}

/** The unvisited URLs within the cutoffs. Those of a cutoff's own rank are sampled evenly, so that every site and shape has its share. */
export function toRevisit(crawl: Ranking, cutoffs: Cutoff[] | undefined): Condition {
  if (!cutoffs) return unvisitedIn(crawl.round);
  const ranges = cutoffs.map(({ from, rank, quota, share }) => {
    const isSampled = `((seq + ${crawl.round}) * 40503) % 65536 < ${quota > 0 ? Math.ceil(share * 65_536) : 0}`;
    return `${rankIn(crawl)} BETWEEN ${from} AND ${rank - 1} + (${isSampled})`;
  });
  return allOf([unvisitedIn(crawl.round), [ranges.join(' OR ')]]);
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
