// A host object's storage from first to last, and an instance that has been replaced.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type App, gaps, page, until } from '../support/runtime.ts';
import { inside, startInspectedApp } from './inside.ts';

const NOTHING = { tables: [], alarm: null };

let app: App;
beforeAll(async () => {
  app = await startInspectedApp();
});
afterAll(() => app.stop());

const stored = (object: string) => inside(app, object, 'stored');
const emptied = (object: string) => until(async () => JSON.stringify(await stored(object)) === JSON.stringify(NOTHING));

describe.concurrent("a host's storage", () => {
  test('is never begun by a probe, and an empty table that was left by one goes', async () => {
    await app.client.health();
    await app.client.host('probed.test');
    expect([await stored('health check'), await stored('probed.test')]).toEqual([NOTHING, NOTHING]);

    await inside(app, 'old.test', 'leaveEmptyTable');
    await inside(app, 'old.test', 'evict');
    await app.client.host('old.test');
    expect(await stored('old.test')).toEqual(NOTHING);
  });

  test('is never begun by a question about its robots.txt', async () => {
    const { id } = await app.crawl({ seeds: [app.site({ '/': page('home') }).url()], scope: 'any' });
    expect((await app.client.explain(id, 'http://asked.test/page')).state).toBe('unknown');
    expect(await stored('asked.test')).toEqual(NOTHING);
  });

  test('goes with its last crawl, and the same instance works afterwards', async () => {
    const site = app.site({ '/': page('home', '/a'), '/a': page('a') });
    const [first, second] = [await app.crawl({ seeds: [site.url()] }), await app.crawl({ seeds: [site.url()] })];
    await app.client.deleteCrawl(first.id);
    await inside(app, site.hostname, 'forget', first.id);
    expect((await stored(site.hostname)).tables).toContain('documents');
    await app.client.deleteCrawl(second.id);
    await emptied(site.hostname);
    expect((await app.crawl({ seeds: [site.url()] })).counts.fetched).toBe(2);
    expect(site.hits('/robots.txt')).toBe(2);
  });

  test('goes after a request that was open when its crawl was deleted', async () => {
    const answer = Promise.withResolvers<string>();
    const site = app.site({ '/robots.txt': () => answer.promise });
    const { id } = await app.begin({ seeds: [site.url()] });
    await until(() => site.requests.length > 0);
    await app.client.deleteCrawl(id);
    await inside(app, site.hostname, 'forget', id);
    answer.resolve('');
    await emptied(site.hostname);
  });

  test('outlasts the gap, through evictions', async () => {
    const site = app.site({ '/robots.txt': 'User-agent: *\nCrawl-delay: 3', '/': page('home') });
    const request = { seeds: [site.url()], sitemaps: false };
    for (const waitsToBeEmptied of [false, true]) {
      const { id } = await app.crawl(request);
      await app.client.deleteCrawl(id);
      await inside(app, site.hostname, 'forget', id);
      await inside(app, site.hostname, 'evict');
      if (waitsToBeEmptied) await emptied(site.hostname);
    }
    await inside(app, site.hostname, 'evict');
    expect((await app.crawl(request)).counts.fetched).toBe(1);
    expect(Math.min(...gaps(site))).toBeGreaterThanOrEqual(3000);
  });

  test('outlasts a Retry-After', async () => {
    const site = app.site({ '/': { status: 429, headers: { 'retry-after': '600' } } });
    const { id } = await app.crawl({ seeds: [site.url()], retries: 0, sitemaps: false });
    await app.client.deleteCrawl(id);
    await inside(app, site.hostname, 'forget', id);
    await inside(app, site.hostname, 'evict');
    const { status, blockedUntil } = await app.client.host(site.hostname);
    expect(status).toBe('blocked');
    expect((await stored(site.hostname)).alarm).toBe(Date.parse(blockedUntil));
  });
});

test('an instance that has been replaced makes no further request', async () => {
  const links = Array.from({ length: 20 }, (_, index) => `/${index}`);
  const site = app.site({
    '/': page('home', ...links),
    async '*'({ path }) {
      if (site.paths().length === 3) await inside(app, site.hostname, 'supersede');
      return page(path);
    },
  });
  const { id } = await app.begin({ seeds: [site.url()], sitemaps: false });
  await until(() => app.logs.some(({ event, host }) => event === 'shift-failed' && host === site.hostname));
  expect(site.paths()).toHaveLength(3);
  await inside(app, site.hostname, 'evict');
  await app.client.host(site.hostname);
  expect((await app.completed(id, 80)).counts.fetched).toBe(21);
});
