import { expect, test } from 'vitest';
import { Client } from '../../src/client/index.ts';
import { optionsSchema, patchSchema } from '../../src/core/crawl/options.ts';
import { vetSeeds } from '../../src/core/crawl/seeds.ts';
import { commandLine, describeResults } from '../../src/laptop/cli/summary.ts';
import { workspace } from './workspace.ts';

const SEED = 'http://site.test/';

test.each([
  [['crawl', SEED, '--header', 'Authorization Bearer s3cret'], '--header'],
  [['crawl', SEED, '--header', "Cookie sid=s3cret' is invalid s3cret; at=12:00"], '--header'],
  [['crawl', SEED, '--header', 'Authorization:', 'Bearer', 's3cret'], 'needs quotes'],
  [['crawl', SEED, '--header', 'Cookie:a=1;', 'sid=s3cret'], 'needs quotes'],
  [['crawl', SEED, '--header Authorization: s3cret'], "'--header'"],
  [['crawl', SEED, '-HAuthorization:s3cret'], "'-H'"],
  [['crawl', SEED, '--webhook-secrt=s3cret'], "'--webhook-secrt'"],
  [['crawl', SEED, '--delay', '--webhook-secret=s3cret'], 'must be a number'],
  [['crawl', SEED, '--scope', '--webhook-secret=s3cret'], 'Allowed choices'],
  [['list', '--var', 'KEY:s3cret'], '--var'],
  [['list', '--var', 'KEY=', 's3cret'], 'too many arguments'],
  [['list', '--server', 'me:s3cret@api.test'], '--server'],
  [['list', '--server', 'https://me:1/s3cret@api.test'], '--server'],
  [['status', 'EDGECRAWL_TOKEN=s3cret'], 'crawl id'],
  [['EDGECRAWL_TOKEN=s3cret', 'list'], 'unknown command'],
  [['list'], 'EDGECRAWL_TOKEN', { EDGECRAWL_TOKEN: 's3cret\nmore' }],
  [['serve'], 'EDGECRAWL_TOKEN', { EDGECRAWL_TOKEN: '“s3cret”' }],
])('%j is refused by name, without its secret', async (args, cause, env = {}) => {
  const { status, stdout, stderr } = await workspace().start(args, env).ended;
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(cause) });
  expect(stdout + stderr).not.toContain('s3cret');
});

test('a suggested command and a summary leave out what the address of the server carried', () => {
  const flags = { data: '.', server: 'https://me:s3cret@api.test/#token=s3cret' };
  expect(commandLine(flags, 'list')).toMatch(/ --server https:\/\/api\.test$/);
  expect(describeResults({ id: 'c1' }, flags, undefined)).toContain('The results are at https://api.test. Next:');
});

test.each(['https://me:s3cret@a.test/', 'https://:s3cret@a.test/', 'https:me:s3cret@a.test/'])(
  '%s is refused for a webhook and a login, whose URLs are shown',
  (url) => {
    const { error } = patchSchema.safeParse({
      webhook: { url, secret: 'whsec_YWJj' },
      login: { url, fields: { a: 'b' } },
    });
    expect(error?.issues.map(({ path }) => path.join('.'))).toEqual(['login.url', 'webhook.url']);
  },
);

test.each([
  { url: 'https://api.test', token: 's3cret\nmore' },
  { url: 'https://me:s3cret@api.test' },
  { url: 'https://s3cret@api.test' },
  { url: 'https://me:a/s3cret@api.test' },
])('the client refuses %j without quoting it', async (options) => {
  await expect(new Client(options).listCrawls()).rejects.toThrow(/^The (?!.*s3cret)/s);
});

test("only an edit takes [hidden] for a webhook's secret", () => {
  const takes = (schema, secret) => schema.safeParse({ webhook: { url: 'https://a.test/', secret } }).success;
  expect(['[hidden]', '[other]'].map((secret) => takes(patchSchema, secret))).toEqual([true, false]);
  expect(takes(optionsSchema.partial(), '[hidden]')).toBe(false);
});

test('a refused seed is quoted without its password', () => {
  const { rejected } = vetSeeds([SEED, 'https://me:a#s3cret@a.test/', 'me:s3cret@a.test', 'jo@a.test']);
  expect(rejected.map(({ seed }) => seed)).toEqual(['https://me:***@a.test/', 'me:***@a.test', 'jo@a.test']);
});
