import { afterAll, beforeAll, expect, test } from 'vitest';
import { nextRoundTime } from '../../src/core/freshness/schedule.ts';
import { type App, page, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const changesOf = async (id: string, cursor?: string) =>
  (await Array.fromAsync(app.client.changes(id, { cursor })))
    .map(({ type, url }) => `${type} ${new URL(url).pathname}`)
    .sort();

async function round(id: string): Promise<string[]> {
  const { nextCursor } = await app.client.listChanges(id, { cursor: 'now' });
  await app.client.recrawl(id);
  await app.completed(id);
  return changesOf(id, nextCursor);
}

test('only real changes are reported, and a server that is down removes nothing', async () => {
  let minutes = 1;
  const ticket = (text: string) => () =>
    `<nav>${Math.random()}</nav><main><input value="${Math.random()}"><p>Updated ${++minutes} minutes ago</p><p>${text}</p></main>`;
  const site = app.site({
    '/': page('home', '/same', '/price', '/gone', '/down'),
    '/same': ticket('Open'),
    '/price': ticket('Costs $10'),
    '/gone': page('gone'),
    '/down': page('down'),
  });
  const { id } = await app.crawl({ seeds: [site.url()], retries: 0 });
  expect(await changesOf(id)).toEqual(['/', '/down', '/gone', '/price', '/same'].map((path) => `added ${path}`));

  Object.assign(site.routes, {
    '/': page('home', '/new'),
    '/new': page('new'),
    '/price': ticket('Costs $11'),
    '/gone': { status: 410 },
    '/down': { status: 503 },
  });
  expect(await round(id)).toEqual(['added /new', 'modified /price', 'removed /gone']);
  expect(await (await app.client.content(id, site.url('/down'))).text()).toBe(page('down'));

  Object.assign(site.routes, { '/gone': page('gone'), '/down': page('down') });
  expect(await round(id)).toEqual(['added /gone']);
});

test('a revisit is conditional, and stores nothing again', async () => {
  const validators = { etag: '"v1"', 'last-modified': 'Mon, 05 Jan 2026 10:00:00 GMT' };
  const site = app.site({
    '/': ({ headers }) =>
      headers['if-none-match'] === '"v1"' ? { status: 304 } : { headers: validators, body: page('home', '/plain') },
    '/plain': page('plain'),
  });
  const { id } = await app.crawl({ seeds: [site.url()] });
  const packs = await app.probe.keys(`${id}/`);
  expect([await round(id), await round(id)]).toEqual([[], []]);
  expect(site.requests.findLast(({ path }) => path === '/').headers['if-modified-since']).toBe(
    validators['last-modified'],
  );
  expect(await app.probe.keys(`${id}/`)).toEqual(packs);
});

test('storage stays level over 50 rounds', async () => {
  const noise = () => Buffer.from(crypto.getRandomValues(new Uint8Array(1500))).toString('hex');
  const paths = Array.from({ length: 8 }, (_, n) => `/${n}`);
  const site = app.site(Object.fromEntries(paths.map((path) => [path, page(noise())])));
  const { id } = await app.crawl({ seeds: paths.map((path) => site.url(path)), sitemaps: false, keepVersions: 2 });
  const bucket = await app.miniflare.getR2Bucket('BODIES');
  const storedBytes = async () =>
    (await bucket.list({ prefix: `${id}/` })).objects.reduce((total, { size }) => total + size, 0);
  const first = await storedBytes();
  for (let n = 0; n < 50; n++) {
    for (const path of [paths[n % 8], paths[(n * 3) % 5], paths[0]]) site.routes[path] = page(noise());
    await round(id);
    await until(async () => (await storedBytes()) <= 2 * 2 * first);
  }
  for (const path of paths) expect(await (await app.client.content(id, site.url(path))).text()).toBe(site.routes[path]);
}, 180_000);

test('a schedule starts rounds, doubled ticks start no more, and cancelling ends it', async () => {
  const site = app.site({ '/': page('home') });
  const { id } = await app.begin({ seeds: [site.url()], recrawl: { everySeconds: 2 } });
  await until(async () => {
    await Promise.all([app.tick(), app.tick()]);
    return site.hits('/') >= 3;
  });
  const { round, createdAt } = await app.client.cancel(id);
  expect(round).toBeLessThanOrEqual(1 + (Date.now() - Date.parse(createdAt)) / 2000);
  expect(site.hits('/')).toBeLessThanOrEqual(round);
  expect(await app.client.getCrawl(id)).toMatchObject({ status: 'cancelled', nextRoundAt: null });
});

test('a cron expression is read in UTC, and missed times are not made up', async () => {
  const at = Date.parse('2026-03-01T10:07:00Z');
  expect(nextRoundTime({ cron: '30 2 * * *' }, at - 9e8, at)).toBe(Date.parse('2026-03-02T02:30:00Z'));
  const site = app.site({ '/': page('home') });
  const crawl = await app.crawl({ seeds: [site.url()], recrawl: { cron: '30 2 1 1 *' } });
  expect(crawl.nextRoundAt).toMatch(/-01-01T02:30:00.000Z$/);
  await expect(app.begin({ seeds: [site.url()], recrawl: { cron: '61 * * * *' } })).rejects.toThrow(/recrawl.cron/);
});

test('an adaptive schedule visits a changing page more often, and says when', async () => {
  let visits = 0;
  const site = app.site({ '/': page('home', '/news'), '/news': () => page(`story ${'x'.repeat(++visits)}`) });
  const { id } = await app.begin({ seeds: [site.url()], recrawl: { adaptive: true, minSeconds: 1, maxSeconds: 600 } });
  await until(() => site.hits('/news') >= 8, 60);
  await app.completed(id);
  await app.client.pause(id);
  const [home, news] = await app.pages(id);
  expect(site.hits('/')).toBeLessThan(site.hits('/news') - 1);
  expect(news.changesPerDay).toBeGreaterThan(home.changesPerDay);
  expect(Date.parse(home.nextVisitAt)).toBeGreaterThan(Date.parse(home.fetchedAt));
});

test("a sitemap's lastmod brings a visit forward", async () => {
  let lastmod = '2020-01-01';
  const site = app.site({
    '/': page('home'),
    '/sitemap.xml': ({ url }) =>
      `<urlset><url><loc>${new URL('/', url)}</loc><lastmod>${lastmod}</lastmod></url></urlset>`,
  });
  const { id } = await app.crawl({ seeds: [site.url()], recrawl: { adaptive: true, minSeconds: 1 } });
  await until(async () => {
    await app.probe.sql(`UPDATE urls SET due_at = 9e12 WHERE crawl = ? AND shape != 'sitemap' AND due_at NOT NULL`, id);
    return (await app.client.explain(id, site.url())).nextVisitAt > '2200';
  });
  site.routes['/'] = page('home, rewritten');
  lastmod = new Date().toISOString();
  await until(async () => (await changesOf(id)).includes('modified /'), 60);
  await app.client.cancel(id);
});

test('one tick stays inside the limits with thousands of crawls due', async () => {
  const own = await startApp({ tickSeconds: 3600 });
  const { id } = await own.crawl({ seeds: [own.site({ '/': page('home') }).url()] });
  await own.probe.sql(
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
     INSERT INTO crawls (id, version, status, wake_at, record)
     SELECT 'copy' || i, version, status, 1, json_set(record, '$.id', 'copy' || i, '$.tidy', json('{"listAfter":null}')) FROM crawls, n WHERE id = ?`,
    id,
  );
  await own.tick();
  await until(
    async () => (await own.probe.sql('SELECT count(*) AS due FROM crawls WHERE wake_at = 1'))[0].due < 2700,
    60,
  );
  // It throws if any invocation broke a limit.
  await own.stop();
});

test('a later round that stopped at maxPages goes on when it is raised', async () => {
  const paths = ['/a', '/b', '/c', '/d'];
  const site = app.site({ '/': page('home', ...paths), '*': ({ path }) => page(path) });
  const { id } = await app.crawl({ seeds: [site.url()], sitemaps: false });
  await app.client.updateCrawl(id, { maxPages: 2 });
  await app.client.recrawl(id);
  expect([(await app.completed(id)).stopReason, site.paths().length]).toEqual(['page-limit', 7]);
  await app.client.updateCrawl(id, { maxPages: 100 });
  expect((await app.completed(id)).stopReason).toBe('exhausted');
  expect(['/', ...paths].map((path) => site.hits(path))).toEqual([2, 2, 2, 2, 2]);
});

test('an adaptive round ends though its time is up before its pages are queued, and the next one waits', async () => {
  const site = app.site({ '/robots.txt': 'User-agent: *\nDisallow: /' });
  const seeds = Array.from({ length: 4200 }, (_, n) => site.url(`/${n}`));
  const { id } = await app.crawl({ seeds, sitemaps: false, recrawl: { adaptive: true, minSeconds: 3600 } });
  await app.client.pause(id);
  await app.client.updateCrawl(id, { maxSeconds: 0.001 });
  await app.probe.sql(`UPDATE urls SET due_at = 1, page = json_set(page, '$.visits.dueAt', 1) WHERE crawl = ?`, id);
  await app.client.resume(id);
  const ended = await until(async () => {
    const crawl = await app.client.getCrawl(id);
    return crawl.round > 1 && crawl.status === 'completed' && crawl;
  }, 30);
  await app.client.cancel(id);
  expect(ended.stopReason).toBe('time-limit');
  expect(Date.parse(ended.nextRoundAt)).toBeGreaterThan(Date.parse(ended.finishedAt) + 1000);
});
