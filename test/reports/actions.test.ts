import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, page, startApp } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

test.each([
  ['page-limit', { maxPages: 1 }, '/a'],
  ['depth-limit', { maxDepth: 0 }, '/a'],
  ['excluded', { exclude: ['/a'] }, '/a'],
  ['not-discovered', {}, '/unlinked'],
  [null, { maxBytes: 2000 }, '/long'],
])('the first action gets the whole page: %s', async (reason, options, path) => {
  const site = app.site({ '/': page('home', '/a', '/long'), '/long': page('word '.repeat(900)), '*': page('other') });
  const { id } = await app.crawl({ seeds: [site.url()], sitemaps: false, ...options });
  const before = await app.client.explain(id, path);
  expect(before.reason).toBe(reason);
  await app.client.takeAction(id, before.actions[0]);
  await app.completed(id);
  expect(await app.client.explain(id, path)).toMatchObject({ state: 'fetched', truncated: false, actions: [] });
});

test('an alert is a note with its actions, and a cancelled crawl has none to take', async () => {
  const site = app.site({ '/robots.txt': 'User-agent: *\nDisallow: /no', '*': page('home', '/a', '/b', '/c') });
  const { id, alerts, notes } = await app.crawl({ seeds: [site.url()], maxPages: 1, recrawl: { everySeconds: 9999 } });
  expect(alerts).toMatchObject([{ type: 'left-out', actions: [{ edit: { maxPages: 4 } }] }]);
  expect(notes).toContain(alerts[0].note);
  expect(await app.client.explain(id, '/no')).toMatchObject({ reason: 'robots', actions: [] });
  await app.client.cancel(id);
  expect((await app.client.explain(id, '/unlinked')).actions).toEqual([]);
});

test('a preview reads the stored page, and changes nothing', async () => {
  const site = app.site({ '/': '<main><h1>Kettle</h1><p>It boils.</p><p class="price">9</p></main>' });
  const { id, options } = await app.crawl({ seeds: [site.url()], fields: { name: 'h1' } });
  const requests = site.paths().length;
  expect(await app.client.preview(id, { url: '/', content: { only: ['.price'] } })).toEqual({
    url: site.url(),
    markdown: expect.stringMatching(/^9\s*$/),
    fields: { name: 'Kettle' },
  });
  expect((await app.client.preview(id, { url: '/', fields: { price: '.price' } })).fields).toEqual({ price: '9' });
  await expect(app.client.preview(id, { url: '/', fields: { price: 'a[' } })).rejects.toThrow(/fields.price/);
  await expect(app.client.preview(id, { url: '/none' })).rejects.toMatchObject({ status: 404 });
  expect([(await app.client.getCrawl(id)).options, site.paths().length]).toEqual([options, requests]);
});
