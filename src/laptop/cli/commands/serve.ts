import { once } from 'node:events';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { repeat } from '../../local/cron.ts';
import { diskProblemOf } from '../../local/disk.ts';
import type { LogEntry } from '../../local/log.ts';
import { interruptible } from '../exit.ts';
import { hostAddress, numberBetween, port } from '../parse.ts';
import { addRuntimeFlags, givenToken, type SessionFlags } from '../session.ts';
import { print, warn } from '../terminal.ts';

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('run the API and dashboard')
    .option('--host <address>', 'listen there instead of on 127.0.0.1; 0.0.0.0 or :: for every address', hostAddress)
    .option('--port <port>', 'port to listen on; 0 takes any free one', port, 8787)
    .option('--tick <seconds>', 'how often the cron handler fires', numberBetween(0.1, 86_400), 60);
  addRuntimeFlags(command).action(serve);
}

async function serve(flags: SessionFlags & { host?: string; port: number; tick: number }): Promise<void> {
  const { startRuntime } = await import('../../local/runtime.ts');
  const token = givenToken();
  const runtime = await startRuntime({
    dataDir: flags.data,
    host: flags.host,
    port: flags.port,
    token,
    tickSeconds: flags.tick,
    vars: flags.var,
    onLog: warnOfTrouble,
  }).catch((error: unknown) => {
    const problem = diskProblemOf(flags.data);
    if (problem) warn(`edgecrawl: ${problem}`);
    throw error;
  });
  await interruptible(async (signal) => {
    print(
      `edgecrawl is serving at ${runtime.url}. Ctrl-C stops it.`,
      `  Dashboard  ${runtime.url}/${token ? ' (the token is EDGECRAWL_TOKEN)' : `#token=${runtime.token}`}`,
      `  Data       ${dirname(runtime.logFile)}`,
      `  Log        ${runtime.logFile}`,
    );
    if (flags.host)
      warn(
        `edgecrawl: it listens on ${flags.host} in plain HTTP, so tokens and passwords can be read on the way. Beyond a network that you trust, put a proxy with TLS in front.`,
      );
    const stopWatching = watchDisk(flags.data);
    await once(signal, 'abort');
    stopWatching();
    await runtime.stop();
  });
}

/** Speaks once when the disk fills, and once when it has room again. */
function watchDisk(folder: string): () => void {
  let wasFull = false;
  return repeat(1, async () => {
    const problem = diskProblemOf(folder);
    if (problem && !wasFull) warn(`edgecrawl: ${problem} Free some space, or pause the crawls.`);
    if (!problem && wasFull) warn('The disk has room again.');
    wasFull = problem !== null;
  });
}

function warnOfTrouble(entry: LogEntry): void {
  if (entry.level === 'warn' || entry.level === 'error') warn(JSON.stringify(entry));
}
