import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Client } from '../../src/client/index.ts';
import { writeFolder } from '../../src/laptop/deploy/folder.ts';
import { page } from '../support/site.ts';
import { until } from '../support/until.ts';
import { refusal, startAccount } from './account.ts';
import { EDGECRAWL, offlineEnv, run, scratchFolder, succeed, WRANGLER } from './programs.ts';

const ADDRESS = 'https://edgecrawl.stand-in.workers.dev';
const OLD_TOKEN = 'a-token-from-before';

/** The real command line and the real wrangler, in a new folder, with a new account. */
async function setUp() {
  const dir = scratchFolder();
  const account = await startAccount();
  await writeFolder(dir);
  const options = (env = {}) => ({ cwd: dir, env: { ...offlineEnv(dir), ...account.env, ...env } });
  const tokensFile = join(dir, '.edgecrawl-tokens');
  return {
    dir,
    account,
    tokensFile,
    savedTokens: () => readFileSync(tokensFile, 'utf8').match(/\S+$/gm),
    deploy: (env = {}, ...args: string[]) => run(process.execPath, [EDGECRAWL, 'deploy', ...args], options(env)),
    wrangler: (args: string[], input = '') => succeed(process.execPath, [WRANGLER, ...args], { ...options(), input }),
  };
}

/** Makes the Worker's address fail as a new one does, so that only wrangler can tell whether there is a token. */
const unreachable = (call: string) =>
  call === 'GET /healthz' ? new Response('error code: 1042', { status: 404 }) : undefined;

test('one command takes a new account to a working crawler, and a second upgrades it in place', async () => {
  const { dir, account, deploy, tokensFile, savedTokens } = await setUp();
  const first = await deploy();
  expect(first.status, first.stderr).toBe(0);
  expect(account.databases.map(({ name }) => name)).toEqual(['edgecrawl', 'edgecrawl-search']);
  expect(account.buckets).toHaveLength(1);
  expect(account.queues.map(({ consumers }) => consumers.length)).toEqual([1, 1, 1, 1, 1, 1, 1]);
  expect(account.crons).toEqual([{ cron: '* * * * *' }]);
  expect(account.requests.map(({ path }) => path)).toContain('/healthz');
  const token = account.secrets.EDGECRAWL_TOKEN;
  expect(token).toMatch(/^[0-9a-f]{64}$/);
  expect(savedTokens()).toEqual([token]);
  expect(statSync(tokensFile).mode & 0o777).toBe(0o600);
  expect(first.stdout).toContain(`edgecrawl is deployed at ${ADDRESS}.`);

  // A shell reads the printed lines, and a function in curl's place shows what it would send.
  const lines = first.stdout.slice(first.stdout.indexOf('  export'));
  const shell = await succeed('/bin/sh', ['-c', `curl() { printf '%s\\n' "$@"; }\n${lines}`], { cwd: dir, env: {} });
  const [url, , authorization, , type, , body] = shell.stdout.split('\n');
  account.web.add({ '/': page('Home', '/a'), '/a': page('A') }, { hostname: 'example.com', https: true });
  const headers = [authorization, type].map((header) => header.split(': ') as [string, string]);
  const created = await fetch(url.replace(ADDRESS, account.url), { method: 'POST', headers, body });
  expect(created.status).toBe(201);
  const { id } = await created.json();
  const client = new Client({ url: account.url, token });
  await until(async () => (await client.getCrawl(id)).status === 'completed');

  const second = await deploy({ EDGECRAWL_TOKEN: 'another-token-in-the-shell' });
  expect(second.status, second.stderr).toBe(0);
  expect(second.stdout).toContain('It keeps the token that it had.');
  expect(second.stdout).not.toContain(token);
  expect([account.secretWrites, account.databases.length, account.queues.length]).toEqual([1, 2, 7]);
  expect((await client.getCrawl(id)).counts.fetched).toBe(2);
});

test('plain wrangler works too, and its token survives whatever happens to the list of secrets', async () => {
  const { account, deploy, wrangler, tokensFile } = await setUp();
  const client = new Client({ url: account.url, token: OLD_TOKEN });
  await wrangler(['deploy']);
  await expect(client.listCrawls()).rejects.toThrow('wrangler secret put EDGECRAWL_TOKEN');
  await wrangler(['secret', 'put', 'EDGECRAWL_TOKEN'], OLD_TOKEN);
  expect((await client.listCrawls()).crawls).toEqual([]);

  account.tamper = unreachable;
  const quiet = await deploy({ WRANGLER_LOG: 'error' }, '--wait', '0');
  expect(quiet.status, quiet.stderr).toBe(0);
  expect(quiet.stderr).toContain('has not answered yet');

  for (const answer of [
    () => refusal(10013, 400),
    () => refusal(10007),
    () => Response.json({ success: true, result: null }),
  ]) {
    let isDeployed = false;
    account.tamper = (call) => {
      isDeployed ||= call.endsWith('/schedules');
      return isDeployed && call.endsWith('/secrets') ? answer() : unreachable(call);
    };
    const { status, stderr } = await deploy({}, '--wait', '0');
    expect(stderr).toContain('may have a token already, so none was set');
    expect(status).toBe(1);
  }
  expect([account.secrets, account.secretWrites]).toEqual([{ EDGECRAWL_TOKEN: OLD_TOKEN }, 1]);
  expect(existsSync(tokensFile)).toBe(false);
}, 180_000);

test('a token is saved beside the earlier ones before it is set, so a lost reply loses nothing', async () => {
  const { account, deploy, tokensFile, savedTokens } = await setUp();
  writeFileSync(tokensFile, `2026-01-01T00:00:00.000Z https://other.example ${OLD_TOKEN}\n`);
  account.tamper = (call) => (/^PUT .*secrets$/.test(call) ? refusal(10013, 400) : undefined);
  const { status, stderr } = await deploy();
  expect(stderr).toContain(`it is the last in ${tokensFile}`);
  expect(status).toBe(1);
  expect(savedTokens()).toEqual([OLD_TOKEN, account.secrets.EDGECRAWL_TOKEN]);
});

test('a token that cannot be saved is not set', async () => {
  const { account, deploy, tokensFile } = await setUp();
  mkdirSync(tokensFile);
  expect(await deploy()).toMatchObject({ status: 1, stderr: expect.stringContaining('could not be saved') });
  expect(account.secretWrites).toBe(0);
});

test("in CI the token must be given, is never printed, and goes to the Worker under the build's name", async () => {
  const { dir, account, deploy, tokensFile } = await setUp();
  const record = join(dir, 'record.json');
  const build = { CI: 'true', WRANGLER_CI_OVERRIDE_NAME: 'renamed', WRANGLER_OUTPUT_FILE_PATH: record };
  expect(await deploy(build)).toMatchObject({ status: 1, stderr: expect.stringContaining('left in the log') });
  expect((await deploy({ ...build, EDGECRAWL_TOKEN: 'dev' })).stderr).toContain('16 or more');
  expect(account.secretWrites).toBe(0);

  const { status, stdout, stderr } = await deploy({ ...build, EDGECRAWL_TOKEN: OLD_TOKEN });
  expect(status, stderr).toBe(0);
  expect([account.worker.name, account.secrets]).toEqual(['renamed', { EDGECRAWL_TOKEN: OLD_TOKEN }]);
  expect(stdout + stderr).not.toContain(OLD_TOKEN);
  expect(existsSync(tokensFile)).toBe(false);
  expect(readFileSync(record, 'utf8')).toContain('"type":"deploy"');
});

test('a Worker that is unwell fails the command, after its token is shown', async () => {
  const { dir, account, deploy } = await setUp();
  appendFileSync(join(dir, 'wrangler.toml'), '\n[vars]\nHOST_KEY = "planet"\n');
  const { status, stdout, stderr } = await deploy({}, '--wait', '0');
  expect(stderr).toMatch(/health check says: .*variables failed/);
  expect(status).toBe(1);
  expect(stdout).toContain(`export EDGECRAWL_TOKEN=${account.secrets.EDGECRAWL_TOKEN}`);
});

test('a dry run calls nobody, and a failed deploy makes no token', async () => {
  const { account, deploy, tokensFile } = await setUp();
  expect(await deploy({}, '--dry-run')).toMatchObject({ status: 0, stdout: expect.stringContaining('env.SEARCH') });
  expect(account.requests).toEqual([]);

  account.tamper = (call) => (call.includes('/r2/') ? refusal(10042, 400) : undefined);
  expect(await deploy()).toMatchObject({ status: 1, stderr: expect.stringContaining('`wrangler deploy` failed') });
  expect(existsSync(tokensFile)).toBe(false);
});
