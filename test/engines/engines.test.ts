import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { EngineDocument } from '../../src/core/export/documents.ts';
import { isWrite } from '../destination/fake-engine.ts';
import { article, failing, fee, recrawl, routesFor, settled } from '../destination/steps.ts';
import { type App, page, startApp } from '../support/runtime.ts';
import type { Site, Visit } from '../support/site.ts';
import { until } from '../support/until.ts';
import { MEILISEARCH_KEY, type Server, startServer } from './servers.ts';

const FOREIGN = { id: 'theirs', url: 'http://elsewhere.test/theirs', markdown: 'By somebody else.' };
const section = (name: string): string => `<h2 id="${name}">${name}</h2><p>${`Words on ${name}. `.repeat(90)}</p>`;

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

describe.each(['meilisearch', 'opensearch'] as const)('%s', (type) => {
  const isMeili = type === 'meilisearch';
  const headers = isMeili ? { authorization: `Bearer ${MEILISEARCH_KEY}` } : {};
  let server: Server;
  /** The Worker under test reaches only the tests' own web, so this site passes its requests on. */
  let front: Site;

  async function pass({ method, path, body, headers: given }: Pick<Visit, 'method' | 'path' | 'body' | 'headers'>) {
    const passed = ['authorization', 'content-type'].flatMap((name) => (given[name] ? [[name, given[name]]] : []));
    // Meilisearch answers no more on a connection after a 413.
    passed.push(['connection', 'close']);
    const response = await fetch(server.url + path, { method, headers: passed, body: body || undefined });
    return { status: response.status, body: await response.text() };
  }

  async function ask(method: string, path: string, value?: unknown) {
    const json = { ...headers, 'content-type': 'application/json' };
    const answer = JSON.parse((await pass({ method, path, body: JSON.stringify(value), headers: json })).body);
    if ('taskUid' in answer) await until(async () => (await ask('GET', `/tasks/${answer.taskUid}`)).finishedAt);
    return answer;
  }

  async function documentsIn(index: string): Promise<EngineDocument[]> {
    if (isMeili) return (await ask('GET', `/indexes/${index}/documents?limit=1000`)).results;
    await ask('POST', `/${index}/_refresh`);
    return (await ask('GET', `/${index}/_search?size=1000`)).hits.hits.map((hit) => hit._source);
  }

  const urlsIn = async (index: string): Promise<string[]> => (await documentsIn(index)).map(({ url }) => url).sort();
  const into = (index: string, unit: 'page' | 'chunk' = 'page') => ({ type, url: front.url(), index, headers, unit });

  beforeAll(async () => {
    server = await startServer(type);
    // A crawl that was left failing tries again after its engine has stopped.
    front = app.site((visit) => pass(visit).catch(() => ({ status: 502 })));
  });
  afterAll(() => server?.stop());

  test("by page, it follows the site and spares other people's documents", async () => {
    if (isMeili) await ask('POST', '/indexes/shared/documents?primaryKey=id', [FOREIGN]);
    else await ask('PUT', '/shared/_doc/theirs', FOREIGN);
    const many = Array.from({ length: 150 }, (_, n) => `/p${n}`);
    const routes = routesFor('/gone', '/hidden', ...many);
    const site = app.site(routes);
    const { id } = await app.crawl({
      seeds: [site.url()],
      traps: 'off',
      fields: { id: 'b' },
      destination: into('shared'),
    });
    await settled(app, id);
    expect(await urlsIn('shared')).toHaveLength(155);
    const hidden = article('Hidden', '<p>Not for an index.</p>', '<meta name="robots" content="noindex">');
    Object.assign(routes, { '/fees': fee(20), '/gone': { status: 404 }, '/hidden': hidden });
    await recrawl(app, id);
    expect((await settled(app, id)).destinationStatus.lastFailure).toBeNull();
    expect(await urlsIn('shared')).toEqual(
      [FOREIGN.url, ...['/', '/fees', ...many].map((path) => site.url(path))].sort(),
    );
    expect(await documentsIn('shared')).toEqual(
      expect.arrayContaining([
        FOREIGN,
        expect.objectContaining({
          crawl: id,
          title: 'Fees',
          markdown: 'The fee is **20** euros.',
          fields: { id: '20' },
        }),
      ]),
    );
  });

  test('by chunk, it makes the index, drops vanished chunks, and can change its unit', async () => {
    const site = app.site({ '/': article('Guide', ['one', 'two', 'three'].map(section).join('')) });
    const { id } = await app.crawl({ seeds: [site.url()], destination: into('chunks', 'chunk') });
    await settled(app, id);
    expect(await urlsIn('chunks')).toEqual(['/#one', '/#three', '/#two'].map((path) => site.url(path)));
    const kept = (await documentsIn('chunks')).find(({ url }) => url.endsWith('#one'));
    expect(kept).toMatchObject({ page: site.url(), headings: ['one'], title: 'Guide' });
    site.routes = { '/': article('Guide', ['one', 'four'].map(section).join('')) };
    await recrawl(app, id);
    await settled(app, id);
    expect(await urlsIn('chunks')).toEqual([site.url('/#four'), site.url('/#one')]);
    expect(await documentsIn('chunks')).toContainEqual(kept);
    await app.client.updateCrawl(id, { destination: into('chunks') });
    await settled(app, id);
    expect(await urlsIn('chunks')).toEqual([site.url()]);
  });

  test("it keeps within the engine's limit on a request, and takes a title that looks like a date", async () => {
    const long = (name: string, words: number): string => article(name, `<p>${`${name} `.repeat(words)}</p>`);
    const pages = { '/a': long('aaaa', 25_000), '/b': long('bbbb', 25_000), '/huge': long('huge', 45_000) };
    const site = app.site({ '/': page('2026-01-02', ...Object.keys(pages)), ...pages });
    const { id } = await app.crawl({ seeds: [site.url()] });
    await app.client.updateCrawl(id, { destination: into('sizes') });
    expect((await settled(app, id)).notes.join()).toMatch(/refused 1 page.*huge.*413/);
    expect(await urlsIn('sizes')).toEqual(['/', '/a', '/b'].map((path) => site.url(path)));
  });

  test.runIf(isMeili)('an index with another primary key, and a wrong key, are said', async () => {
    await ask('POST', '/indexes', { uid: 'keyed', primaryKey: 'url' });
    const { id } = await app.crawl({ seeds: [app.site(routesFor()).url()], destination: into('keyed') });
    expect((await failing(app, id)).notes.join()).toContain('primary key (url)');
    await app.client.updateCrawl(id, { destination: { ...into('keyed'), headers: { authorization: 'Bearer wrong' } } });
    expect((await failing(app, id)).notes.join()).toContain('403 (invalid_api_key)');
    expect(await urlsIn('keyed')).toEqual([]);
  });

  test.runIf(isMeili)('a key needs only the actions that the manual lists', async () => {
    const actions = ['indexes.get', 'indexes.create', 'documents.add', 'documents.delete', 'tasks.get'];
    const { key } = await ask('POST', '/keys', { actions, indexes: ['narrow'], expiresAt: null });
    const destination = { ...into('narrow'), headers: { authorization: `Bearer ${key}` } };
    const site = app.site(routesFor());
    const { id } = await app.crawl({ seeds: [site.url()], destination });
    await settled(app, id);
    site.routes['/fees'] = { status: 404 };
    await recrawl(app, id);
    await settled(app, id);
    expect(await urlsIn('narrow')).toEqual([site.url()]);
  });

  test.runIf(!isMeili)('a document that a mapping refuses is named, and a blocked index is waited for', async () => {
    await ask('PUT', '/typed', {
      mappings: { properties: { fields: { properties: { price: { type: 'integer' } } } } },
    });
    await ask('PUT', '/typed/_settings', { 'index.blocks.write': true });
    const site = app.site({ ...routesFor('/a'), '/a': article('A', '<p>It is <b>free</b>.</p>') });
    const { id } = await app.crawl({ seeds: [site.url()], fields: { price: 'b' }, destination: into('typed') });
    expect((await failing(app, id)).notes.join()).toContain('cluster_block_exception');
    await ask('PUT', '/typed/_settings', { 'index.blocks.write': false });
    expect((await settled(app, id)).notes.join()).toMatch(/\/a: .*mapper_parsing_exception.*fields\.price/);
    expect(await urlsIn('typed')).toEqual([site.url(), site.url('/fees')]);
  });

  test.runIf(!isMeili)('an earlier write that is repeated changes nothing', async () => {
    const site = app.site({ '/': fee(10) });
    const { id } = await app.crawl({ seeds: [site.url()], destination: into('late') });
    await settled(app, id);
    const earlier = front.requests.findLast(isWrite);
    site.routes = { '/': fee(20) };
    await recrawl(app, id);
    await settled(app, id);
    expect((await pass(earlier)).body).toContain('version_conflict_engine_exception');
    expect(await documentsIn('late')).toMatchObject([{ markdown: 'The fee is **20** euros.' }]);
  });
});
