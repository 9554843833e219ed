import crawls from '../../../migrations/0001_crawls.sql';
import narrowRows from '../../../migrations/0002_narrow_rows.sql';
import destinations from '../../../migrations/0003_destinations.sql';
import walls from '../../../migrations/0004_walls.sql';
import tokensAndNames from '../../../migrations/0005_tokens_and_names.sql';
import sightings from '../../../migrations/0006_sightings.sql';
import originalLists from '../../../migrations/0007_original_lists.sql';
import documents from '../../../migrations/search/0001_documents.sql';
import spellings from '../../../migrations/search/0002_spellings.sql';
import { Database, statement } from './database.ts';

/** By the first binding of each kind of database. */
const MIGRATIONS = {
  DB: {
    '0001_crawls.sql': crawls,
    '0002_narrow_rows.sql': narrowRows,
    '0003_destinations.sql': destinations,
    '0004_walls.sql': walls,
    '0005_tokens_and_names.sql': tokensAndNames,
    '0006_sightings.sql': sightings,
    '0007_original_lists.sql': originalLists,
  },
  SEARCH: { '0001_documents.sql': documents, '0002_spellings.sql': spellings },
};
export type DatabaseKind = keyof typeof MIGRATIONS;

/** Wrangler's own table, so that `wrangler d1 migrations apply` and the Worker can run in either order. */
const APPLIED_TABLE = `CREATE TABLE IF NOT EXISTS d1_migrations (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`;

/** The bindings that this isolate has found up to date. */
const current = new Set<string>();

/** A migration's statements each end a line with a semicolon. */
function statementsOf(file: string): string[] {
  return file
    .replace(/^\s*--.*$/gm, '')
    .split(/;\s*$/m)
    .filter((sql) => sql.trim() !== '');
}

async function appliedIn(db: Database): Promise<Set<string>> {
  const rows = await db.rows<{ name: string }>([statement(APPLIED_TABLE), statement('SELECT name FROM d1_migrations')]);
  return new Set(rows.map(({ name }) => name));
}

/** Of two racing callers, one applies a file and the other finds it applied. */
async function apply(d1: D1Database, kind: DatabaseKind, binding: string): Promise<void> {
  const db = new Database(d1);
  const applied = await appliedIn(db);
  for (const [name, file] of Object.entries(MIGRATIONS[kind])) {
    if (applied.has(name)) continue;
    const claim = statement('INSERT INTO d1_migrations (name) VALUES (?)', name);
    try {
      await db.batch([claim, ...statementsOf(file).map((sql) => statement(sql))]);
    } catch (error) {
      if (!(await appliedIn(db)).has(name)) throw error;
    }
  }
  current.add(binding);
}

/** A database that brings its schema up to date before its first call, once an isolate. */
export function openMigrated(d1: D1Database, kind: DatabaseKind, binding: string): Database {
  let applying: Promise<void> | undefined;
  return new Database(d1, () => {
    if (current.has(binding)) return undefined;
    applying ??= apply(d1, kind, binding).finally(() => {
      applying = undefined;
    });
    return applying;
  });
}
