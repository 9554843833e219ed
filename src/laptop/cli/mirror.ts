// A folder with a file for each URL. It replaces or removes a file only if that still holds what was written to it.
import { hash } from 'node:crypto';
import { lstatSync, mkdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { pathsFor } from './file-names.ts';
import { type Entry, MANIFEST_NAME, Manifest } from './folder-manifest.ts';

const DRAFT_NAME = `${MANIFEST_NAME}.draft`;

export interface Outcome {
  path: string;
  /** `edited` is a file that someone else has changed, and that was left as it is. */
  fate: 'written' | 'unchanged' | 'removed' | 'edited';
}

/** What a path holds: nothing, a plain file with this hash, or something that must not be written to or through. */
type Found = 'nothing' | 'obstacle' | { hash: string };

const hashOf = (content: string | Uint8Array): string => hash('sha256', content, 'base64url');

function isOurs(found: Found, entry: Entry): boolean {
  return typeof found === 'object' && (found.hash === entry.hash || found.hash === entry.former);
}

export class Mirror {
  readonly #root: string;
  readonly #manifest: Manifest;

  constructor(root: string) {
    mkdirSync(root, { recursive: true });
    this.#root = root;
    this.#manifest = new Manifest(root);
  }

  put(url: string, text: string): Outcome {
    this.keep(url);
    const wanted = hashOf(text);
    const entry = this.#manifest.find(url) ?? this.#place(url, wanted);
    const { path } = entry;
    const found = this.#look(path);
    const present = typeof found === 'object' ? found.hash : null;
    if (present === wanted) {
      if (entry.hash !== wanted) this.#manifest.save({ url, path, hash: wanted, former: null });
      return { path, fate: 'unchanged' };
    }
    if (found !== 'nothing' && !isOurs(found, entry)) return { path, fate: 'edited' };
    if (entry.hash !== wanted) this.#manifest.save({ url, path, hash: wanted, former: present });
    this.#write(path, text);
    return { path, fate: 'written' };
  }

  /** Spares the URL's file from `removeTheRest`. Answers whether it has one. */
  keep(url: string): boolean {
    this.#manifest.markSeen(url);
    return this.#manifest.find(url) !== undefined;
  }

  /** Answers null if the URL has no file. */
  remove(url: string): Outcome | null {
    const entry = this.#manifest.find(url);
    if (!entry) return null;
    const { path } = entry;
    const found = this.#look(path);
    const isRemoved = isOurs(found, entry);
    if (isRemoved) this.#delete(path);
    this.#manifest.forget(url);
    return found === 'nothing' ? null : { path, fate: isRemoved ? 'removed' : 'edited' };
  }

  countTheRest(): number {
    return [...this.#manifest.unseen()].length;
  }

  *removeTheRest(): Generator<Outcome> {
    for (const { url } of this.#manifest.unseen()) {
      const outcome = this.remove(url);
      if (outcome) yield outcome;
    }
  }

  close(): void {
    this.#manifest.close();
  }

  /** A file that holds the very text is taken as ours, so a lost manifest does not double the folder. */
  #place(url: string, wanted: string): Entry {
    for (const path of pathsFor(url)) {
      if (this.#manifest.isTaken(path)) continue;
      const entry = { url, path, hash: wanted, former: null };
      const found = this.#look(path);
      if (found !== 'nothing' && !isOurs(found, entry)) continue;
      this.#manifest.save(entry);
      return entry;
    }
    throw new Error(`other files have every name that ${url} could take`);
  }

  /** The manifest may have come with the folder from elsewhere, so its paths are checked like any other. */
  #look(path: string): Found {
    const names = path.split('/');
    let file = this.#root;
    if (names.some((name) => /^\.|[\\:]|^$/.test(name))) return 'obstacle';
    for (const [index, name] of names.entries()) {
      file = join(file, name);
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (!stats) return 'nothing';
      if (!(index === names.length - 1 ? stats.isFile() : stats.isDirectory())) return 'obstacle';
    }
    return { hash: hashOf(readFileSync(file)) };
  }

  /** A reader, and a crash, see the old file or the new one. */
  #write(path: string, text: string): void {
    const [draft, file] = [join(this.#root, DRAFT_NAME), join(this.#root, path)];
    mkdirSync(dirname(file), { recursive: true });
    rmSync(draft, { force: true });
    writeFileSync(draft, text, { flag: 'wx' });
    renameSync(draft, file);
  }

  #delete(path: string): void {
    rmSync(join(this.#root, path));
    try {
      for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder))
        rmdirSync(join(this.#root, folder));
    } catch {
      // The first folder that is not empty ends it.
    }
  }
}
