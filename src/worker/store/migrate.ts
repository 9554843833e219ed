import crawls from '../../../migrations/0001_crawls.sql';
import { Database, statement } from './database.ts';

export type Migrations = Record<string, string>;

export const MIGRATIONS: Migrations = { '0001_crawls.sql': crawls };

/** Wrangler's own table, so that `wrangler d1 migrations apply` and the Worker can run in either order. */
const LEDGER = `CREATE TABLE IF NOT EXISTS d1_migrations (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`;

const current = new Set<Migrations>();

/** A migration's statements each end a line with a semicolon. */
function statementsOf(file: string): string[] {
  return file
    .replace(/^\s*--.*$/gm, '')
    .split(/;\s*$/m)
    .filter((sql) => sql.trim() !== '');
}

async function appliedIn(db: Database): Promise<Set<string>> {
  const rows = await db.rows<{ name: string }>([statement(LEDGER), statement('SELECT name FROM d1_migrations')]);
  return new Set(rows.map(({ name }) => name));
}

/** Brings the schema up to date, once an isolate. Of two racing callers, one applies a file and the other finds it applied. */
export async function migrate(d1: D1Database, migrations: Migrations = MIGRATIONS): Promise<void> {
  if (current.has(migrations)) return;
  const db = new Database(d1);
  const applied = await appliedIn(db);
  for (const [name, file] of Object.entries(migrations)) {
    if (applied.has(name)) continue;
    const claim = statement('INSERT INTO d1_migrations (name) VALUES (?)', name);
    try {
      await db.batch([claim, ...statementsOf(file).map((sql) => statement(sql))]);
    } catch (error) {
      if (!(await appliedIn(db)).has(name)) throw error;
    }
  }
  current.add(migrations);
}
