import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { requireDeployable, writeFolder } from '../../src/laptop/deploy/folder.ts';
import { deploymentIn, secretNamesIn } from '../../src/laptop/deploy/wrangler-output.ts';
import { readConfig } from '../../src/laptop/local/config.ts';
import { offlineEnv, ROOT, scratchFolder, succeed, WRANGLER } from './programs.ts';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const record = (fields) => JSON.stringify({ type: 'deploy', version_id: 'v', worker_name: 'w', ...fields });

test.each([
  [['https://w.me.workers.dev', 'schedule: * * * * *'], 'https://w.me.workers.dev'],
  [['crawl.example.com (custom domain)'], 'https://crawl.example.com'],
  [['*.example.com/*', 'example.com/api/*', 'c.example.com/* (zone name: example.com)'], 'https://c.example.com'],
  [['schedule: * * * * *', 'Producer for edgecrawl-ready'], undefined],
])('the address among %j is %s', (targets, url) => {
  expect(deploymentIn(`{"type":"wrangler-session"}\n${record({ targets })}\n`)).toEqual({
    name: 'w',
    isRenamed: false,
    url,
  });
});

test('a deploy that was called off is no deployment', () => {
  expect(deploymentIn(record({ version_id: null }))).toBeUndefined();
  expect(deploymentIn('')).toBeUndefined();
});

test('only a whole list counts as the list of secrets', () => {
  const list = JSON.stringify([{ name: 'A', type: 'secret_text' }], null, 2);
  expect(secretNamesIn(`[notice] A proxy is in use.\n${list}\nBye\n`)).toEqual(['A']);
  expect(secretNamesIn('[]\n')).toEqual([]);
  for (const unclear of ['', 'null', 'errors: []', list.slice(0, -1), '[\n  1\n]']) {
    expect(secretNamesIn(unclear)).toBeUndefined();
  }
});

test("init writes the checkout's settings, and keeps the user's files when it upgrades", async () => {
  const dir = scratchFolder();
  writeFileSync(join(dir, '.gitignore'), 'mine');
  expect(await writeFolder(dir)).toEqual({ isUpgrade: false });
  const { build, rules, ...settings } = readConfig();
  const fresh = read(dir, 'wrangler.toml');
  expect(parse(fresh)).toEqual({ ...settings, main: 'worker.js' });
  const ignored = read(dir, '.gitignore');
  expect(ignored).toMatch(/^mine\n\.edgecrawl-tokens\n/);
  expect(await writeFolder(dir)).toEqual({ isUpgrade: true });

  appendFileSync(join(dir, 'wrangler.toml'), '# mine\n');
  appendFileSync(join(dir, 'worker.js'), '// an older version');
  expect(await writeFolder(dir)).toEqual({ isUpgrade: true, proposedConfig: join(dir, 'wrangler.toml.new') });
  expect([read(dir, 'wrangler.toml'), read(dir, 'wrangler.toml.new')]).toEqual([`${fresh}# mine\n`, fresh]);
  expect(read(dir, 'worker.js')).not.toContain('// an older version');
  expect(read(dir, '.gitignore')).toBe(ignored);
});

test("another project's folder is neither written to nor deployed", async () => {
  const dir = scratchFolder();
  expect(() => requireDeployable(dir)).toThrow('edgecrawl init');
  writeFileSync(join(dir, 'wrangler.toml'), 'name = "shop"');
  expect(() => requireDeployable(dir)).toThrow('edgecrawl init');
  await expect(writeFolder(dir)).rejects.toThrow('Name another folder');
  expect(readdirSync(dir)).toEqual(['wrangler.toml']);
});

test('wrangler takes the commented examples once they are uncommented', async () => {
  const dir = scratchFolder();
  await writeFolder(dir);
  writeFileSync(join(dir, 'wrangler.toml'), read(dir, 'wrangler.toml').replace(/^# (\[|\w+ = )/gm, '$1'));
  const options = { cwd: dir, env: offlineEnv(dir) };
  const { stdout, stderr } = await succeed(process.execPath, [WRANGLER, 'deploy', '--dry-run'], options);
  expect(stdout).toMatch(/env\.INTRANET .*VPC/);
  expect(stdout).toContain('env.INTRANET_DOMAINS');
  expect(stderr).not.toContain('WARNING');
});

test('the deploy button asks for the token alone, offers no value for it, and describes each resource', () => {
  expect(parseEnv(read(ROOT, '.dev.vars.example'))).toEqual({ EDGECRAWL_TOKEN: '' });
  const { d1_databases, r2_buckets, queues } = readConfig();
  const bindings = [...d1_databases, ...r2_buckets, ...queues.producers].map(({ binding }) => binding);
  expect(Object.keys(manifest.cloudflare.bindings).sort()).toEqual([...bindings, 'EDGECRAWL_TOKEN'].sort());
});

test('the manual lists every variable', () => {
  const variables = [...read(ROOT, 'src/worker/platform/env.ts').matchAll(/^ {2}([A-Z_]+)\?: string/gm)].map(
    ([, name]) => name,
  );
  expect(variables).toContain('HOST_KEY');
  for (const name of variables) expect(read(ROOT, 'docs/deploying.md')).toContain(`| \`${name}\` |`);
});
