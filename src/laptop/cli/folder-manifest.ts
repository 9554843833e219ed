// The list of the files that edgecrawl wrote in a folder. SQLite keeps it out of memory, whole after a crash, and locked.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { fold } from './file-names.ts';

export const MANIFEST_NAME = '.edgecrawl-files';
/** SQLite's `user_version`, which starts at 0. */
const VERSION = 0;
const SQLITE_BUSY = 5;
const ROWS_A_READ = 500;

const SETUP = `
  PRAGMA locking_mode = EXCLUSIVE;
  PRAGMA synchronous = OFF;
  BEGIN EXCLUSIVE;
  CREATE TABLE IF NOT EXISTS files (
    url TEXT PRIMARY KEY, path TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, hash TEXT NOT NULL, former TEXT
  ) WITHOUT ROWID;
  COMMIT;
  CREATE TEMP TABLE seen (url TEXT PRIMARY KEY) WITHOUT ROWID`;

export interface Entry {
  url: string;
  path: string;
  hash: string;
  /** An entry is saved before its file, so after a crash the file may still have this hash. */
  former: string | null;
}

export class Manifest {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(folder: string) {
    const file = join(folder, MANIFEST_NAME);
    if (lstatSync(file, { throwIfNoEntry: false })?.isFile() === false) throw new Error(`${file} is not a plain file`);
    this.#database = new DatabaseSync(file);
    try {
      const { user_version: version } = this.#sql('PRAGMA user_version').get() as { user_version: number };
      if (version > VERSION) throw new Error('a newer release of edgecrawl wrote it');
      this.#database.exec(SETUP);
    } catch (error) {
      this.#database.close();
      if ((error as { errcode?: number }).errcode === SQLITE_BUSY) throw new Error('another export is writing there');
      throw new Error(`cannot use ${file}: ${(error as Error).message}`);
    }
  }

  find(url: string): Entry | undefined {
    return this.#sql('SELECT url, path, hash, former FROM files WHERE url = ?').get(url) as Entry | undefined;
  }

  isTaken(path: string): boolean {
    return this.#sql('SELECT 1 FROM files WHERE folded = ?').get(fold(path)) !== undefined;
  }

  save({ url, path, hash, former }: Entry): void {
    this.#sql('REPLACE INTO files VALUES (?, ?, ?, ?, ?)').run(url, path, fold(path), hash, former);
  }

  forget(url: string): void {
    this.#sql('DELETE FROM files WHERE url = ?').run(url);
  }

  markSeen(url: string): void {
    this.#sql('REPLACE INTO seen VALUES (?)').run(url);
  }

  /** The entries not marked since it was opened. They may be forgotten on the way. */
  *unseen(): Generator<Entry> {
    const read = this.#sql(
      'SELECT url, path, hash, former FROM files WHERE url > ? AND url NOT IN seen ORDER BY url LIMIT ?',
    );
    for (let after: string | undefined = ''; after !== undefined; ) {
      const entries = read.all(after, ROWS_A_READ) as unknown as Entry[];
      yield* entries;
      after = entries.at(-1)?.url;
    }
  }

  close(): void {
    this.#database.close();
  }

  #sql(text: string): StatementSync {
    const statement = this.#statements.get(text) ?? this.#database.prepare(text);
    this.#statements.set(text, statement);
    return statement;
  }
}
