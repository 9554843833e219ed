import { afterAll, beforeAll, expect, test } from 'vitest';
import { addReading } from '../../src/core/crawl/history.ts';
import { beginUnder } from '../faults/trial.ts';
import { type App, page, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const read = async (path: string) => (await app.request('GET', `/v1/crawls/${path}`)).json();

test('hosts say why they wait, and a crawl that records nothing shows as stalled', async () => {
  const done = app.site({ '/': page('done') });
  const slow = app.site({ '/robots.txt': 'User-agent: *\nCrawl-delay: 200', '/': page('slow') });
  const busy = app.site({ '/': { status: 429, headers: { 'retry-after': '600' } } });
  const { id } = await app.begin({ seeds: [done.url(), slow.url(), busy.url()], sitemaps: false });
  const states = async () => Object.fromEntries((await read(`${id}/hosts`)).hosts.map((host) => [host.hostname, host]));
  await expect.poll(states, { timeout: 30_000 }).toMatchObject({
    [done.hostname]: { status: 'idle', fetched: 1, queued: 0, cause: null },
    [slow.hostname]: { status: 'active', queued: 1, cause: 'It waits 200 s between requests.' },
    [busy.hostname]: { status: 'blocked', cause: expect.stringContaining('429') },
  });
  const { readings } = await read(`${id}/history`);
  expect([readings[0].counts.fetched, readings.at(-1).counts]).toEqual([0, (await read(id)).counts]);

  expect((await read(id)).stalledSince).toBeNull();
  await until(async () => {
    await app.probe.sql(`UPDATE crawls SET record = json_set(record, '$.progressAt', 0) WHERE id = ?`, id);
    return (await read(id)).stalledSince === '1970-01-01T00:00:00.000Z';
  });
  expect((await read(id)).notes[0]).toMatch(/^Nothing has been recorded since/);

  await app.client.pause(id);
  expect((await states())[slow.hostname]).toMatchObject({ status: 'waiting', cause: 'The crawl is paused.' });
  expect((await read(id)).stalledSince).toBeNull();
});

test('a host that fails after many pages comes first among over 100 at work', async () => {
  const paths = ['/1', '/2', '/3', '/busy'];
  const failing = app.site(
    {
      '/robots.txt': '',
      '/': page('home', ...paths),
      '/busy': { status: 429, headers: { 'retry-after': '600' } },
      '*': ({ path }) => page(path),
    },
    { hostname: 'zz.test' },
  );
  const { id } = await app.begin({ seeds: [failing.url()], sitemaps: false });
  await until(async () => {
    const [host] = await app.client.hosts(id);
    return host?.status === 'blocked' && host.fetched > 0;
  });
  const slow = Array.from({ length: 101 }, () => app.site({ '/robots.txt': 'User-agent: *\nCrawl-delay: 200' }));
  await app.client.addSeeds(
    id,
    slow.map((site) => site.url()),
  );
  await until(() => slow.every((site) => site.hits('/robots.txt') > 0));
  for (const limit of [5, 100]) {
    const hosts = await app.client.hosts(id, { limit });
    expect(hosts).toHaveLength(limit);
    expect(hosts[0]).toMatchObject({ hostname: 'zz.test', status: 'blocked' });
  }
  await app.client.cancel(id);
});

test('dead letters are listed', async () => {
  const site = app.site({ '/': page('home') });
  const plan = { name: 'deaf', rates: { 'host.before': 1 }, only: ['deliver'] };
  const id = await beginUnder(app, plan, { seeds: [site.url()] });
  const [letter] = await until(
    async () => (await read(`${id}/dead-letters`)).deadLetters.length && (await read(`${id}/dead-letters`)).deadLetters,
  );
  expect(letter).toMatchObject({ type: 'leases', host: null, outcome: expect.stringContaining('again') });
});

test('a long history is thinned evenly, and keeps both ends', () => {
  const history = [];
  for (let at = 0; at <= 10_000; at++)
    addReading(history, at, { queued: 0, fetched: at, redirected: 0, failed: 0, skipped: 0 });
  const times = history.map(([at]) => at);
  expect([times.length, times[0], times.at(-1)]).toEqual([60, 0, 10_000]);
  expect(Math.max(...times.slice(1).map((at, place) => at - times[place]))).toBeLessThan(400);
});

test("a host's shapes are found by its name in any script", async () => {
  const site = app.site({ '/': page('home') }, { hostname: 'xn--bcher-kva.test' });
  const { id } = await app.crawl({ seeds: [site.url()], sitemaps: false });
  expect(await app.client.shapes(id, { host: 'Bücher.test' })).toMatchObject([{ host: site.hostname, fetched: 1 }]);
});
