import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, page, redirect, startApp } from '../support/runtime.ts';
import { FakeEngine, isWrite, json, KEY } from './fake-engine.ts';
import { failing, recrawl, routesFor, settled } from './steps.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const crawlInto = ({ destination }: FakeEngine) => app.crawl({ seeds: [app.site(routesFor()).url()], destination });
const refusal = (text: string) => ({ status: 400, message: expect.stringContaining(text) });

test('the key is neither shown nor logged, even if the engine echoes it', async () => {
  const engine = new FakeEngine(app, 'meilisearch');
  engine.intercept = () => json(401, { code: KEY, message: `${KEY} is wrong` });
  const crawl = await failing(app, (await crawlInto(engine)).id);
  expect(crawl.destinationStatus.lastFailure.message).toContain('401');
  expect(crawl.options.destination.headers).toEqual({ Authorization: '[hidden]' });
  expect(JSON.stringify([crawl, app.logs])).not.toContain(KEY);
});

test('a redirect is not followed', async () => {
  const [engine, other] = [new FakeEngine(app, 'opensearch'), app.site({})];
  engine.intercept = () => redirect(other.url(), 307);
  expect((await failing(app, (await crawlInto(engine)).id)).notes.join()).toContain('redirect');
  expect(other.requests).toEqual([]);
});

test('an index with another primary key is left alone', async () => {
  const engine = new FakeEngine(app, 'meilisearch');
  engine.primaryKey = 'url';
  expect((await failing(app, (await crawlInto(engine)).id)).notes.join()).toContain('primary key (url)');
  expect(engine.site.requests.filter(isWrite)).toEqual([]);
});

test('its host may be private, and a link to that host is still refused', async () => {
  const engine = new FakeEngine(app, 'opensearch', { hostname: 'engine.localhost' });
  const site = app.site({ '/': page('home', engine.site.url('/linked')) });
  const { id } = await app.crawl({ seeds: [site.url()], scope: 'any', destination: engine.destination });
  await settled(app, id);
  expect(engine.paths).toEqual(['/']);
  expect((await app.client.explain(id, engine.site.url('/linked'))).reason).toBe('private-address');
  expect(engine.site.hits('/linked')).toBe(0);
});

test('a hidden value leaves the stored one, and is no new secret', async () => {
  const [engine, other, site] = [new FakeEngine(app, 'meilisearch'), app.site({}), app.site(routesFor())];
  const { id, options } = await app.crawl({
    seeds: [site.url()],
    headers: { 'X-Pass': 'p' },
    destination: engine.destination,
  });
  const { destination } = options;
  await app.client.updateCrawl(id, {
    headers: { 'x-pass': '[hidden]' },
    destination: { ...destination, index: 'next' },
  });
  await recrawl(app, id);
  expect((await settled(app, id)).destinationStatus.lastFailure).toBeNull();
  expect(engine.site.hits('/indexes/next')).toBeGreaterThan(0);
  expect(site.requests.at(-1).headers['x-pass']).toBe('p');

  const moved = app.client.updateCrawl(id, { destination: { ...destination, url: other.url() } });
  await expect(moved).rejects.toMatchObject(refusal('another origin'));
  await expect(app.client.updateCrawl(id, { headers: { New: '[hidden]' } })).rejects.toMatchObject(
    refusal('headers.New'),
  );
  for (const given of [{ destination }, { headers: options.headers }])
    await expect(app.begin({ seeds: [site.url()], ...given })).rejects.toMatchObject(refusal('how a secret is shown'));
  expect(other.requests).toEqual([]);
});

test.each([
  [{ url: `http://user:${KEY}@engine.test` }, 'destination.url'],
  [{ url: `http://engine.test/?key=${KEY}` }, 'destination.url'],
  [{ index: '../other' }, 'destination.index'],
  [{ index: 'Pages' }, 'destination.index'],
  [{ headers: { [`Authorization: ${KEY}`]: '' } }, 'destination.headers'],
])('%j is refused by name', async (wrong, field) => {
  const destination = { type: 'opensearch', url: 'http://engine.test', index: 'pages', ...wrong } as const;
  const error = await app.begin({ seeds: ['http://site.test'], destination }).catch((cause) => cause);
  expect(error).toMatchObject(refusal(field));
  expect(error.message).not.toContain(KEY);
});
