import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { DataFolder, FolderInUseError, RESTORED_AT_FILE } from '../data-folder.ts';
import { type Label, readArchive, writeArchive } from './archive.ts';
import { isDraft, KEPT, removingAfter, withDraft } from './files.ts';
import { takeSnapshot } from './snapshot.ts';

/** What a restore that was killed leaves, and what a new volume has. */
const NO_CONTENT = ['.gitignore', 'lock', 'lost+found'];
const SQLITE_FULL = 13;

function explainFullDisk(error: unknown): never {
  const { code, errcode } = error as { code?: string; errcode?: number };
  if (code !== 'ENOSPC' && code !== 'EDQUOT' && errcode !== SQLITE_FULL) throw error;
  throw new Error(`the disk is full, and nothing was kept: ${(error as Error).message}`);
}

/** The real path to write to. */
function checkTarget(file: string, root: string): string {
  try {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing ? !existing.isFile() : /[/\\]$/.test(file)) throw new Error('it must be an ordinary file');
    const target = existing ? realpathSync(file) : join(realpathSync(dirname(file)), basename(file));
    if (`${target}${sep}`.startsWith(`${realpathSync(root)}${sep}`)) throw new Error('it is inside the data folder');
    accessSync(dirname(target), constants.W_OK);
    return target;
  } catch (error) {
    throw new Error(`cannot write the backup to ${file}: ${(error as Error).message}`);
  }
}

/** An earlier `file` stays until the new one is whole. Answers its size. */
export async function backUp(dataDir: string, file: string): Promise<number> {
  if (!existsSync(join(dataDir, 'state')))
    throw new Error(`${resolve(dataDir)} holds no installation. Name the data folder with --data.`);
  const folder = new DataFolder(dataDir);
  const target = checkTarget(file, folder.path);
  const partial = join(dirname(target), `.edgecrawl-${randomUUID()}.partial`);
  await withDraft(folder.path, async (draft) => {
    const createdAt = new Date().toISOString();
    await takeSnapshot(folder, draft);
    await removingAfter(partial, async () => {
      await writeArchive(draft, partial, createdAt);
      renameSync(partial, target);
    });
  }).catch(explainFullDisk);
  return statSync(target).size;
}

function requireEmpty(root: string): void {
  if (readdirSync(root).some((name) => !NO_CONTENT.includes(name) && !isDraft(name)))
    throw new Error(`${root} is not empty. Move it away, or name an empty or new folder with --data.`);
}

/** A mounted volume may be another user's. What is restored into it is private by its own modes. */
function makePrivate(root: string): void {
  try {
    chmodSync(root, 0o700);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
  }
}

async function unpackInto(folder: DataFolder, file: string): Promise<Label> {
  const unlock = folder.lock();
  return withDraft(folder.path, async (draft) => {
    const label = await readArchive(file, draft);
    new DataFolder(draft).write(RESTORED_AT_FILE, new Date().toISOString());
    // A server may have come and gone before the lock was taken.
    requireEmpty(folder.path);
    makePrivate(folder.path);
    if (!folder.read('.gitignore')) folder.write('.gitignore', '*\n');
    for (const name of KEPT) if (existsSync(join(draft, name))) renameSync(join(draft, name), join(folder.path, name));
    return label;
  }).finally(unlock);
}

/** After a failure, the folder is as it was, or missing again. */
export async function restore(file: string, dataDir: string): Promise<Label> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new Error(`there is no file ${file}`);
  const root = resolve(dataDir);
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory() === false) throw new Error(`${root} is not a folder`);
  const made = mkdirSync(root, { recursive: true, mode: 0o700 });
  requireEmpty(root);
  const hadLock = existsSync(join(root, 'lock'));
  try {
    return await unpackInto(new DataFolder(root), file);
  } catch (error) {
    const isOurs =
      !(error instanceof FolderInUseError) && !hadLock && readdirSync(root).every((name) => NO_CONTENT.includes(name));
    if (isOurs) rmSync(join(root, 'lock'), { force: true });
    for (let path = root; made && path.startsWith(made) && readdirSync(path).length === 0; path = dirname(path))
      rmdirSync(path);
    return explainFullDisk(error);
  }
}
