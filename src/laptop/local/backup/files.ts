// Which files of a data folder are the installation, and the drafts that a backup or a restore works in.
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DataFolder, FolderInUseError } from '../data-folder.ts';
import { afterThisProcess } from '../orphans.ts';

/** The rest is logs and locks. `state` comes last, since a folder counts as an installation once it has that. */
export const KEPT = ['token', 'unfinished', 'state'];

/** An abandoned draft is deleted, so its name must be one that nobody else would choose. */
const DRAFT = '.edgecrawl-draft-';

export const isDraft = (name: string): boolean => name.startsWith(DRAFT);

/** True only for a path that stays inside what is kept, on any system. */
export function isKeptPath(path: string): boolean {
  const parts = path.split('/');
  return KEPT.includes(parts[0] ?? '') && parts.every((part) => !/^[. ]*$|[\\:\p{Cc}]/u.test(part));
}

/** Paths from `root`, with forward slashes. Links are followed: `state/r2` may be on another disk. */
export function keptFiles(root: string): string[] {
  const files: string[] = [];
  const visit = (path: string): void => {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (stats?.isFile()) files.push(path);
    if (!stats?.isDirectory()) return;
    for (const entry of readdirSync(join(root, path), { withFileTypes: true }))
      if (entry.isFile()) files.push(`${path}/${entry.name}`);
      else visit(`${path}/${entry.name}`);
  };
  for (const name of KEPT) visit(name);
  return files;
}

/** Removes `path` after `task`, or after this process if that is killed first. */
export async function removingAfter<Result>(path: string, task: () => Promise<Result>): Promise<Result> {
  const cancel = process.platform === 'win32' ? undefined : afterThisProcess('rm -rf -- "$1"', path);
  try {
    return await task();
  } finally {
    rmSync(path, { recursive: true, force: true });
    cancel?.();
  }
}

/** A power cut leaves a draft behind, which nobody then has locked. */
function removeIfAbandoned(draft: string): void {
  try {
    if (existsSync(join(draft, 'lock'))) new DataFolder(draft).lock()();
    rmSync(draft, { recursive: true, force: true });
  } catch (error) {
    if (!(error instanceof FolderInUseError)) throw error;
  }
}

/** Gives `task` a private folder inside `root`, so that files can be linked and moved between the two. */
export function withDraft<Result>(root: string, task: (draft: string) => Promise<Result>): Promise<Result> {
  for (const name of readdirSync(root).filter(isDraft)) removeIfAbandoned(join(root, name));
  const draft = mkdtempSync(join(root, DRAFT));
  return removingAfter(draft, async () => {
    const unlock = new DataFolder(draft).lock();
    return task(draft).finally(unlock);
  });
}
