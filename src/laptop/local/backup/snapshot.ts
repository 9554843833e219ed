// Copies a data folder as it was at one instant. That is what a crash leaves, which every part of the Worker recovers from.
// Copies from different instants would not do: a host that is behind D1 can lose links, and D1 can name deleted packs.
import { constants, copyFileSync, linkSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { backup, DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { type DataFolder, FolderInUseError } from '../data-folder.ts';
import { requireRoom } from '../disk.ts';
import { HoldError, whileHeld } from '../hold.ts';
import { keptFiles } from './files.ts';

const LARGE_BYTES = 256 * 1024;
/** File times are coarse, so a file changed more recently than this may change again and look the same. */
const SETTLED_MS = 2500;
const PATIENCE_MS = 60_000;
const PAGES_A_STEP = 4096;
/** SQLite builds a `-shm` file again from the `-wal`. A `.kj-tmp` one is a blob that workerd is still writing. */
const NOT_NEEDED = /-shm$|\/\.kj-tmp\./;
const SQLITE_LOCKED_OUT = [5, 6, 15];

const isBlob = (path: string): boolean => /^state\/r2\/.*\/blobs\//.test(path);
const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

class Snapshot {
  readonly #from: string;
  readonly #to: string;
  /** What has been copied, each with a mark that changes when the file does. */
  readonly #copied = new Map<string, string | null>();
  /** The large databases. Each is read later, through a transaction begun at the instant. */
  readonly #large: Set<string>;
  readonly #readers = new Map<string, DatabaseSync>();

  constructor(from: string, to: string) {
    this.#from = from;
    this.#to = to;
    const sizeOf = (path: string): number => statSync(join(from, path), { throwIfNoEntry: false })?.size ?? 0;
    const withLog = (path: string): number => sizeOf(path) + sizeOf(`${path}-wal`);
    const databases = keptFiles(from).filter((path) => path.endsWith('.sqlite'));
    const bytes = databases.reduce((sum, path) => sum + withLog(path), 0);
    requireRoom(to, bytes);
    // Never an object's own: `deleteAll()` replaces that file, which is not safe under a reader.
    const isShared = (path: string): boolean => /^state\/(?:d1|r2)\/.*\/[\da-f]+\.sqlite$/.test(path);
    this.#large = new Set(databases.filter((path) => isShared(path) && withLog(path) > LARGE_BYTES));
  }

  /** Does most of the copying while the Worker runs, so that little is left for the instant. */
  prepare(): void {
    try {
      this.#copyChanged((error) => codeOf(error) === 'ENOENT');
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
    }
  }

  /** Nothing may write to the folder meanwhile. */
  capture(): void {
    this.close();
    for (const path of this.#large) {
      const reader = new DatabaseSync(join(this.#from, path), { readOnly: true });
      this.#readers.set(path, reader);
      reader.exec('BEGIN; SELECT count(*) FROM sqlite_master');
    }
    this.#copyChanged(() => false);
  }

  async finish(): Promise<void> {
    for (const [path, reader] of this.#readers) {
      mkdirSync(dirname(join(this.#to, path)), { recursive: true });
      await backup(reader, join(this.#to, path), { rate: PAGES_A_STEP });
    }
  }

  close(): void {
    for (const reader of this.#readers.values()) reader.close();
    this.#readers.clear();
  }

  #copyChanged(isHarmless: (error: unknown) => boolean): void {
    const isCopied = (path: string): boolean => !NOT_NEEDED.test(path) && !this.#large.has(path.replace(/-wal$/, ''));
    const paths = new Set(keptFiles(this.#from).filter(isCopied));
    for (const path of this.#copied.keys()) {
      if (paths.has(path)) continue;
      rmSync(join(this.#to, path), { force: true });
      this.#copied.delete(path);
    }
    for (const path of paths) {
      try {
        if (isBlob(path)) this.#link(path);
        else this.#copy(path);
      } catch (error) {
        if (!isHarmless(error)) throw error;
      }
    }
  }

  /** A blob never changes, and a second name keeps it when garbage collection removes the first. */
  #link(path: string): void {
    if (this.#copied.get(path) === 'linked') return;
    mkdirSync(dirname(join(this.#to, path)), { recursive: true });
    try {
      linkSync(join(this.#from, path), join(this.#to, path));
      this.#copied.set(path, 'linked');
    } catch (error) {
      // Some file systems have no links.
      if (codeOf(error) === 'ENOENT') throw error;
      this.#copy(path);
    }
  }

  #copy(path: string): void {
    const now = Date.now();
    const { ino, size, mtimeMs, ctimeMs } = statSync(join(this.#from, path));
    const mark = `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
    if (this.#copied.get(path) === mark) return;
    // The room for the databases was checked at the start.
    if (isBlob(path)) requireRoom(this.#to, size);
    this.#copied.set(path, null);
    mkdirSync(dirname(join(this.#to, path)), { recursive: true });
    copyFileSync(join(this.#from, path), join(this.#to, path), constants.COPYFILE_FICLONE);
    if (now - mtimeMs > SETTLED_MS) this.#copied.set(path, mark);
  }
}

/** Runs `task` with the folder locked, or else with the process that has it held still. */
async function whileStill(folder: DataFolder, task: () => void): Promise<void> {
  let unlock: () => void;
  try {
    unlock = folder.lock();
  } catch (error) {
    const owner = error instanceof FolderInUseError && folder.owner();
    if (!owner) throw error;
    if (!owner.hold)
      throw new Error(`process ${owner.pid} cannot be backed up while it runs: it is an older release, or on Windows.`);
    return whileHeld(owner.hold, task);
  }
  try {
    task();
  } finally {
    unlock();
  }
}

/** The server may be starting or stopping, or have been held in the middle of taking one of SQLite's locks. */
const mayPass = (error: unknown): boolean =>
  error instanceof FolderInUseError ||
  error instanceof HoldError ||
  SQLITE_LOCKED_OUT.includes(((error as { errcode?: number }).errcode ?? 0) & 0xff);

export async function takeSnapshot(folder: DataFolder, to: string): Promise<void> {
  const snapshot = new Snapshot(folder.path, to);
  try {
    snapshot.prepare();
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(1000)) {
      // The first pass may have been long.
      snapshot.prepare();
      try {
        await whileStill(folder, () => snapshot.capture());
        break;
      } catch (error) {
        if (!mayPass(error) || Date.now() > deadline) throw error;
      }
    }
    await snapshot.finish();
  } finally {
    snapshot.close();
  }
}
