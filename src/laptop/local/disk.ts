import { existsSync, statfsSync } from 'node:fs';
import { resolve } from 'node:path';

/** A disk counts as full while there is still room to store what is under way. */
const RESERVE_MB = 32;

/** Says so if the disk that holds `folder` is full. workerd's own errors would not. */
export function diskProblemOf(folder: string, moreBytes = 0): string | null {
  if (!existsSync(folder)) return null;
  const { blocks, bavail, bsize } = statfsSync(folder);
  const freeMb = Math.floor((bavail * bsize) / 1e6);
  const neededMb = RESERVE_MB + Math.floor(moreBytes / 1e6);
  // Some network and virtual file systems report no size at all.
  if (blocks === 0 || freeMb >= neededMb) return null;
  return `the disk that holds ${resolve(folder)} is full: ${freeMb} MB of space is left, and ${moreBytes ? 'this' : 'crawling'} needs ${neededMb}.`;
}

export class DiskFullError extends Error {}

/** Throws unless `bytes` more would leave the reserve free. */
export function requireRoom(folder: string, bytes = 1): void {
  const problem = diskProblemOf(folder, bytes);
  if (problem) throw new DiskFullError(`${problem} Nothing was kept.`);
}
