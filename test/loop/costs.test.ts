// What the loop asks of D1, in calls, rows and bytes. The meters cover the isolate, so these run one at a time.
import { randomBytes, randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { finished, hub, numbered } from '../crawl/checks.ts';
import { isAtRest } from '../faults/trial.ts';
import { type App, page, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp({ tickSeconds: 3600, vars: { AUDIT_SECONDS: '600' } });
});
afterAll(() => app.stop());

/** Answers the rows that D1 and the hosts wrote, and the paths that were requested. */
async function nextRound(id, site) {
  await until(() => isAtRest(app, id));
  const before = site.paths().length;
  await app.probe.reset();
  await app.client.recrawl(id);
  const crawl = await finished(app, id);
  return { ...crawl, rows: (await app.probe.report()).meters.rowsWritten, paths: site.paths().slice(before) };
}

test('a hundred seed requests at once are all taken, in few commits', async () => {
  const site = app.site(hub([]));
  const { id } = await app.crawl({ seeds: [site.url()], sitemaps: false });
  await Promise.all(numbered('/', 100).map((path) => app.client.addSeeds(id, [site.url(path)])));
  expect((await finished(app, id)).counts.fetched).toBe(101);
});

test('a batch of results is recorded in three calls', async () => {
  const gate = Promise.withResolvers<void>();
  const never = new Promise(() => undefined);
  const site = app.site({ '/': () => gate.promise.then(() => page('home', '/next')), '/next': () => never });
  const { id } = await app.begin({ seeds: [site.url()], sitemaps: false });
  await until(() => site.hits('/'));
  await app.probe.reset();
  gate.resolve();
  await until(() => site.hits('/next'));
  // The fourth is the read with which the new lease is delivered.
  expect((await app.probe.report()).meters.d1Calls).toBe(4);
  await app.client.deleteCrawl(id);
});

test('a page with long, partly random headers takes under 1,000 bytes of D1, and keeps them all', async () => {
  const own = await startApp();
  const usual = Object.fromEntries(numbered('x-usual-', 16).map((name) => [name, randomBytes(30).toString('hex')]));
  const sent = new Map();
  const words = (count) => Array.from({ length: count }, () => randomBytes(3).toString('hex')).join(' ');
  const paths = numbered('/articles/2026/a-title-of-the-usual-length-', 1000);
  const site = own.site(
    hub(paths, {
      '*': ({ path }) => {
        sent.set(path, { ...usual, etag: `"${randomBytes(8).toString('hex')}"`, 'x-request-id': randomUUID() });
        return { headers: sent.get(path), body: `<meta name="description" content="${words(15)}">${page(words(6))}` };
      },
    }),
  );
  const db = await own.miniflare.getD1Database('DB');
  const size = async () => (await db.prepare('SELECT 1').run()).meta.size_after;
  await own.client.listCrawls();
  const before = await size();
  const { id } = await own.crawl({ seeds: [site.url()], traps: 'off', concurrency: 4 });
  expect(((await size()) - before) / 1001).toBeLessThan(1000);
  await own.restart();
  const [, ...pages] = await own.pages(id);
  expect(pages).toHaveLength(1000);
  for (const { url, headers } of pages) expect(headers).toMatchObject(sent.get(new URL(url).pathname));
  await own.stop();
});

test('a round writes nothing for the URLs that it has no budget for', async () => {
  const site = app.site(hub(numbered('/p/', 2500)));
  const { id } = await app.crawl({ seeds: [site.url()], maxPages: 20 });
  const first = site.paths().sort();
  const { rows, paths, stopReason, reasons } = await nextRound(id, site);
  const known = paths.filter((path) => first.includes(path));
  expect([paths.length, known.length, stopReason, reasons]).toEqual([20, 18, 'page-limit', { 'page-limit': 2479 }]);
  expect(rows).toBeLessThan(150);
});

test('rounds with less budget than known pages take those in turn, and say which they left out', async () => {
  const site = app.site(hub(numbered('/p/', 300)));
  const { id } = await app.crawl({ seeds: [site.url()], traps: 'off' });
  await app.client.updateCrawl(id, { maxPages: 101 });
  const seen = [];
  for (let round = 2; round <= 4; round++) {
    const { rows, paths, pages, stopReason } = await nextRound(id, site);
    expect([paths.length, paths.includes('/'), stopReason]).toEqual([101, true, 'page-limit']);
    expect(pages.filter(({ detail }) => detail?.includes(`Not revisited in round ${round}`))).toHaveLength(200);
    expect(rows).toBeLessThan(101 * 4.5);
    seen.push(...paths);
  }
  expect(new Set(seen).size).toBe(301);
});

test('a round that runs out of time has queued little more than it fetched', async () => {
  const site = app.site(hub(numbered('/p/', 1200)));
  const { id } = await app.crawl({ seeds: [site.url()], traps: 'off', concurrency: 4 });
  await app.client.updateCrawl(id, { maxSeconds: 1, delayMs: 200 });
  await nextRound(id, site);
  const { rows, stopReason } = await nextRound(id, site);
  expect(stopReason).toBe('time-limit');
  expect(rows).toBeLessThan(700);
  await app.client.updateCrawl(id, { maxSeconds: 3600, delayMs: 0 });
  await finished(app, id);
  await app.client.updateCrawl(id, { maxPages: 5000 });
  expect(new Set((await nextRound(id, site)).paths).size).toBe(1201);
});

test('URLs that robots.txt refuses cost a round nothing, until the file changes', async () => {
  const site = app.site(hub(numbered('/shut/', 400), { '/robots.txt': 'User-agent: *\nDisallow: /shut/' }));
  const { id } = await app.crawl({ seeds: [site.url()], traps: 'off' });
  const { rows, reasons } = await nextRound(id, site);
  expect([reasons, rows < 60]).toEqual([{ robots: 400 }, true]);

  // A new crawl's forbidden seed has the host read the file again.
  site.routes['/robots.txt'] = 'User-agent: *\nDisallow: /shut/0';
  await app.crawl({ seeds: [site.url('/shut/0')] });
  expect(await nextRound(id, site)).toMatchObject({ reasons: { robots: 1 }, counts: { fetched: 400 } });
});

test('budget that known pages give back goes to those that were left out', async () => {
  const site = app.site(hub([...numbered('/a/', 30), ...numbered('/b/', 30)]));
  const { id } = await app.crawl({ seeds: [site.url()], traps: 'off' });
  await app.client.updateCrawl(id, { maxPages: 25, exclude: ['/a/**'] });
  expect((await nextRound(id, site)).paths).toHaveLength(25);
});
