// Decides when workerd runs. It ends with this process, however that ends, and not before.
import { type ChildProcess, execFileSync } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Miniflare, type MiniflareOptions } from 'miniflare';
import { PACKAGE_ROOT } from './config.ts';
import { isProgram } from './find-browser.ts';
import type { Suspend } from './hold.ts';
import { afterThisProcess } from './orphans.ts';

const WRAPPER = join(PACKAGE_ROOT, 'bin/workerd.sh');
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const STOP_WAIT_MS = 5000;
const running = new Set<ChildProcess>();

// Windows has neither the signals nor the orphans: it ends a child with its parent.
if (process.platform !== 'win32') {
  shieldFromTerminal();
  // Miniflare does not tell the process id, and restarts workerd by itself after a crash.
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once('spawn', () => {
      if (!child.spawnfile.includes('workerd')) return;
      running.add(child);
      child.once('exit', () => running.delete(child));
      child.once('exit', afterThisProcess(`kill -9 ${child.pid}`));
    });
  });
}

/** A Miniflare without its signal handlers, which would exit before the caller could finish its work. */
export function createMiniflare(options: MiniflareOptions): Miniflare {
  const ours = new Set(SIGNALS.flatMap((signal) => process.listeners(signal)));
  const miniflare = new Miniflare(options);
  for (const signal of SIGNALS) {
    for (const listener of process.listeners(signal)) if (!ours.has(listener)) process.off(signal, listener);
  }
  return miniflare;
}

function isStopped({ pid }: ChildProcess): boolean {
  if (process.platform === 'linux') return /\) [Tt] [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  return execFileSync('ps', ['-o', 'state=', '-p', String(pid)], { encoding: 'utf8' }).includes('T');
}

/** A signal is only a request: a write that is under way ends first. */
async function untilStopped(children: ChildProcess[]): Promise<void> {
  for (const deadline = Date.now() + STOP_WAIT_MS; !children.every(isStopped); await sleep(2))
    if (Date.now() > deadline) throw new Error('workerd did not stop');
}

export const suspendWorkerd: Suspend = () => {
  const children = [...running];
  for (const child of children) child.kill('SIGSTOP');
  return {
    stopped: untilStopped(children),
    resume() {
      for (const child of children) child.kill('SIGCONT');
      return children.length > 0 && running.size === children.length && children.every((child) => running.has(child));
    },
  };
};

function shieldFromTerminal(): void {
  const chosen = process.env.MINIFLARE_WORKERD_PATH;
  if (chosen === WRAPPER || !isProgram(WRAPPER)) return;
  const requireAsMiniflare = createRequire(createRequire(import.meta.url).resolve('miniflare'));
  process.env.EDGECRAWL_WORKERD = chosen ?? requireAsMiniflare('workerd').default;
  process.env.MINIFLARE_WORKERD_PATH = WRAPPER;
}
