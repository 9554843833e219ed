// Listings of a crawl's pages, for the API.
import { SITEMAP_SHAPE, type UrlId, type UrlRecord } from '../../core/crawl/records.ts';
import type { PageState, Reason } from '../../core/crawl/states.ts';
import { type Database, type Parameter, type Statement, statement } from './database.ts';
import { decodeUrl, URL_COLUMNS, type UrlRow } from './urls.ts';

/** Sorts after any character of a key. */
const LAST_CHARACTER = '\u{10FFFF}';

export interface PageFilter {
  state?: PageState;
  reason?: Reason;
  /** The HTTP status of the last response. */
  status?: number;
  site?: string;
  /** How the URLs start, and how their keys then do. With `site`, that is a range of the primary key. */
  prefix?: { url: string; key: string };
  /** The last row to list. */
  through?: UrlId | null;
}

export interface PageSlice {
  rows: UrlRecord[];
  /** Where the next slice starts, or null at the end. */
  next: UrlId | null;
}

type Condition = [string, ...Parameter[]];

/** SQLite seeks by one lower bound only, so the cursor and the filter's start are merged here. */
function rangeOf({ site, prefix }: PageFilter, after: UrlId | null): Condition[] {
  if (site === undefined) return [['(site, key) > (?, ?)', after?.site ?? '', after?.key ?? '']];
  const start = prefix?.key ?? '';
  const isUnderWay = after?.site === site && after.key >= start;
  return [
    ['site = ?', site],
    isUnderWay ? ['key > ?', after.key] : ['key >= ?', start],
    ['key < ?', start + LAST_CHARACTER],
  ];
}

function whereOf(crawl: string, filter: PageFilter, after: UrlId | null): Statement {
  const { state, reason, status, prefix, through } = filter;
  const conditions: Condition[] = [['crawl = ?', crawl], ...rangeOf(filter, after), ['shape != ?', SITEMAP_SHAPE]];
  if (state) conditions.push(['state = ?', state]);
  if (reason) conditions.push(['reason = ?', reason]);
  if (status) conditions.push([`page->>'$.response.status' = ?`, status]);
  if (prefix) conditions.push([`instr(coalesce(page->>'url', key), ?) = 1`, prefix.url]);
  if (through) conditions.push(['(site, key) <= (?, ?)', through.site, through.key]);
  return statement(conditions.map(([text]) => text).join(' AND '), ...conditions.flatMap(([, ...values]) => values));
}

export async function listPages(
  db: Database,
  crawl: string,
  filter: PageFilter,
  after: UrlId | null,
  limit: number,
): Promise<PageSlice> {
  const where = whereOf(crawl, filter, after);
  const sql = `SELECT ${URL_COLUMNS} FROM urls u WHERE ${where.sql} ORDER BY site, key LIMIT ?`;
  const found = await db.rows<UrlRow>(statement(sql, ...where.parameters, limit + 1));
  const rows = found.slice(0, limit).map(decodeUrl);
  const last = rows.at(-1);
  return { rows, next: last && found.length > limit ? { site: last.site, key: last.key } : null };
}

export interface PartLimits {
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
  const where = whereOf(crawl, {}, after);
  const bodyBytes = limits.bodies === null ? 'NULL' : `page->>'$.stored.content.bytes'`;
  const sql = `SELECT site, key FROM (
      SELECT site, key, count(*) OVER so_far AS pages, count(body) OVER so_far AS bodies,
        sum(size + coalesce(body, 0)) OVER so_far AS bytes
      FROM (SELECT site, key, length(page) AS size, ${bodyBytes} AS body FROM urls WHERE ${where.sql} ORDER BY site, key LIMIT ?)
      WINDOW so_far AS (ORDER BY site, key ROWS UNBOUNDED PRECEDING))
    WHERE pages >= ? OR bodies >= ? OR bytes >= ? LIMIT 2`;
  const [last, following] = await db.rows<UrlId>(
    statement(sql, ...where.parameters, limits.pages + 1, limits.pages, limits.bodies, limits.bytes),
  );
  return last && following ? last : null;
}
