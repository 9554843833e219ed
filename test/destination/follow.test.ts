import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type App, startApp, until } from '../support/runtime.ts';
import { FakeEngine, isWrite, json } from './fake-engine.ts';
import { article, crawlWhen, failing, fee, recrawl, routesFor, settled, skipWait } from './steps.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

async function begin(type: FakeEngine['destination']['type'], paths = ['/a'], unit: 'page' | 'chunk' = 'page') {
  const [engine, routes] = [new FakeEngine(app, type), routesFor(...paths)];
  const site = app.site(routes);
  const { id } = await app.crawl({ seeds: [site.url()], destination: { ...engine.destination, unit } });
  await settled(app, id);
  return { engine, routes, site, id };
}

describe.each(['opensearch', 'meilisearch'] as const)('%s', (type) => {
  test('an outage is shown, and loses nothing', async () => {
    const { engine, routes, id } = await begin(type);
    engine.intercept = () => ({ status: 503 });
    Object.assign(routes, { '/fees': fee(20), '/a': { status: 404 } });
    await recrawl(app, id);
    const crawl = await failing(app, id);
    expect(crawl.destinationStatus).toMatchObject({ pending: 2, lastFailure: { message: 'The engine answered 503.' } });
    expect(crawl.notes.join()).toContain('The destination is failing');
    engine.intercept = () => undefined;
    expect((await settled(app, id)).notes).toEqual([]);
    expect(engine.paths).toEqual(['/', '/fees']);
    expect(engine.text).toContain('**20**');
  });

  test('a refused document is named, loses its older text, and holds up no other', async () => {
    const { engine, routes, site, id } = await begin(type);
    const code = type === 'meilisearch' ? 'invalid_document_geo_field' : 'mapper_parsing_exception';
    engine.faultOf = ({ title }) => (title === 'Fees' ? [400, code] : undefined);
    Object.assign(routes, { '/fees': fee(20), '/a': article('A', '<p>Newer words.</p>') });
    await recrawl(app, id);
    const { notes, destinationStatus } = await settled(app, id);
    expect(destinationStatus.refused).toBe(1);
    expect(notes.join()).toMatch(new RegExp(`${site.url('/fees')}.*${code}`));
    expect(engine.paths).toEqual(['/', '/a']);
    expect(engine.text).toContain('Newer words');
    engine.faultOf = () => undefined;
    await app.client.updateCrawl(id, { destination: engine.destination });
    await crawlWhen(app, id, ({ refused }) => refused === 0);
    expect(engine.text).toContain('**20**');
  });

  test('an item that fails for a passing reason is sent again', async () => {
    const { engine, routes, id } = await begin(type);
    engine.faultOf = () => [429, 'no_space_left_on_device'];
    routes['/fees'] = fee(20);
    await recrawl(app, id);
    expect((await failing(app, id)).destinationStatus.lastFailure.message).toContain('no_space_left_on_device');
    engine.faultOf = () => undefined;
    await settled(app, id);
    expect(engine.text).toContain('**20**');
  });

  test('a write that lands after a later one leaves no older chunk', async () => {
    const { engine, routes, id } = await begin(type, [], 'chunk');
    engine.intercept = (visit) => (isWrite(visit) ? { status: 504 } : undefined);
    routes['/fees'] = fee(20);
    await recrawl(app, id);
    await failing(app, id);
    const late = engine.site.requests.findLast(isWrite);
    routes['/fees'] = fee(30);
    await recrawl(app, id);
    engine.intercept = () => undefined;
    await settled(app, id);
    engine.answer(late);

    const endDoubt = `UPDATE destination_pages SET due_at = 1, entry = json_set(entry, '$.doubtUntil', 1)
      WHERE crawl = ? AND due_at IS NOT NULL RETURNING 1`;
    expect(await app.probe.sql(endDoubt, id)).toHaveLength(1);
    await app.probe.sql('UPDATE destinations SET wake_at = 1 WHERE crawl = ? AND wake_at IS NOT NULL', id);
    await until(
      async () => (await app.probe.sql('SELECT 1 FROM destinations WHERE crawl = ? AND wake_at IS NULL', id)).length,
    );
    expect(engine.text.match(/\*\*\d+/g)).toEqual(['**30']);
  });

  test('a request that is too large is halved, and only a page that is too large alone is refused', async () => {
    const paths = Array.from({ length: 12 }, (_, n) => `/p${n}`);
    const engine = new FakeEngine(app, type);
    engine.intercept = ({ body }) => (body.length > 1500 ? { status: 413 } : undefined);
    const site = app.site({ ...routesFor(...paths), '/fees': article('Long', `<p>${'word '.repeat(500)}</p>`) });
    const { id } = await app.crawl({ seeds: [site.url()], destination: engine.destination });
    expect((await settled(app, id)).notes.join()).toMatch(/fees.*413/);
    expect(engine.paths).toEqual(['/', ...paths].sort());
  });
});

test('one that is added later gets everything in bulk, and again when the fields change', async () => {
  const engine = new FakeEngine(app, 'elasticsearch');
  const site = app.site(routesFor(...Array.from({ length: 230 }, (_, n) => `/p${n}`)));
  const { id } = await app.crawl({ seeds: [site.url()], traps: 'off' });
  const edited = await app.client.updateCrawl(id, { destination: engine.destination });
  expect(edited.destinationStatus.pending).toBeGreaterThan(0);
  await settled(app, id);
  expect([engine.documents.size, engine.site.requests.filter(isWrite).length]).toEqual([232, 3]);
  await app.client.updateCrawl(id, { fields: { url: 'b', id: 'b' } });
  await settled(app, id);
  expect([...engine.documents.values()].find(({ title }) => title === 'Fees')).toMatchObject({
    url: site.url('/fees'),
    crawl: id,
    fields: { url: '10', id: '10' },
  });
});

test('an index that was left for another, or for none, catches up on its return', async () => {
  const { engine, routes, id } = await begin('meilisearch', ['/a', '/b']);
  const other = new FakeEngine(app, 'opensearch');
  for (const [destination, gone, left] of [
    [other.destination, '/a', ['/', '/b', '/fees']],
    [null, '/b', ['/', '/fees']],
  ] as const) {
    await app.client.updateCrawl(id, { destination });
    routes[gone] = { status: 404 };
    await recrawl(app, id);
    if (destination) await settled(app, id);
    expect(engine.paths).toContain(gone);
    await app.client.updateCrawl(id, { destination: engine.destination });
    await settled(app, id);
    expect(engine.paths).toEqual(left);
  }
  expect(other.paths).toEqual(['/', '/b', '/fees']);
});

test('one that fell behind the retention of the feed catches up', async () => {
  const { engine, routes, id } = await begin('opensearch');
  engine.intercept = () => ({ status: 503 });
  Object.assign(routes, { '/fees': fee(20), '/a': { status: 404 } });
  await recrawl(app, id);
  await until(async () => (await app.probe.sql('SELECT 1 FROM crawls WHERE id = ? AND wake_at IS NULL', id)).length);
  await app.probe.sql('UPDATE changes SET at = 0 WHERE crawl = ?', id);
  await app.probe.sql(`UPDATE crawls SET record = json_set(record, '$.createdAt', 0) WHERE id = ?`, id);
  await recrawl(app, id);
  await until(async () => (await app.probe.sql('SELECT 1 FROM changes WHERE crawl = ?', id)).length === 0);
  engine.intercept = () => undefined;
  await skipWait(app, id);
  await settled(app, id);
  expect(engine.paths).toEqual(['/', '/fees']);
  expect(engine.text).toContain('**20**');
});

test('two crawls of one site share an index, and a deleted one leaves its documents and no row', async () => {
  const { engine, site, id } = await begin('meilisearch');
  const second = await app.crawl({ seeds: [site.url()], destination: engine.destination });
  await app.client.updateCrawl(second.id, { exclude: ['/a'] });
  await app.completed(second.id);
  await settled(app, second.id);
  await app.client.deleteCrawl(id);
  const rows = 'SELECT 1 FROM destinations WHERE crawl = ?1 UNION SELECT 1 FROM destination_pages WHERE crawl = ?1';
  await until(async () => (await app.probe.sql(rows, id)).length === 0);
  expect(engine.paths).toEqual(['/', '/', '/a', '/fees', '/fees']);
});

test('a lost body is fetched again, and then sent', async () => {
  const [engine, site] = [new FakeEngine(app, 'opensearch'), app.site(routesFor())];
  const { id } = await app.crawl({ seeds: [site.url()] });
  await app.probe.removePacks(await app.probe.keys(`${id}/`));
  await app.client.updateCrawl(id, { destination: engine.destination });
  await settled(app, id);
  expect([engine.paths, site.hits('/fees')]).toEqual([['/', '/fees'], 2]);
});

test('an answer that is not from an engine is no delivery', async () => {
  const engine = new FakeEngine(app, 'opensearch');
  engine.intercept = () => json(200, { items: [] });
  const { id } = await app.crawl({ seeds: [app.site(routesFor()).url()], destination: engine.destination });
  expect((await failing(app, id)).destinationStatus.lastFailure.message).toContain('not as opensearch does');
});

test('an engine that hangs holds up no round, search or webhook, and a crash meanwhile loses nothing', async () => {
  const [engine, hook] = [new FakeEngine(app, 'meilisearch'), app.site(() => ({ status: 204 }))];
  engine.intercept = (visit) => (isWrite(visit) ? new Promise(() => undefined) : undefined);
  const webhook = { url: hook.url(), secret: `whsec_${'a'.repeat(32)}` };
  const seeds = [app.site(routesFor('/a')).url()];
  const { id } = await app.crawl({ seeds, search: true, webhook, destination: engine.destination });
  await until(async () => (await app.client.getCrawl(id)).webhookStatus.pending === 0);
  expect((await until(() => engine.site.requests.find(isWrite))).endedAt).toBe(Infinity);
  engine.intercept = () => undefined;
  await app.restart();
  await skipWait(app, id);
  await settled(app, id);
  expect(engine.paths).toEqual(['/', '/a', '/fees']);
});
