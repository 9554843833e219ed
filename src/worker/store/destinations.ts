// A destination's state has a row of its own, as a webhook's has, so that writing to an engine is no commit of the crawl's.

import type { DestinationState } from '../../core/crawl/destination.ts';
import type { LedgerEntry } from '../../core/crawl/ledger.ts';
import { type Database, type Statement, statement } from './database.ts';
import { PROMPT_AGAIN_MS } from './wake.ts';

export const PROBLEMS_COUNTED = 1000;
const REFUSALS_NAMED = 3;

export interface StoredDestination {
  revision: number;
  state: DestinationState;
}

export interface DestinationReport {
  state: DestinationState;
  /** When it next looks at its ledger, if it has nothing else to do. */
  restsUntil: number | null;
  lost: number;
  refused: number;
  refusals: NonNullable<LedgerEntry['refusal']>[];
}

export async function readDestination(db: Database, crawl: string): Promise<StoredDestination | null> {
  const sql = 'SELECT revision, state FROM destinations WHERE crawl = ?';
  const [row] = await db.rows<{ revision: number; state: string }>(statement(sql, crawl));
  return row ? { ...row, state: JSON.parse(row.state) } : null;
}

export async function readDestinationReport(db: Database, crawl: string): Promise<DestinationReport | null> {
  const having = (problem: string, limit: number): string =>
    `(SELECT entry FROM destination_pages INDEXED BY destination_pages_with_problems
      WHERE crawl = ?1 AND problem = '${problem}' LIMIT ${limit})`;
  const sql = `SELECT state, iif(is_idle, wake_at, NULL) AS restsUntil,
      (SELECT count(*) FROM ${having('lost', PROBLEMS_COUNTED)}) AS lost,
      (SELECT count(*) FROM ${having('refused', PROBLEMS_COUNTED)}) AS refused,
      (SELECT json_group_array(entry->'refusal') FROM ${having('refused', REFUSALS_NAMED)}) AS refusals
    FROM destinations WHERE crawl = ?1`;
  type Row = Omit<DestinationReport, 'state' | 'refusals'> & { state: string; refusals: string };
  const [row] = await db.rows<Row>(statement(sql, crawl));
  return row ? { ...row, state: JSON.parse(row.state), refusals: JSON.parse(row.refusals) } : null;
}

/**
 * Saves a consumer's progress after `ledger`, unless the row has changed since `revision`: then it answers null.
 * Otherwise it answers whether more is to be sent. That is decided here, so that no commit can slip in between.
 */
export async function saveDestination(
  db: Database,
  crawl: string,
  { revision, state }: StoredDestination,
  ledger: Statement[],
  now: number,
): Promise<{ hasMore: boolean } | null> {
  const firstDue = '(SELECT min(due_at) FROM destination_pages WHERE crawl = ?1 AND due_at IS NOT NULL)';
  const hasMore = `(?4 OR EXISTS (SELECT 1 FROM changes WHERE crawl = ?1 AND last > ?5) OR coalesce(${firstDue} <= ?6, 0))`;
  const sql = `UPDATE destinations SET revision = revision + 1, state = ?3, wakes = 0,
      is_idle = NOT ${hasMore}, wake_at = iif(${hasMore}, ?7, ${firstDue})
    WHERE crawl = ?1 AND revision = ?2 RETURNING is_idle`;
  const isBusy = state.pass !== null || state.notBefore > now;
  const wakeAt = Math.max(state.notBefore, now + PROMPT_AGAIN_MS);
  const results = await db.batch<{ is_idle: number }>([
    ...ledger,
    statement(sql, crawl, revision, JSON.stringify(state), Number(isBusy), state.sent, now, wakeAt),
  ]);
  const row = results.at(-1)?.[0];
  return row ? { hasMore: !row.is_idle } : null;
}

// The statements below are part of a crawl's commit.

/** Revisions start at the time, so that a consumer of a destination that was removed cannot match its successor's. */
export const addDestination = (crawl: string, state: DestinationState): Statement =>
  statement(
    'INSERT OR IGNORE INTO destinations VALUES (?, ?, NULL, 0, 1, ?)',
    crawl,
    state.stamp,
    JSON.stringify(state),
  );

/** The ledger stays, so that the same index can be brought up to date later. */
export const removeDestination = (crawl: string): Statement =>
  statement('DELETE FROM destinations WHERE crawl = ?', crawl);

/** Forgets its failures, and stops a consumer that is at work under the old options. */
export function resumeDestination(crawl: string): Statement {
  const sql = `UPDATE destinations SET revision = revision + 1, is_idle = 1, wakes = 0,
    state = json_patch(state, '{"failures": 0, "notBefore": 0}') WHERE crawl = ?`;
  return statement(sql, crawl);
}

/** Answers a row if the destination was idle, and so needs a prompt. */
export function wakeDestination(crawl: string, now: number): Statement {
  const sql = 'UPDATE destinations SET is_idle = 0, wake_at = ? WHERE crawl = ? AND is_idle RETURNING 1';
  return statement(sql, now + PROMPT_AGAIN_MS, crawl);
}
