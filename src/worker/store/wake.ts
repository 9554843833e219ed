// The cron's lists of what is due: crawls, webhooks and destinations.

import { MAX_DOUBLINGS } from '../../core/crawl/back-off.ts';
import { type Database, statement } from './database.ts';

/** A prompt to deliver that has had no effect after this long is taken to be lost. */
export const PROMPT_AGAIN_MS = 20_000;
const ID_COLUMNS = { crawls: 'id', webhooks: 'crawl', destinations: 'crawl' };

/**
 * Answers the crawls that are due, and puts each off until its prompt must have been lost.
 * That wait doubles for as long as prompts go unanswered, so a backlog does not feed itself.
 */
export async function takeDue(
  db: Database,
  now: number,
  waitMs: number,
  limit: number,
): Promise<Record<keyof typeof ID_COLUMNS, string[]>> {
  const statements = Object.entries(ID_COLUMNS).map(([table, id]) => {
    const sql = `UPDATE ${table} SET wake_at = ?1 + (?2 << min(wakes, ${MAX_DOUBLINGS})), wakes = wakes + 1
      WHERE ${id} IN (SELECT ${id} FROM ${table} WHERE wake_at <= ?1 ORDER BY wake_at LIMIT ?3) RETURNING ${id} AS id`;
    return statement(sql, now, Math.ceil(waitMs), limit);
  });
  const [crawls = [], webhooks = [], destinations = []] = (await db.batch<{ id: string }>(statements)).map((rows) =>
    rows.map(({ id }) => id),
  );
  return { crawls, webhooks, destinations };
}
