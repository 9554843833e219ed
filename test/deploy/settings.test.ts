import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { writeFolder } from '../../src/laptop/deploy/folder.ts';
import { missingSettings } from '../../src/laptop/deploy/missing-settings.ts';
import { readConfig } from '../../src/laptop/local/config.ts';
import { startAccount } from './account.ts';
import { EDGECRAWL, offlineEnv, run, scratchFolder } from './programs.ts';

const renamed = () => JSON.parse(JSON.stringify(readConfig()).replaceAll('"edgecrawl', '"mine'));

/** A later version, with a class, a queue and a kind of binding that this one has not. */
function later() {
  const config = readConfig();
  config.exports.Later = { type: 'durable-object', storage: 'sqlite' };
  config.durable_objects.bindings.push({ name: 'LATERS', class_name: 'Later' });
  config.queues.producers.push({ binding: 'LATER', queue: 'edgecrawl-later' });
  config.queues.consumers.push({ queue: 'edgecrawl-later', max_retries: 5, dead_letter_queue: 'edgecrawl-dead' });
  return { ...config, browser: { binding: 'LATER_BROWSER' } };
}

test('resources may have any name', () => {
  expect(missingSettings(readConfig(), renamed())).toEqual([]);
});

test("what a later version adds is named, with the user's own dead-letter queue", () => {
  expect(missingSettings(later(), renamed())).toEqual([
    '[exports.Later]\ntype = "durable-object"\nstorage = "sqlite"',
    '[[durable_objects.bindings]]\nname = "LATERS"\nclass_name = "Later"',
    '[[queues.producers]]\nbinding = "LATER"\nqueue = "edgecrawl-later"',
    '[browser]\nbinding = "LATER_BROWSER"',
    '[[queues.consumers]]\nqueue = "edgecrawl-later"\nmax_retries = 5\ndead_letter_queue = "mine-dead"',
  ]);
});

test("the first release's file is told of the renderer, and needs no browser", () => {
  const config = readConfig();
  delete config.exports.Renderer;
  config.durable_objects.bindings = config.durable_objects.bindings.filter(({ name }) => name !== 'RENDERERS');
  expect(missingSettings(readConfig(), config)).toEqual([
    '[exports.Renderer]\ntype = "durable-object"\nstorage = "sqlite"',
    '[[durable_objects.bindings]]\nname = "RENDERERS"\nclass_name = "Renderer"',
  ]);
  expect(config).not.toHaveProperty('browser');
});

test('a consumer must read the queue that its producer writes', () => {
  const config = renamed();
  config.queues.producers.find(({ binding }) => binding === 'READY').queue = 'other';
  expect(missingSettings(readConfig(), config)).toEqual([expect.stringContaining('consumers]]\nqueue = "other"')]);
});

test.each([
  ['inherits the classes', {}],
  ['has classes of its own', { exports: { Mine: { type: 'durable-object' } } }],
])('an environment that %s is whole once the sections are added', (_, own) => {
  const text = stringify({ ...renamed(), env: { 'stage 2': { name: 'staging', ...own } } });
  expect(missingSettings(readConfig(), parse(text))).toEqual([]);
  const missing = missingSettings(later(), parse(text), 'stage 2');
  expect(missing).toContainEqual(expect.stringContaining('[[env."stage 2".r2_buckets]]'));
  expect(missingSettings(later(), parse([text, ...missing].join('\n')), 'stage 2')).toEqual([]);
});

test('deploy uploads nothing until the kept file has what it names', async () => {
  const dir = scratchFolder();
  const file = join(dir, 'wrangler.toml');
  const account = await startAccount();
  const deploy = (args: string[], env = {}) =>
    run(process.execPath, [EDGECRAWL, 'deploy', ...args], {
      cwd: dir,
      env: { ...offlineEnv(dir), ...account.env, ...env },
    });
  await writeFolder(dir);
  const sections = readFileSync(file, 'utf8').split('\n\n');
  const kept = sections.filter((section) => !section.includes('edgecrawl-webhooks'));
  writeFileSync(file, [...kept, '[env.staging]\n'].join('\n\n'));

  const { status, stdout, stderr } = await deploy([]);
  expect(stdout).toContain('binding = "WEBHOOKS"');
  expect(stderr).toContain('nothing was uploaded');
  expect([status, account.requests]).toEqual([1, []]);
  appendFileSync(file, stdout);
  expect((await deploy(['--dry-run'])).status).toBe(0);

  const refused = await deploy(['--env', 'staging']);
  expect(refused.stdout).toContain('[[env.staging.d1_databases]]');
  expect(await deploy([], { CLOUDFLARE_ENV: 'staging' })).toEqual(refused);
  appendFileSync(file, refused.stdout);
  expect(await deploy(['--dry-run', '--env', 'staging'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('env.HOSTS'),
  });
  expect(account.requests).toEqual([]);
});
