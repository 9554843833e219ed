import { afterAll, beforeAll, expect, test } from 'vitest';
import { MAX_SEEDS } from '../../src/core/crawl/options.ts';
import { type App, startApp } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const many = (length, make) => Array.from({ length }, (_, at) => make(at));
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const seeds = ['site.test'];

test.each([
  ['deep lists', `{"seeds":${nested(1e6)}}`, 400, 'nested more than 32'],
  ['a million values', { seeds: many(1e6, () => 0) }, 413, 'JSON values'],
  ['many fields', Object.fromEntries(many(6000, (at) => [`k${at}`, 0])), 400, '5000 different field names'],
  ['wrong seeds', { seeds: many(MAX_SEEDS, () => ({ url: 'a.test', priority: 1 })) }, 400, /^seeds\[0]/],
  ['one late wrong seed', { seeds: [...many(9999, () => 'a.test'), 1] }, 400, /^seeds\[9999]/],
  ['wrong globs', { seeds, exclude: many(400_000, () => '') }, 400, /^exclude: .*5000 values/],
  ['a header in its name', { seeds, headers: { 'Cookie s3cret': '' } }, 400, /^headers: (?!.*s3cret)/],
])('refuses %s', async (_, body, status, message) => {
  const response = await app.request('POST', '/v1/crawls', body);
  expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringMatching(message)]);
});

test('brackets and commas in strings do not count, and every option may be at its limit', async () => {
  const request = {
    url: 'site.test',
    robotsTxt: `\\"${'[{,:'.repeat(10_000)}`,
    include: many(200, () => '**'),
    exclude: many(200, (at) => `/x${at}`),
    headers: Object.fromEntries(many(800, (at) => [at.toString(36), ''])),
  };
  expect(await app.client.check(request)).toMatchObject({ allowed: true });
});

test('a cursor and a header are held to the same depth', async () => {
  const cursor = Buffer.from(nested(3000)).toString('base64url');
  await expect(app.client.listCrawls({ cursor })).rejects.toMatchObject({ status: 400 });
  const response = await app.request('POST', '/v1/crawls', { seeds }, { 'edgecrawl-secret-options': nested(3000) });
  expect((await response.json()).error.message).toContain('nested more than');
});

test('a body of no declared length is held to the limit too', async () => {
  const body = ReadableStream.from(many(33, () => Buffer.alloc(64 * 1024, ' ')));
  const headers = { authorization: `Bearer ${app.token}` };
  expect((await fetch(`${app.url}/v1/check`, { method: 'POST', headers, body, duplex: 'half' })).status).toBe(413);
});
