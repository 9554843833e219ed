import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { FeedEvent, PageEvent } from '../../core/crawl/feed.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import type { ChangeType } from '../../core/crawl/states.ts';
import { type Database, forEachOf, type Statement, statement } from './database.ts';

/** `indexed` is left out where it equals `type`. */
type StoredEvent = [type: ChangeType | null, url: string, version?: number | null, indexed?: ChangeType | null];

/** A row of over 1,000 bytes would take a 4 KB overflow page. */
const ROW_CHARS = 940;
const EVENTS_A_ROW = 256;

const encode = ({ type, url, version, indexed }: PageEvent): StoredEvent =>
  indexed === type ? [type, url, version] : [type, url, version, indexed];

/** Each row's events, with their number: as JSON, or deflated where they would not fit so. */
function rowsOf(events: StoredEvent[]): [count: number, text: string][] {
  const json = JSON.stringify(events);
  const text = json.length > ROW_CHARS ? deflateRawSync(json).toString('base64') : json;
  if (text.length <= ROW_CHARS || events.length === 1) return [[events.length, text]];
  const size = Math.ceil(events.length / (Math.ceil(text.length / ROW_CHARS) + 1));
  return slicesOf(events, size).flatMap(rowsOf);
}

const decode = (text: string): StoredEvent[] =>
  JSON.parse(text.startsWith('[[') ? text : inflateRawSync(Buffer.from(text, 'base64')).toString());

/** `events` take the numbers that follow the crawl's last. */
export function saveChanges(
  { id, round, tally }: CrawlRecord,
  at: number,
  events: PageEvent[],
): { statements: Statement[]; rows: number } {
  let last = tally.lastChange;
  const rows = slicesOf(events.map(encode), EVENTS_A_ROW)
    .flatMap(rowsOf)
    .map(([count, text]) => {
      last += count;
      return [last, text];
    });
  const sql = 'INSERT INTO changes SELECT ?1, value->>0, ?3, value->>1, ?4 FROM json_each(?2)';
  return { statements: forEachOf(sql, id, rows, at, round), rows: rows.length };
}

/** The `count` events that follow the one numbered `after`. */
export async function readEvents(db: Database, crawl: string, after: number, count: number): Promise<FeedEvent[]> {
  // Through the first row that reaches the last event wanted.
  const sql = `SELECT last, at, round, events FROM changes WHERE crawl = ?1 AND last > ?2
    AND last <= coalesce((SELECT min(last) FROM changes WHERE crawl = ?1 AND last >= ?3), ?3) ORDER BY last`;
  const rows = await db.rows<{ last: number; at: number; round: number | null; events: string }>(
    statement(sql, crawl, after, after + count),
  );
  return rows
    .flatMap(({ last, at, round, events }) =>
      decode(events)
        .slice(after - last)
        .map(([type, url, version = null, indexed = type]) => ({ url, type, indexed, version, at, round })),
    )
    .slice(0, count);
}

/** The number of the last event up to the end of a round, or 0 if none is kept. */
export async function readEndOfRound(db: Database, crawl: string, round: number): Promise<number> {
  const sql = 'SELECT last FROM changes WHERE crawl = ? AND coalesce(round, 0) <= ? ORDER BY last DESC LIMIT 1';
  return (await db.rows<{ last: number }>(statement(sql, crawl, round)))[0]?.last ?? 0;
}

/** The last event in the first `rows` rows that is older than `before`. */
export async function readLastExpired(
  db: Database,
  crawl: string,
  before: number,
  rows: number,
): Promise<{ last: number; at: number } | undefined> {
  const sql = `SELECT last, at FROM (SELECT last, at FROM changes WHERE crawl = ?1 ORDER BY last LIMIT ?3)
    WHERE at < ?2 ORDER BY last DESC LIMIT 1`;
  return (await db.rows<{ last: number; at: number }>(statement(sql, crawl, before, rows)))[0];
}

export const deleteChanges = (crawl: string, through: number): Statement =>
  statement('DELETE FROM changes WHERE crawl = ? AND last <= ?', crawl, through);
