// Listings of a crawl's pages, for the API.

import type { PageState, Reason } from '../../core/crawl/states.ts';
import type { UrlId, UrlRecord } from '../../core/crawl/url-records.ts';
import { SITEMAP_SHAPE } from '../../core/crawl/url-records.ts';
import { type Database, statement } from './database.ts';
import type { Condition, Slice } from './scans.ts';
import { allOf, readSlice, startingAfter } from './scans.ts';
import { BODY_BYTES, HTTP_STATUS, IS_INDEXABLE } from './url-rows.ts';

/** Sorts after any character of a key. */
const LAST_CHARACTER = '\u{10FFFF}';
const RANGES_A_LISTING = 10;
/** About how much `details` grows when it is inflated. */
const INFLATION = 5;

export interface PageFilter {
  state?: PageState;
  reason?: Reason;
  /** The HTTP status of the last response. */
  status?: number;
  indexable?: boolean;
  site?: string;
  /** How the URLs start, and how their keys then do. With `site`, that is a range of the primary key. */
  prefix?: { url: string; key: string };
  /** How the URLs go on from their host or their path, whatever comes before. */
  part?: { from: 'host' | 'path'; start: string };
  /** The last row to list. */
  through?: UrlId | null;
}

/** SQLite seeks by one lower bound only, so the cursor and the filter's start are merged here. */
function rangeOf({ site, prefix, through }: PageFilter, after: UrlId | null): Condition {
  const start = prefix?.key ?? '';
  const isUnderWay = after && after.site === site && after.key >= start;
  const conditions: Condition[] =
    site === undefined
      ? [startingAfter(after)]
      : [
          ['site = ?', site],
          isUnderWay ? ['key > ?', after.key] : ['key >= ?', start],
          ['key < ?', start + LAST_CHARACTER],
        ];
  if (through) conditions.push(['(site, key) <= (?, ?)', through.site, through.key]);
  return allOf(conditions);
}

const SHOWN_URL = `coalesce(page->>'url', key)`;
const FROM_HOST = `substr(${SHOWN_URL}, instr(${SHOWN_URL}, '://') + 3)`;
const FROM_PATH = `substr(${FROM_HOST}, instr(${FROM_HOST}, '/'))`;
const IS_PAGE: Condition = ['shape != ?', SITEMAP_SHAPE];

function testsOf({ state, reason, status, indexable, prefix, part }: PageFilter): Condition[] {
  const conditions: Condition[] = [];
  if (state) conditions.push(['state = ?', state]);
  if (reason) conditions.push(['reason = ?', reason]);
  if (status) conditions.push([`${HTTP_STATUS} = ?`, status]);
  if (indexable !== undefined) conditions.push([`${IS_INDEXABLE} = ?`, Number(indexable)]);
  if (prefix) conditions.push([`instr(${SHOWN_URL}, ?) = 1`, prefix.url]);
  if (part) conditions.push([`instr(${part.from === 'host' ? FROM_HOST : FROM_PATH}, ?) = 1`, part.start]);
  return conditions;
}

/** No index serves the filters, so one call looks at a bounded number of rows, and may answer fewer than `limit` with a `next`. */
export async function readPages(
  db: Database,
  crawl: string,
  filter: PageFilter,
  after: UrlId | null,
  limit: number,
): Promise<Slice> {
  const tests = testsOf(filter);
  if (tests.length === 0) return readSlice(db, crawl, allOf([rangeOf(filter, after), IS_PAGE]), null, limit);
  const rows: UrlRecord[] = [];
  let next = after;
  for (let ranges = 0; ranges < RANGES_A_LISTING; ranges++) {
    const slice = await readSlice(db, crawl, rangeOf(filter, next), allOf([IS_PAGE, ...tests]), limit - rows.length);
    rows.push(...slice.rows);
    next = slice.next;
    if (!next || rows.length === limit) break;
  }
  return { rows, next };
}

/** Those in the crawl's first range of rows. A redirect's target is deflated, so no query can pick by it. */
export const readRedirects = (db: Database, crawl: string, limit: number): Promise<Slice> =>
  readSlice(db, crawl, startingAfter(null), allOf([IS_PAGE, ...testsOf({ state: 'redirected' })]), limit);

interface PartLimits {
  pages: number;
  /** Of rows, and of bodies if they are read. */
  bytes: number;
  /** Null if bodies are not read. */
  bodies: number | null;
}

/** The page that brings a part to one of its limits, or null if no page follows that one. It reads no further. */
export async function endOfPart(
  db: Database,
  crawl: string,
  after: UrlId | null,
  limits: PartLimits,
): Promise<UrlId | null> {
  const [where, ...parameters] = allOf([startingAfter(after), IS_PAGE]);
  const bodyBytes = limits.bodies === null ? 'NULL' : BODY_BYTES;
  const sql = `SELECT site, key FROM (
      SELECT site, key, count(*) OVER so_far AS pages, count(body) OVER so_far AS bodies,
        sum(size + coalesce(body, 0)) OVER so_far AS bytes
      FROM (SELECT site, key, length(page) + ${INFLATION} * coalesce(length(details), 0) AS size, ${bodyBytes} AS body
        FROM urls WHERE crawl = ? AND ${where} ORDER BY site, key LIMIT ?)
      WINDOW so_far AS (ORDER BY site, key ROWS UNBOUNDED PRECEDING))
    WHERE pages >= ? OR bodies >= ? OR bytes >= ? LIMIT 2`;
  const [last, following] = await db.rows<UrlId>(
    statement(sql, crawl, ...parameters, limits.pages + 1, limits.pages, limits.bodies, limits.bytes),
  );
  return last && following ? last : null;
}
