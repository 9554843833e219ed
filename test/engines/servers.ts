// The real engines, from conda-forge, on loopback and with empty data folders.
import { execFileSync, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installFromCondaForge } from '../../bench/crawlers/install.ts';
import { until } from '../support/until.ts';

export const MEILISEARCH_KEY = 'key-for-these-tests-only';
const NOBODY = 65_534;
const START_SECONDS = 500;

export interface Server {
  url: string;
  stop(): Promise<void>;
}

interface Launch {
  program: string;
  args: string[];
  options?: SpawnOptions;
  readyPath: string;
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function meilisearch(installed: string, _folder: string, port: number): Launch {
  const args = ['--no-analytics', `--http-addr=127.0.0.1:${port}`, `--master-key=${MEILISEARCH_KEY}`];
  return {
    program: join(installed, 'bin/meilisearch'),
    args: [...args, '--http-payload-size-limit=200000'],
    readyPath: '/health',
  };
}

/** It writes into its own home and will not run as root, whose cache no other user can read. So it runs from a copy. */
function opensearch(installed: string, folder: string, port: number): Launch {
  const [home, isRoot] = [join(folder, 'libexec/opensearch'), process.getuid?.() === 0];
  cpSync(installed, folder, { recursive: true, verbatimSymlinks: true });
  for (const name of ['plugins', 'logs']) mkdirSync(join(home, name), { recursive: true });
  if (isRoot) execFileSync('chown', ['-hR', `${NOBODY}:${NOBODY}`, folder]);
  const settings = {
    'discovery.type': 'single-node',
    'network.host': '127.0.0.1',
    'http.port': port,
    'http.max_content_length': '200kb',
    'transport.port': 0,
    'cluster.routing.allocation.disk.threshold_enabled': false,
  };
  const java = { OPENSEARCH_JAVA_HOME: join(folder, 'lib/jvm'), OPENSEARCH_JAVA_OPTS: '-Xms512m -Xmx512m' };
  return {
    program: join(home, 'bin/opensearch'),
    args: Object.entries(settings).map(([name, value]) => `-E${name}=${value}`),
    options: {
      env: { ...process.env, ...java, OPENSEARCH_TMPDIR: folder },
      ...(isRoot && { uid: NOBODY, gid: NOBODY }),
    },
    readyPath: '/_cluster/health?wait_for_status=yellow',
  };
}

/** Both take requests of 200 KB at most, so that a test can pass the limit. */
export async function startServer(type: 'opensearch' | 'meilisearch'): Promise<Server> {
  const installed = await installFromCondaForge(type, [type]);
  const [folder, port] = [mkdtempSync(join(tmpdir(), `edgecrawl-${type}-`)), await freePort()];
  const { program, args, options, readyPath } = { opensearch, meilisearch }[type](installed, folder, port);
  const child = spawn(program, args, { ...options, cwd: folder, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close').catch(() => undefined);
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => (output = (output + text).slice(-4000)));

  const url = `http://127.0.0.1:${port}`;
  async function stop(): Promise<void> {
    child.kill('SIGKILL');
    await closed;
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
  async function isReady(): Promise<boolean> {
    if (child.exitCode !== null) throw new Error(`It ended with status ${child.exitCode}.`);
    return (await fetch(url + readyPath).catch(() => undefined))?.ok === true;
  }
  await until(isReady, START_SECONDS).catch(async (cause) => {
    await stop();
    throw new Error(`${type} did not start:\n${output}`, { cause });
  });
  return { url, stop };
}
