// Hazards that need no fault, only an awkward site.
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { type App, page, startApp, until } from '../support/runtime.ts';
import { expectCountsToEqualRows, expectNoLeakedPacks, roundCompleted } from './trial.ts';

vi.setConfig({ maxConcurrency: 20 });

let app: App;
beforeAll(async () => {
  // The deployed age of a run, and no audits: nothing here may need them.
  app = await startApp({ vars: { MAX_RUN_SECONDS: '60', AUDIT_SECONDS: '600' } });
});
afterAll(() => app.stop());

const numbered = (count: number, folder = 'p') => Array.from({ length: count }, (_, n) => `/${folder}/${n}`);
const siteOf = (routes = {}) => app.site({ '*': ({ path }) => page(`Page ${path}`), ...routes });

test.concurrent('the first results show while the host is still at work', async () => {
  const site = siteOf();
  const { id } = await app.begin({ seeds: numbered(45).map((path) => site.url(path)), delayMs: 500 });
  await until(async () => (await app.client.getCrawl(id)).counts.fetched > 0);
  expect(site.paths().length).toBeLessThan(30);
  await app.client.cancel(id);
});

test.concurrent('a host holds a window of a long list, and a later urgent seed goes first', async () => {
  const site = siteOf();
  const { id } = await app.begin({ seeds: numbered(2000).map((path) => site.url(path)), delayMs: 200 });
  await until(() => site.paths().length > 0);
  const [{ leased }] = await app.probe.sql('SELECT count(lease) AS leased FROM urls WHERE crawl = ?', id);
  expect(leased).toBeGreaterThan(100);
  expect(leased).toBeLessThanOrEqual(520);
  await app.client.addSeeds(id, [{ url: site.url('/p/9999'), priority: 'high' }]);
  await until(() => site.hits('/p/9999'));
  expect(site.paths().length).toBeLessThan(100);
  await app.client.cancel(id);
});

test.concurrent('URLs that robots.txt refuses after dispatch refund their budget', async () => {
  const site = siteOf({
    '/robots.txt': 'User-agent: *\nDisallow: /no/',
    '/': page('Home', ...numbered(30, 'no'), ...numbered(30)),
  });
  const crawl = await app.crawl({ seeds: [site.url()], maxPages: 12 });
  expect(crawl).toMatchObject({ stopReason: 'page-limit', counts: { fetched: 12, skipped: 49 } });
  expect(site.paths()).toHaveLength(12);
  await expectCountsToEqualRows(app, crawl);
});

test.concurrent('a link already reported is reported again by a shorter path', async () => {
  const gate = Promise.withResolvers<void>();
  const site = siteOf({ '/': page('Home', '/a'), '/a': page('A', '/b'), '/b': page('B', '/far') });
  const late = siteOf({ '/': () => gate.promise.then(() => page('Late', site.url('/far'))) });
  const { id } = await app.begin({ seeds: [site.url(), late.url()], maxDepth: 2 });
  await until(async () => (await app.client.explain(id, site.url('/far'))).reason === 'depth-limit');
  gate.resolve();
  await app.completed(id);
  expect(await app.client.explain(id, site.url('/far'))).toMatchObject({ state: 'fetched', depth: 1 });
});

test.concurrent('an unchanged body is not stored again, and superseded packs go', async () => {
  const site = siteOf({ '/': page('Home', ...numbered(10)) });
  const { id } = await app.crawl({ seeds: [site.url()], keepVersions: 1 });
  const packs = await app.probe.keys(`${id}/`);
  await app.client.recrawl(id);
  await roundCompleted(app, id, 2);
  expect(await app.probe.keys(`${id}/`)).toEqual(packs);

  site.routes['*'] = ({ path }) => page(path === '/p/3' ? `Page ${path}` : `Rewritten ${path}`);
  await app.client.recrawl(id);
  await roundCompleted(app, id, 3);
  await until(async () => (await app.probe.keys(`${id}/`)).filter((key) => packs.includes(key)).length === 1);
  await expectNoLeakedPacks(app, id);
  expect(await (await app.client.content(id, site.url('/p/3'))).text()).toBe(page('Page /p/3'));
});

test.concurrent('a flood of long links fits messages and rows, and D1 keeps only so many', async () => {
  const links = (folder: string) => numbered(4000, `${folder}/${'long-'.repeat(40)}`);
  const folders = ['/a', '/b', '/c', '/d'];
  const site = siteOf(Object.fromEntries(folders.map((path) => [path, page(path, ...links(path.slice(1)))])));
  const crawl = await app.crawl({ seeds: folders.map((path) => site.url(path)), maxPages: 5 });
  expect(crawl.counts.fetched).toBe(5);
  expect(crawl.counts.skipped).toBeGreaterThan(4000);
  expect(crawl.counts.skipped).toBeLessThanOrEqual(10_000);
  expect(crawl.notes.join(' ')).toMatch(/links/);
});

test('a database near 10 GB refuses new crawls, and says why', async () => {
  await app.probe.pretend({ databaseBytes: 9.5e9 });
  const response = await app.request('POST', '/v1/crawls', { seeds: [siteOf().url()] });
  await app.probe.pretend({ databaseBytes: null });
  expect(response.status).toBe(507);
  expect((await response.json()).error).toEqual({ code: 'storage-full', message: expect.stringContaining('10 GB') });
});
