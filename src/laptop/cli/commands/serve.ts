import { once } from 'node:events';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import type { LogEntry } from '../../local/log.ts';
import { interruptible } from '../exit.ts';
import { numberBetween, port } from '../parse.ts';
import { addRuntimeFlags, type SessionFlags } from '../session.ts';
import { print, warn } from '../terminal.ts';

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('run the API and dashboard on 127.0.0.1')
    .option('--port <port>', 'port to listen on; 0 takes any free one', port, 8787)
    .option('--tick <seconds>', 'how often the cron handler fires', numberBetween(0.1, 86_400), 60);
  addRuntimeFlags(command).action(serve);
}

async function serve(flags: SessionFlags & { port: number; tick: number }): Promise<void> {
  const { startRuntime } = await import('../../local/runtime.ts');
  const givenToken = process.env.EDGECRAWL_TOKEN;
  const runtime = await startRuntime({
    dataDir: flags.data,
    port: flags.port,
    token: givenToken,
    tickSeconds: flags.tick,
    vars: flags.var,
    onLog: warnOfTrouble,
  });
  await interruptible(async (signal) => {
    print(
      `edgecrawl is serving at ${runtime.url}. Ctrl-C stops it.`,
      `  Dashboard  ${runtime.url}/${givenToken ? ' (the token is EDGECRAWL_TOKEN)' : `#token=${runtime.token}`}`,
      `  Data       ${dirname(runtime.logFile)}`,
      `  Log        ${runtime.logFile}`,
    );
    await once(signal, 'abort');
    await runtime.stop();
  });
}

function warnOfTrouble(entry: LogEntry): void {
  if (entry.level === 'warn' || entry.level === 'error') warn(JSON.stringify(entry));
}
