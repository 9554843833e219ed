import { randomBytes, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { HoldAddress } from './hold.ts';

const SQLITE_BUSY = 5;
/** Holds the Worker's variable RESTORED_AT. */
export const RESTORED_AT_FILE = 'state/restored-at';

/** How to reach the process that holds a folder. */
interface Owner {
  url: string;
  token: string;
  pid: number;
  /** Where a backup asks it to hold still. */
  hold?: HoldAddress;
}

export class FolderInUseError extends Error {}

/** The folder that holds all local state. One process at a time runs the Worker on it. */
export class DataFolder {
  readonly path: string;
  readonly logFile: string;
  readonly stateDir: string;

  constructor(path: string) {
    this.path = resolve(path);
    this.logFile = join(this.path, 'worker.log');
    this.stateDir = join(this.path, 'state');
    try {
      if (mkdirSync(this.path, { recursive: true, mode: 0o700 })) this.write('.gitignore', '*\n');
    } catch (cause) {
      throw new Error(`cannot use ${this.path} as the data folder: ${(cause as Error).message}`);
    }
  }

  /**
   * Takes the folder, and returns a function that gives it back. The lock is an open SQLite write transaction,
   * which is a file lock: the system grants it to one process, and drops it when that process dies.
   */
  lock(): () => void {
    const database = new DatabaseSync(join(this.path, 'lock'));
    try {
      database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    } catch (error) {
      database.close();
      if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
      const owner = this.owner();
      const who = owner ? `edgecrawl process ${owner.pid}, at ${owner.url}` : 'another edgecrawl process';
      throw new FolderInUseError(`${this.path} is in use by ${who}. Stop it, or choose another folder with --data.`);
    }
    this.remove('owner.json');
    return () => {
      this.remove('owner.json');
      database.close();
    };
  }

  announce(owner: Owner): void {
    this.write('owner.json', JSON.stringify(owner));
  }

  /** Who announced last. It can be trusted only while `lock` is refused. */
  owner(): Owner | undefined {
    const text = this.read('owner.json');
    return text ? JSON.parse(text) : undefined;
  }

  /** A random value that is made once and then kept under `name`. Call it only while holding the lock. */
  secret(name: string): string {
    const kept = this.read(name)?.trim();
    if (kept) return kept;
    const made = randomBytes(20).toString('hex');
    this.write(name, `${made}\n`);
    return made;
  }

  read(name: string): string | undefined {
    try {
      return readFileSync(join(this.path, name), 'utf8');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    }
  }

  /** Readers see the whole file or none of it. */
  write(name: string, text: string): void {
    const file = join(this.path, name);
    const draft = `${file}.${randomUUID()}`;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    renameSync(draft, file);
  }

  remove(name: string): void {
    rmSync(join(this.path, name), { force: true });
  }
}
