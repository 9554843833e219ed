// `edgecrawl serve` of any checkout, known only by its command line and its API.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { Client } from '../../../src/client/index.ts';
import { within } from '../../machine.ts';
import { WorkerdMeter } from './workerd-meter.ts';

const KEPT_CHARS = 2000;

export interface ServerOptions {
  checkout: string;
  dataDir: string;
  vars?: Record<string, string>;
}

export interface Server {
  client: Client;
  meter: WorkerdMeter;
}

/** Lends a server that has applied its schema. It fires its cron on starting, and then each minute. */
export async function withServer<Result>(
  { checkout, dataDir, vars = {} }: ServerOptions,
  use: (server: Server) => Promise<Result>,
): Promise<Result> {
  const token = randomUUID();
  const flags = Object.entries(vars).flatMap(([name, value]) => ['--var', `${name}=${value}`]);
  const args = [join(checkout, 'bin/edgecrawl.js'), 'serve', '--port', '0', '--data', dataDir, ...flags];
  const child = spawn(process.execPath, args, { env: { ...process.env, EDGECRAWL_TOKEN: token, no_proxy: '*' } });
  const stop = (): void => void child.kill();
  process.once('exit', stop);
  const ended = once(child, 'exit');

  const address = Promise.withResolvers<string>();
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      output[stream] = (output[stream] + text).slice(-KEPT_CHARS);
      const [url] = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(output.stdout) ?? [];
      if (url) address.resolve(url);
    });
  }
  child.once('close', () => address.reject(new Error(`the server ended: ${output.stderr.trim()}`)));
  try {
    const client = new Client({ url: await within(300, 'starting the server', address.promise), token });
    const { ok, checks } = await client.health();
    if (!ok) throw new Error(`the server is unwell: ${JSON.stringify(checks)}`);
    return await use({ client, meter: new WorkerdMeter(child.pid as number) });
  } finally {
    process.off('exit', stop);
    stop();
    await ended;
  }
}
