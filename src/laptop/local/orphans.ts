import { spawn } from 'node:child_process';

/**
 * Runs a shell script once this process has ended, however it ends, unless the answer is called first. The watcher
 * blocks on a pipe from this process, which the system closes even after `kill -9`.
 */
export function afterThisProcess(script: string, ...args: string[]): () => void {
  const watcher = spawn('/bin/sh', ['-c', `trap '' INT TERM HUP; read -r _; ${script}`, 'sh', ...args], {
    stdio: ['pipe', 'ignore', 'ignore'],
    // A signal to the whole group must not end it too.
    detached: true,
  });
  watcher.unref();
  return () => void watcher.kill('SIGKILL');
}
