import { execFileSync } from 'node:child_process';

/** A host object keeps three files open, and some connections. For every four, there is room for a crawl's coordinator. */
const FILES_A_HOST = 7;
const FILES_FOR_THE_REST = 200;
/** Each also takes a quarter of a megabyte. */
const MOST_HOSTS = 2000;

function openFileLimit(): number {
  if (process.platform === 'win32') return Number.POSITIVE_INFINITY;
  return Number(execFileSync('/bin/sh', ['-c', 'ulimit -n'], { encoding: 'utf8' })) || Number.POSITIVE_INFINITY;
}

/** How many host objects workerd can keep in memory under this process's limit on open files. */
export function liveHostLimit(): number {
  return Math.max(4, Math.min(MOST_HOSTS, Math.floor((openFileLimit() - FILES_FOR_THE_REST) / FILES_A_HOST)));
}
