import { type Database, statement } from './database.ts';

interface DeadLetterRow {
  id: string;
  type: string;
  site: string | null;
  at: number;
  /** What was done about it. */
  outcome: string;
}

const KEPT = 100;

export async function saveDeadLetter(
  db: Database,
  crawl: string,
  { id, type, site, at, outcome }: DeadLetterRow,
): Promise<void> {
  await db.batch([
    statement(
      `INSERT OR REPLACE INTO dead_letters SELECT id, ?2, ?3, ?4, ?5, ?6 FROM crawls WHERE id = ?1 AND status != 'deleted'`,
      crawl,
      id,
      type,
      site,
      at,
      outcome,
    ),
    statement(
      'DELETE FROM dead_letters WHERE crawl = ?1 AND id NOT IN (SELECT id FROM dead_letters WHERE crawl = ?1 ORDER BY at DESC LIMIT ?2)',
      crawl,
      KEPT,
    ),
  ]);
}

export function readDeadLetters(db: Database, crawl: string): Promise<DeadLetterRow[]> {
  return db.rows(
    statement('SELECT id, type, site, at, outcome FROM dead_letters WHERE crawl = ? ORDER BY at DESC', crawl),
  );
}
