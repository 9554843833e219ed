import { afterAll, beforeAll, expect, test } from 'vitest';
import { Client } from '../../src/client/index.ts';
import { compareOptions, withDefaults } from '../../src/core/apply/compare-options.ts';
import { type App, page, redirect, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const anySite = () => app.site({ '*': page('any'), '/robots.txt': '' });
const recordOf = async (id: string) =>
  JSON.parse((await app.probe.sql(`SELECT record FROM crawls WHERE id = '${id}'`))[0].record);

/** Applies one crawl, and checks that the dry run foretold it and that a second time does nothing. */
async function apply(name: string, settings: object, paths = [], client = app.client) {
  const request = {
    crawls: { [name]: { delayMs: 0, ...settings } },
    fromVariables: paths.map((path) => [name, ...path]),
  };
  const [foretold] = (await client.apply(request, { dryRun: true })).crawls;
  const [result] = (await client.apply(request)).crawls;
  expect(result.changes).toEqual(foretold.changes);
  await app.completed(result.id);
  const { commands, epoch, completions } = await recordOf(result.id);
  expect((await client.apply(request)).crawls).toMatchObject([{ action: 'unchanged', changes: [] }]);
  expect(await recordOf(result.id)).toMatchObject({ commands, epoch, completions, round: 1 });
  return result;
}

test('options are compared by meaning, and go back to their defaults', async () => {
  const seeds = [anySite().url()];
  await apply('options', { seeds, maxDepth: 2, exclude: ['/a', '/b'], headers: { A: '1', B: '2' }, dedupe: {} });
  const { changes } = await apply('options', {
    seeds,
    maxPages: 10_000,
    headers: { b: '2', A: '3' },
    exclude: ['/b', '/a'],
  });
  expect(changes).toEqual([
    { key: 'maxDepth', type: 'removed', old: 2 },
    { key: 'headers.A', type: 'changed' },
    { key: 'maxPages', type: 'added', new: 10_000 },
  ]);
});

test('an older crawl keeps its agent, and is told of rendering', () => {
  const stored = withDefaults({ userAgent: 'edgecrawl/0.0.9', render: 'never' });
  const { patch } = compareOptions(stored, withDefaults({}, stored), { hiddenKeys: [], mayCompare: () => true });
  expect(patch).toEqual({ render: 'auto' });
});

test('all seeds are compared, whatever their spelling, redirects and links', async () => {
  const site = app.site({ '/': page('home', '/low'), '/old': redirect('/new'), '*': page('any') });
  const many = Array.from({ length: 120 }, (_, n) => site.url(`/p${n}`));
  const at = (path: string, priority: string) => ({ url: site.url(path), priority });
  const kept = [at('/', 'high'), at('/low', 'low'), site.url('/old')];
  const { id } = await apply('seeds', { seeds: [...kept, ...many] });
  const respelled = many.slice(1, -1).map((url) => `${url.replace('http', 'HTTP')}#top`);
  const { changes } = await apply('seeds', { seeds: [...kept, ...respelled, at('/p0', 'low'), at('/new', 'high')] });
  expect(changes).toEqual([
    { key: 'seeds', type: 'added', count: 1, new: [at('/new', 'high')] },
    { key: 'seeds', type: 'removed', count: 1, old: [many[119]] },
    { key: 'seeds.priority', type: 'changed', count: 1, old: [many[0]], new: [at('/p0', 'low')] },
  ]);
  expect((await app.client.explain(id, many[0])).priority).toBe('low');
});

test('a seed that a link has raised still has the priority that it was given', async () => {
  const low = anySite();
  const high = app.site({ '/': page('home', low.url()) });
  const seeds = [
    { url: high.url(), priority: 'high' },
    { url: low.url(), priority: 'low' },
  ];
  const { id } = await apply('raised', { seeds, maxPages: 1 });
  await apply('raised', { seeds });
  expect((await app.client.explain(id, low.url())).priority).toBe('high');
});

test("a seed's route counts unless nothing is rendered", async () => {
  const site = anySite();
  const seeds = [site.url('/#/guide'), site.url('/#/faq')];
  await apply('routes', { seeds });
  expect((await apply('routes', { seeds, render: 'never' })).changes).toMatchObject([
    { type: 'added', new: [site.url()] },
    { type: 'removed', count: 2 },
    { key: 'render' },
  ]);
});

test('seeds and ignored parameters can change together', async () => {
  const site = anySite();
  await apply('params', { seeds: [site.url('/?v=1'), site.url('/x?w=1')], dedupe: { ignoreParams: ['v'] } });
  const seeds = [site.url('/?v=2'), site.url('/?v=3'), site.url('/x?w=2')];
  const { id } = await apply('params', { seeds, dedupe: { ignoreParams: ['w'] } });
  expect((await app.client.getCrawl(id)).seedCount).toBe(3);
});

test('a crawl moves to another site, and each is sent only its own secrets', async () => {
  const [first, second] = [anySite(), anySite()];
  const withLogin = (password: string) => second.url().replace('//', `//me:${password}@`);
  await apply('moves', { seeds: [first.url()], headers: { Key: 'one' } });
  const { id } = await apply('moves', { seeds: [withLogin('a')], headers: { Key: 'two' } });
  const keysAt = (site) => [...new Set(site.requests.flatMap(({ headers }) => headers.key ?? []))];
  expect([keysAt(first), keysAt(second)]).toEqual([['one'], ['two']]);
  const rotated = await apply('moves', { seeds: [withLogin('b')], headers: { Key: 'two' } });
  expect(rotated.changes).toEqual([{ key: 'seeds.login', type: 'changed', count: 1 }]);
  await apply('moves', { seeds: [second.url()] });
  await app.client.recrawl(id);
  await until(() => second.hits('/') === 2);
  const sent = second.requests.filter(({ path }) => path === '/').map(({ headers }) => headers.authorization);
  expect(sent).toEqual([`Basic ${btoa('me:a')}`, undefined]);
});

test('what came from a variable is not shown, even once it has left the file', async () => {
  const site = anySite();
  const paths = [['seeds', 0], ['exclude', 0], ['recrawl', 'everySeconds'], ['search']];
  const settings = (key: string) => ({
    seeds: [site.url(`/${key}`)],
    exclude: [key],
    recrawl: { everySeconds: '987654' },
    search: 'false',
  });
  const results = [
    await apply('variables', settings('s3cret1'), paths),
    await apply('variables', settings('s3cret2'), paths),
    await apply('variables', { seeds: [site.url()] }),
  ];
  expect(results.map(({ changes }) => changes.length)).toEqual([4, 3, 4]);
  expect(JSON.stringify(results)).not.toMatch(/s3cret|987654/);
});

test('a mistake names its crawl and key, quotes no variable, and changes nothing', async () => {
  const seeds = [anySite().url()];
  const { id } = await apply('sound', { seeds });
  await apply('wrong', { seeds, headers: { A: '1' } });
  const attempt = (name: string, wrong: object, path?: unknown[]) =>
    app.client
      .apply({
        crawls: { sound: { seeds, maxDepth: 1 }, fresh: { seeds }, [name]: { seeds, ...wrong } },
        fromVariables: path ? [[name, ...path]] : [],
      })
      .then(JSON.stringify, ({ message }) => message);
  for (const [key, wrong, path] of [
    ['maxDeep', { maxDeep: 1 }],
    ['name', { name: 'other' }],
    ['maxPages', { maxPages: '5' }],
    ['maxPages', { maxPages: 's3cret' }, ['maxPages']],
    ['scope', { scope: 'any' }],
    ['dedupe.ignoreScheme', { dedupe: { ignoreScheme: true } }],
    ['headers.A', { headers: { A: '[hidden]' } }],
    ['seeds[1]', { seeds: [...seeds, 's3cret://x'] }, ['seeds', 1]],
    ['login.url', { login: { url: 'http://s3cret.test/', fields: { a: 'b' } } }, ['login', 'url']],
    ['content.only[0]', { content: { only: ['s3cret[['] } }, ['content', 'only', 0]],
    ['recrawl.cron', { recrawl: { cron: 's3cret * * * *' } }, ['recrawl', 'cron']],
  ]) {
    const message = await attempt('wrong', wrong, path);
    expect(message).toContain(`crawls.wrong.${key}: `);
    expect(message).not.toMatch(/s3cret/i);
  }
  await app.client.cancel((await app.begin({ seeds, name: 'ended', recrawl: { everySeconds: 9999 } })).id);
  expect(await attempt('ended', {})).toMatch(/^crawls.ended: .*cancelled/);
  expect((await app.client.getCrawl(id)).options.maxDepth).toBeNull();
  const { others } = await app.client.apply({ crawls: { sound: { seeds } } }, { dryRun: true });
  expect(others.filter((name) => ['sound', 'fresh', 'wrong'].includes(name))).toEqual(['wrong']);
});

test('a token applies only its own crawls, and cannot test a guess at a secret', async () => {
  const seeds = [anySite().url()];
  await apply('guarded', { seeds, headers: { Key: 'right' } });
  const as = async (access: string) =>
    new Client({
      url: app.url,
      token: (await app.client.createToken({ name: access, access, crawls: ['guarded'] })).token,
    });
  const [writer, reader] = [await as('write'), await as('read')];
  const guess = (Key: string, client = writer, name = 'guarded') =>
    client.apply({ crawls: { [name]: { seeds, delayMs: 0, headers: { Key } } } }, { dryRun: true });
  expect(await guess('right')).toEqual(await guess('wrong'));
  expect((await guess('right')).others).toEqual([]);
  await expect(guess('right', reader)).rejects.toThrow('crawls.guarded: This token may only read.');
  await expect(guess('right', writer, 'another')).rejects.toMatchObject({ status: 403 });
  const { changes } = await apply('guarded', { seeds, headers: { Key: 'own' } }, [], writer);
  expect(changes).toEqual([{ key: 'headers.Key', type: 'replaced' }]);
  await apply('guarded', { seeds, headers: { Key: 'rotated' } });
  expect(await guess('rotated')).toEqual(await guess('wrong'));
});

test('a value that was shown as hidden is never taken for a secret', async () => {
  const site = anySite();
  const seeds = [site.url()];
  const { id } = await app.crawl({ seeds, headers: { A: 'sesame' } });
  for (const value of ['[hidden]', 'Bearer [hidden]']) {
    for (const options of [
      { headers: { B: value } },
      { login: { url: site.url('/login'), fields: { pass: value } } },
      { webhook: { url: site.url('/hook'), secret: value } },
      { destination: { type: 'meilisearch', url: site.url(), index: 'a', headers: { A: value } } },
    ]) {
      await expect(app.begin({ seeds, ...options })).rejects.toMatchObject({ status: 400 });
      await expect(app.client.updateCrawl(id, options)).rejects.toMatchObject({ status: 400 });
    }
  }
  await expect(app.client.updateCrawl(id, { headers: { A: 'Bearer [hidden]' } })).rejects.toThrow(/headers.A: /);
  const file = { type: 'text/plain', content: site.url() };
  await expect(app.client.createCrawl({ headers: { A: '[hidden]' } }, { file })).rejects.toThrow(/headers.A: /);
  for (const login of ['me:***', '***', 'me:[hidden]'])
    await expect(app.client.addSeeds(id, [site.url().replace('//', `//${login}@`)])).rejects.toThrow(/password itself/);
});
