import { constants } from 'node:os';

export const EXIT = { done: 0, failed: 1, usage: 2 } as const;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const GRACE_MS = 10_000;

/** The command was typed wrongly. */
export class UsageError extends Error {}

/**
 * Runs `task` with Ctrl-C turned into an abort, whose reason is the exit status that a shell expects.
 * One key press arrives several times, through npm and the launcher, so a repeat cannot mean "stop at once".
 */
export async function interruptible<Result>(task: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const interrupt = (name: NodeJS.Signals): void => {
    const status = 128 + constants.signals[name];
    controller.abort(status);
    setTimeout(() => process.exit(status), GRACE_MS).unref();
  };
  for (const name of STOP_SIGNALS) process.on(name, interrupt);
  try {
    return await task(controller.signal);
  } finally {
    if (!controller.signal.aborted) for (const name of STOP_SIGNALS) process.off(name, interrupt);
  }
}
