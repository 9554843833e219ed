// One fault at a time, made certain.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, gaps, page, startApp, until } from '../support/runtime.ts';
import { CRASH_HEADER } from '../support/worker/protocol.ts';
import { beginUnder, expectCountsToEqualRows, expectNoLeakedPacks, QUICK_AUDITS, roundCompleted } from './trial.ts';

let app: App;
beforeAll(async () => {
  app = await startApp(QUICK_AUDITS);
});
afterAll(() => app.stop());

const numbered = (count: number) => Array.from({ length: count }, (_, n) => `/p/${n}`);
const siteOf = (paths: string[], routes = {}) =>
  app.site({ '/': page('Home', ...paths), '*': ({ path }) => page(`Page ${path}`), ...routes });
const struck = async (name: string) => (await app.probe.report()).struck[name];
const deadLetters = (id: string) => app.probe.sql('SELECT type, outcome FROM dead_letters WHERE crawl = ?', id);

test.concurrent('an object evicted in each 15 s Crawl-delay keeps the gap, and fetches nothing twice', async () => {
  const site = siteOf(['/next'], { '/robots.txt': 'User-agent: *\nCrawl-delay: 15' });
  const plan = { name: 'long-wait', hosts: [site.hostname], rates: { 'object.evict': 1 } };
  const crawl = await roundCompleted(app, await beginUnder(app, plan, { seeds: [site.url()], sitemaps: false }));
  expect(crawl.counts.fetched).toBe(2);
  expect(site.requests.map(({ path }) => path)).toEqual(['/robots.txt', '/', '/next']);
  expect(Math.min(...gaps(site))).toBeGreaterThanOrEqual(15_000);
  expect((await struck(plan.name))['object.evict']).toBeGreaterThanOrEqual(2);
});

test.concurrent('an object evicted after every alarm still gets to the end', async () => {
  const site = siteOf(numbered(4));
  const plan = { name: 'short-wait', hosts: [site.hostname], rates: { 'object.evict': 1 } };
  const crawl = await roundCompleted(app, await beginUnder(app, plan, { seeds: [site.url()], delayMs: 800 }));
  expect(crawl.counts).toMatchObject({ fetched: 5, failed: 0 });
  expect(Math.min(...gaps(site))).toBeGreaterThanOrEqual(800);
});

test.concurrent('a crash repeats at most 50 fetches', async () => {
  const site = siteOf(numbered(130), {
    '*': ({ path }) => ({ body: page(path), headers: site.paths().length === 100 ? { [CRASH_HEADER]: '1' } : {} }),
  });
  const crawl = await app.crawl({ seeds: [site.url()], traps: 'off' });
  expect(crawl.counts).toMatchObject({ fetched: 131, failed: 0 });
  expect(site.paths().length).toBeGreaterThan(131);
  expect(site.paths().length).toBeLessThanOrEqual(131 + 50);
});

test.concurrent('every message sent twice, and no run ever acknowledged, repeats no fetch', async () => {
  const site = siteOf(numbered(20));
  const rates = { 'message.repeat': 1, 'message.delay': 0.5, 'host.before': 1 };
  const plan = { name: 'twice', rates, only: ['run', 'leases', 'audit', 'advance', 'acknowledge'] };
  const crawl = await roundCompleted(app, await beginUnder(app, plan, { seeds: [site.url()], delayMs: 100 }));
  expect(site.paths().sort()).toEqual(['/', ...numbered(20)].sort());
  await expectCountsToEqualRows(app, crawl);
});

test.concurrent.each([
  ['leases', { rates: { 'host.before': 1 }, only: ['deliver'] }],
  ['run', { refuse: { text: 'added\\",', error: 'D1_ERROR: Network connection lost.' } }],
])('a dead letter of type %s is sent again once the outage ends', async (type, outage) => {
  const site = siteOf(numbered(5));
  const name = `outage-${type}`;
  const id = await beginUnder(app, { name, ...outage }, { seeds: [site.url()] });
  await until(async () => (await deadLetters(id)).some((letter) => letter.type === type));
  // By now a run that its host sent again has died too, and is being split.
  const deaths = () => app.logs.filter(({ crawl, event }) => crawl === id && event === 'dead-letter');
  await until(() => deaths().length >= 3);
  await app.probe.setPlan({ name });
  expect((await roundCompleted(app, id)).counts).toMatchObject({ fetched: 6, failed: 0 });
  expect(site.paths()).toHaveLength(6);
});

test.concurrent('a result that D1 always refuses fails alone', async () => {
  const site = siteOf(numbered(8), {
    '/p/2': page('Unstorable', '/shared'),
    '/p/5': page('Sound', '/shared'),
  });
  const plan = {
    name: 'poison',
    refuse: { text: `added\\",\\"${site.url('/p/2')}\\"`, error: 'D1_ERROR: string or blob too big' },
  };
  const id = await beginUnder(app, plan, { seeds: [site.url()] });
  const crawl = await roundCompleted(app, id);
  expect(await app.pages(id, 'failed')).toMatchObject([
    { url: site.url('/p/2'), detail: expect.stringContaining('too big') },
  ]);
  // The host reports a link once, and it did so with the page that failed.
  expect(await app.client.explain(id, site.url('/shared'))).toMatchObject({ state: 'fetched' });
  expect(crawl.counts.fetched).toBe(9);
  expect(site.paths()).toHaveLength(10);
  await expectNoLeakedPacks(app, id);
  await until(async () => (await deadLetters(id)).some(({ outcome }) => outcome.includes('1 of its pages failed')));
});

test.concurrent('a page that brings its object down fails alone', async () => {
  const site = siteOf(numbered(30), { '/p/25': { headers: { [CRASH_HEADER]: '1' } } });
  const { id } = await app.begin({ seeds: [site.url()] });
  expect((await roundCompleted(app, id)).counts).toMatchObject({ fetched: 30, failed: 1 });
  expect(await app.pages(id, 'failed')).toMatchObject([{ url: site.url('/p/25'), reason: 'undecodable' }]);
  expect(site.hits('/p/25')).toBeLessThanOrEqual(6);
});

test.concurrent.each(['pause', 'cancel'] as const)('a %s whose signal is lost reaches the host', async (action) => {
  const site = siteOf(numbered(400));
  const plan = { name: `deaf-${action}`, rates: { 'host.before': 1, 'message.drop': 1 }, only: ['signal'] };
  const id = await beginUnder(app, plan, { seeds: [site.url()], delayMs: 200 });
  await until(() => site.paths().length > 2);
  await app.client[action](id);
  await until(async () => (await app.probe.sql('SELECT 1 FROM sites WHERE crawl = ? AND leased > 0', id)).length === 0);
  expect((await struck(plan.name))['host.before']).toBeGreaterThan(0);
  expect(site.paths().length).toBeLessThan(200);
  expect((await app.client.getCrawl(id)).counts.fetched).toBe(site.paths().length);
});

test.concurrent('a crawl deleted under faults stops, and leaves no row or pack', async () => {
  const site = siteOf(numbered(400));
  const id = await beginUnder(app, { name: 'deleted' }, { seeds: [site.url()], delayMs: 200 });
  await until(() => site.paths().length > 10);
  await app.probe.setPlan({
    name: 'deleted',
    rates: { 'host.before': 1, 'message.drop': 1 },
    only: ['forget', 'signal'],
  });
  await app.client.deleteCrawl(id);
  await until(async () => (await app.probe.sql('SELECT 1 FROM crawls WHERE id = ?', id)).length === 0);
  await app.probe.setPlan({ name: 'deleted' });
  await until(async () => (await app.client.host(site.hostname)).status === 'idle');
  expect(site.paths().length).toBeLessThan(200);
  await until(async () => (await app.probe.keys(`${id}/`)).length === 0);
  for (const table of ['urls', 'sites', 'packs', 'roots', 'original_lists', 'changes', 'dictionaries'])
    expect(await app.probe.sql(`SELECT 1 FROM ${table} WHERE crawl = ?`, id)).toEqual([]);
});

test.concurrent('packs whose put seemed to fail are collected, though the first deletion fails', async () => {
  const site = siteOf(numbered(5));
  const plan = { name: 'orphans', rates: { 'r2.after': 1 }, only: ['put'] };
  const id = await beginUnder(app, plan, { seeds: [site.url()] });
  await until(async () => (await app.probe.keys(`${id}/`)).length >= 2);
  await app.probe.setPlan({ name: plan.name, rates: { 'r2.before': 1 }, only: ['delete'] });
  expect((await roundCompleted(app, id)).counts.fetched).toBe(6);
  await until(async () => (await struck(plan.name))['r2.before']);
  await app.probe.setPlan({ name: plan.name });
  await expectNoLeakedPacks(app, id);
});
