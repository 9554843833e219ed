import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { dedupeKey } from '../../src/core/url/key.ts';
import { audited, finished, held, hub, numbered } from '../crawl/checks.ts';
import { FakeEngine } from '../destination/fake-engine.ts';
import { recrawl } from '../destination/steps.ts';
import { type App, page, redirect, startApp, until } from '../support/runtime.ts';
import { feedOf, indexed } from './views.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const ignore = (id: string, ...ignoreParams: string[]) => app.client.updateCrawl(id, { dedupe: { ignoreParams } });
const textOf = async (id: string, url: string, version?: number) =>
  (await app.client.content(id, url, 'text', { version })).text();
const PLAIN = { search: true, sitemaps: false, traps: 'off' } as const;

test.concurrent('variants leave the index and are asked for no more, and come back when the edit is undone', async () => {
  const links = ['/list?sort=a', '/list', '/list?sort=b', '/only?sort=a', '/only?sort=b'];
  const [site, engine] = [app.site(hub(links)), new FakeEngine(app, 'opensearch')];
  const { id } = await app.crawl({ seeds: [site.url()], ...PLAIN, destination: engine.destination });
  const [all, before] = [await indexed(app, id, engine), (await feedOf(app, id)).length];

  await ignore(id, 'sort');
  const kept = ['/', '/list', '/only?sort=a'];
  expect(await indexed(app, id, engine)).toEqual(kept);
  expect(site.paths()).toHaveLength(all.length);
  expect(await app.client.explain(id, '/list?sort=b')).toMatchObject({ url: site.url('/list'), state: 'fetched' });
  expect(await textOf(id, '/only')).toContain('/only?sort=a');
  expect((await app.client.links(id, site.url('/only'))).links).toMatchObject([{ url: site.url() }]);
  await app.client.updateCrawl(id, { exclude: ['/nothing'] });
  await app.completed(id);
  await recrawl(app, id);
  expect(site.paths().slice(all.length).sort()).toEqual(kept);
  expect((await feedOf(app, id)).slice(before).sort()).toEqual([
    'removed /list?sort=a',
    'removed /list?sort=b',
    'removed /only?sort=b',
  ]);

  await ignore(id);
  expect(await indexed(app, id, engine)).toEqual(all);
  expect(site.hits('/only?sort=a')).toBe(2);
});

test.concurrent('a page keeps its versions under a new key, also as another takes its old one and packs are rewritten', async () => {
  const site = app.site(hub(['/p?old=1', '/p?new=1', ...numbered('/other/', 6)]));
  const { id } = await app.crawl({ seeds: [site.url()], ...PLAIN, dedupe: { ignoreParams: ['old'] } });
  const changeAll = (round: string) => (site.routes['*'] = ({ path }) => page(`${path} ${round}`));
  changeAll('second');
  await recrawl(app, id);
  const before = await feedOf(app, id);

  await ignore(id, 'new');
  await indexed(app, id);
  expect(await feedOf(app, id)).toEqual(before);
  // An erasure has the packs rewritten that held the page, and these share them.
  await app.client.erase(id, '/other/0');
  await until(async () => (await app.probe.sql('SELECT 1 FROM crawls WHERE id = ? AND wake_at IS NULL', id)).length);
  for (const path of ['/p?old=1', '/p?new=1']) {
    expect(await textOf(id, path, 1)).toContain(`about ${path}.`);
    expect(await textOf(id, path, 2)).toContain(`about ${path} second.`);
  }
});

test.concurrent('a parameter that was ignored from the start gives its variants once it is not', async () => {
  const site = app.site(hub(['/p?n=1', '/p?n=2', '/p']));
  const { id } = await app.crawl({ seeds: [site.url()], ...PLAIN, dedupe: { ignoreParams: ['n'] } });
  await ignore(id);
  expect(await indexed(app, id)).toEqual(['/', '/p', '/p?n=1', '/p?n=2']);
  expect(site.paths()).toHaveLength(4);
  expect((await feedOf(app, id)).every((event) => event.startsWith('added'))).toBe(true);
});

test.concurrent('a copy takes over from the variant that was its original, and a redirect to a variant loses nothing', async () => {
  const links = ['/same?v=1', '/same', '/twin', '/moved'];
  const site = app.site(hub(links, { '/same': page('same'), '/twin': page('same'), '/moved?v=1': page('moved') }));
  site.routes['/moved'] = redirect('/moved?v=1');
  const { id } = await app.crawl({ seeds: [site.url()], ...PLAIN });
  expect(await indexed(app, id)).toEqual(['/', '/moved?v=1', '/same?v=1']);
  await ignore(id, 'v');
  expect(await indexed(app, id)).toEqual(['/', '/moved?v=1', '/same']);
  expect(await app.client.explain(id, '/twin')).toMatchObject({ duplicateOf: site.url('/same') });
});

test.concurrent('pages whose links hold the parameter are not taken to have changed', async () => {
  const body = (note: string) => `<!-- ${note} --><main><p>All about <a href="/?v=1">this</a> and more.</p></main>`;
  const site = app.site({ '/': body('one') });
  const { id } = await app.crawl({ seeds: [site.url()], ...PLAIN, maxDepth: 0 });
  for (const [note, ignored] of [
    ['two', []],
    ['three', ['v']],
    ['four', []],
  ] as const) {
    await ignore(id, ...ignored);
    await app.completed(id);
    site.routes['/'] = body(note);
    await recrawl(app, id);
  }
  expect(await feedOf(app, id)).toEqual(['added /']);
});

test.concurrent('seeds that become one are counted as one, and are seeds again afterwards', async () => {
  const site = app.site(hub([]));
  const { id } = await app.crawl({ seeds: ['/s?n=1', '/s?n=2', '/s?n=3'].map((path) => site.url(path)), ...PLAIN });
  await ignore(id, 'n');
  expect(await finished(app, id)).toMatchObject({ seedCount: 1, counts: { fetched: 1 } });
  await ignore(id);
  expect(await finished(app, id)).toMatchObject({ seedCount: 3, counts: { fetched: 3, skipped: 0 } });
});

test.concurrent.for(['running', 'paused', 'cancelled'])(
  'an edit with leases out holds in a %s crawl',
  async (status) => {
    const slow = held(page('slow'));
    const links = ['/first?n=1', '/slow?n=1', ...numbered('/slow?n=x', 1200), ...numbered('/late?n=', 3)];
    const site = app.site(hub(links, { '/slow': slow.route }));
    const { id } = await app.begin({ seeds: [site.url()], ...PLAIN });
    await until(async () => site.hits('/slow?n=1') && (await app.client.explain(id, '/first?n=1')).state === 'fetched');
    if (status === 'paused') await app.client.pause(id);
    await ignore(id, 'n');
    if (status === 'cancelled') await app.client.cancel(id);
    expect(await textOf(id, '/first?n=1')).toContain('/first');
    slow.open();
    await until(async () => (await app.client.explain(id, '/first')).state === 'fetched');
    await until(async () => (await app.pages(id)).length === 4);
    if (status === 'cancelled') return void (await audited(app, id));
    if (status === 'paused') await app.client.resume(id);
    expect((await indexed(app, id)).map((path) => path.split('?')[0])).toEqual(['/', '/first', '/late', '/slow']);
    expect(site.paths().filter((path) => path.startsWith('/late'))).toHaveLength(1);
  },
);

test.concurrent('the other fields of dedupe may be repeated, and neither change nor get reset', async () => {
  const dedupe = { ignoreScheme: true, ignoreTrailingSlash: false, ignoreParams: ['a'] };
  const { id } = await app.crawl({ seeds: [app.site(hub([])).url()], dedupe });
  const edit = async (given) => (await app.client.updateCrawl(id, { dedupe: given })).options.dedupe;
  expect(await edit({ ignoreScheme: true })).toEqual(dedupe);
  expect(await edit({ ignoreParams: ['b'] })).toEqual({ ...dedupe, ignoreParams: ['b'] });
  expect(await edit(dedupe)).toEqual(dedupe);
  await expect(edit({ ignoreTrailingSlash: true })).rejects.toThrow('dedupe.ignoreTrailingSlash: cannot be changed');
});

const LISTS = fc.sample(fc.array(fc.subarray(['a', 'b', 'c']), { minLength: 6, maxLength: 6 }), {
  seed: 14,
  numRuns: 5,
});

test.concurrent.for(Array.from(LISTS, (lists) => ({ lists })))(
  'after the edits $lists, it has the pages of a new crawl',
  async ({ lists }) => {
    const queries = ['?a=1', '?b=1&a=2', '?c=1', '?a=1&c=2', '?b=2', '', '?a=2'];
    const site = app.site(hub(queries.flatMap((query, place) => [`/p${query}`, `/q${place % 2}${query}`])));
    const request = { seeds: [site.url(), site.url('/p?b=2')], ...PLAIN };
    const { id } = await app.begin({ ...request, dedupe: { ignoreParams: lists[0] } });
    for (const [step, list] of lists.entries()) {
      await ignore(id, ...list);
      if (step % 3 !== 0) await indexed(app, id);
    }
    const dedupe = { ignoreScheme: false, ignoreTrailingSlash: false, ignoreParams: lists[5] };
    const keysOf = async (crawl: string) =>
      (await indexed(app, crawl)).map((path) => dedupeKey(site.url(path), dedupe)).sort();
    expect(await keysOf(id)).toEqual(await keysOf((await app.begin({ ...request, dedupe })).id));
  },
);
