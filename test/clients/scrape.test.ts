import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, gaps, page, redirect, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const scrape = (url: string, more = {}) => app.client.scrape({ url, delayMs: 0, ...more });

async function expectNothingLeft() {
  await until(async () => (await app.probe.sql('SELECT id FROM crawls')).length === 0);
  for (const table of ['urls', 'sites', 'roots', 'packs', 'changes'])
    expect(await app.probe.sql(`SELECT * FROM ${table}`)).toEqual([]);
  expect(await app.probe.keys('')).toEqual([]);
}

test('follows redirects, each hop under robots.txt and the address guard, and no link', async () => {
  const other = app.site({ '/robots.txt': 'User-agent: *\nDisallow: /closed', '/open': page('arrived', '/link') });
  const inner = app.site({ '*': page('inner') }, { hostname: 'localhost' });
  const site = app.site({
    '/open': redirect(other.url('/open')),
    '/refresh': '<meta http-equiv="refresh" content="0; url=/open">',
    '/closed': redirect(other.url('/closed')),
    '/inner': redirect(inner.url()),
    '/loop': redirect('/loop'),
  });
  const paths = ['/refresh', '/closed', '/inner', '/loop', '/missing'];
  const [open, ...refused] = await Promise.all(
    paths.map((path) => scrape(site.url(path), { headers: { 'X-Key': 'k' } })),
  );
  expect(open).toMatchObject({ page: { url: other.url('/open') }, markdown: expect.stringContaining('arrived') });
  expect(refused.map(({ page, markdown }) => [page.reason, markdown])).toEqual(
    ['robots', 'private-address', 'redirect-loop', 'http-error'].map((reason) => [reason, null]),
  );
  expect([other.paths(), inner.requests]).toEqual([['/open'], []]);
  expect(other.requests.filter(({ headers }) => headers['x-key'])).toEqual([]);
  await expectNothingLeft();
});

test('gives each format, of documents too', async () => {
  const site = app.site({
    '/': '<title>T</title><main><h1>Fees</h1><p>The fee is <b>10</b> euros.</p></main>',
    '/a.md': { headers: { 'content-type': 'text/markdown' }, body: '# Notes {#n}\n\nA *document*.' },
    '/a.png': { headers: { 'content-type': 'image/png' }, body: Uint8Array.of(137, 80, 78, 71) },
  });
  expect((await scrape(site.url(), { format: 'fields', fields: { fee: 'b' } })).fields).toEqual({ fee: '10' });
  expect((await scrape(site.url('/a.md'), { format: 'chunks' })).chunks).toMatchObject([
    { url: site.url('/a.md#n'), markdown: '# Notes\n\nA *document*.' },
  ]);
  expect(await scrape(site.url('/a.png'), { format: 'raw' })).toMatchObject({ raw: 'iVBORw==', encoding: 'base64' });
  await expect(scrape('mailto:a@b.test')).rejects.toThrow(/^url: /);
  await expect(scrape(site.url(), { maxPages: 2 })).rejects.toThrow(/maxPages/);
  const env = { ...process.env, EDGECRAWL_TOKEN: app.token, EDGECRAWL_URL: app.url };
  const flags = ['--delay', '0', '--meta-robots', 'ignore'];
  const run = promisify(execFile)('node', ['bin/edgecrawl.js', 'scrape', site.url(), ...flags], { env });
  expect((await run).stdout).toBe('# Fees\n\nThe fee is **10** euros.\n');
});

test('keeps the gap from one scrape to the next', async () => {
  const site = app.site({ '*': page('any') });
  for (const path of ['/1', '/2']) await scrape(site.url(path), { delayMs: 400 });
  expect(Math.min(...gaps(site.requests))).toBeGreaterThan(390);
});

test("goes before a crawl's queue", async () => {
  const site = app.site({ '*': page('any') });
  const { id } = await app.begin({ seeds: Array.from({ length: 400 }, (_, n) => site.url(`/${n}`)), delayMs: 200 });
  await until(() => site.paths().length > 0);
  expect((await scrape(site.url('/now'))).page.state).toBe('fetched');
  expect(site.paths().indexOf('/now')).toBeLessThan(200);
  await app.client.deleteCrawl(id);
});

test('gives up at maxSeconds, is in no list, and is cleared away if its request dies', async () => {
  const site = app.site({ '/robots.txt': 'User-agent: *\nCrawl-delay: 200', '*': page('late') });
  expect((await scrape(site.url(), { maxSeconds: 0.5 })).page.reason).toBe('time-limit');
  await expectNothingLeft();

  const dying = scrape(site.url()).catch(() => 'died');
  await until(async () => (await app.probe.sql('SELECT key FROM urls')).length > 0);
  expect((await app.client.listCrawls()).crawls).toEqual([]);
  expect(await (await app.request('GET', '/v2/crawl/active')).json()).toMatchObject({ crawls: [] });
  await app.restart();
  expect(await dying).toBe('died');
  await app.probe.sql(`UPDATE crawls SET wake_at = 1, record = json_set(record, '$.expiresAt', 1)`);
  await expectNothingLeft();
});
