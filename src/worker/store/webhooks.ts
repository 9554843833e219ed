// A webhook's state has rows of its own, so that sending an event is no commit of the crawl's.

import type { Completion, WebhookState } from '../../core/crawl/webhook.ts';
import type { Statement } from './database.ts';
import { type Database, statement } from './database.ts';
import { PROMPT_AGAIN_MS } from './wake.ts';

const COMPLETIONS_COUNTED = 1000;

export interface StoredWebhook {
  revision: number;
  state: WebhookState;
  /** The oldest that is unsent, and how many are. */
  completion: Completion | null;
  completions: number;
}

export async function readWebhook(db: Database, crawl: string): Promise<StoredWebhook | null> {
  const sql = `SELECT revision, state,
      (SELECT record FROM completions WHERE crawl = ?1 ORDER BY number LIMIT 1) AS completion,
      (SELECT count(*) FROM (SELECT 1 FROM completions WHERE crawl = ?1 LIMIT ${COMPLETIONS_COUNTED})) AS completions
    FROM webhooks WHERE crawl = ?1`;
  const [row] = await db.rows<{ revision: number; state: string; completion: string | null; completions: number }>(
    statement(sql, crawl),
  );
  return row ? { ...row, state: JSON.parse(row.state), completion: JSON.parse(row.completion ?? 'null') } : null;
}

/**
 * Saves a sender's progress, unless the row has changed since `revision`, in which case it answers null.
 * Otherwise it answers whether more is to be sent. That is decided here, so that no commit can slip in between.
 */
export async function saveWebhook(
  db: Database,
  crawl: string,
  { revision, state }: Pick<StoredWebhook, 'revision' | 'state'>,
  wakeAt: number | null,
  sentCompletion?: number,
): Promise<{ hasMore: boolean } | null> {
  const sql = `UPDATE webhooks SET revision = revision + 1, state = ?3, wakes = 0, wake_at = iif(
      EXISTS (SELECT 1 FROM changes WHERE crawl = ?1 AND last > ?4) OR EXISTS (SELECT 1 FROM completions WHERE crawl = ?1),
      ?5, NULL)
    WHERE crawl = ?1 AND revision = ?2 RETURNING wake_at`;
  const [, [row] = []] = await db.batch<{ wake_at: number | null }>([
    statement('DELETE FROM completions WHERE crawl = ? AND number = ?', crawl, sentCompletion ?? null),
    statement(sql, crawl, revision, JSON.stringify(state), state.sent, wakeAt),
  ]);
  return row ? { hasMore: row.wake_at !== null } : null;
}

// The statements below are part of a crawl's commit.

export const addWebhook = (crawl: string, state: WebhookState): Statement =>
  statement('INSERT OR IGNORE INTO webhooks VALUES (?, 0, NULL, 0, ?)', crawl, JSON.stringify(state));

export const removeWebhook = (crawl: string): Statement[] =>
  ['webhooks', 'completions'].map((table) => statement(`DELETE FROM ${table} WHERE crawl = ?`, crawl));

/** Forgets the failures of a webhook that was changed, or that its endpoint had switched off. */
export function resumeWebhook(crawl: string, isChanged: boolean): Statement {
  const sql = `UPDATE webhooks SET revision = revision + 1, wake_at = NULL, wakes = 0,
      state = json_patch(state, '{"failures": 0, "notBefore": 0, "isDisabled": null}')
    WHERE crawl = ? AND (? OR state->>'isDisabled')`;
  return statement(sql, crawl, Number(isChanged));
}

export const addCompletion = (crawl: string, completion: Completion): Statement =>
  statement(
    'INSERT OR REPLACE INTO completions VALUES (?, ?, ?)',
    crawl,
    completion.number,
    JSON.stringify(completion),
  );

export const deleteCompletions = (crawl: string, before: number): Statement =>
  statement(`DELETE FROM completions WHERE crawl = ? AND record->>'at' < ?`, crawl, before);

/** Answers a row if the webhook was idle, and so needs a prompt. */
export function wakeWebhook(crawl: string, now: number): Statement {
  const sql = `UPDATE webhooks SET wake_at = ? WHERE crawl = ? AND wake_at IS NULL AND state->>'isDisabled' IS NULL RETURNING 1`;
  return statement(sql, now + PROMPT_AGAIN_MS, crawl);
}
