import { zstdDecompressSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { unifiedDiff } from '../../src/core/changes/diff.ts';
import { isAtRest } from '../faults/trial.ts';
import { type App, page, redirect, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const priced = (euros, more = '') =>
  `<title>Fees</title><main><h1>Fees</h1><p>The fee is ${euros} euros.</p>${more}</main>`;
const pathOf = (url) => new URL(url).pathname;

async function crawlOf(pages, options = {}) {
  const site = app.site({ '/': page('home', ...Object.keys(pages)), ...pages });
  const { id } = await app.crawl({ seeds: [site.url()], retries: 0, ...options });
  const settle = async () => {
    await app.completed(id);
    await until(() => isAtRest(app, id));
  };
  return {
    id,
    site,
    settle,
    numbers: async (path) => (await app.client.versions(id, site.url(path))).map(({ version }) => version),
    feed: async (query) =>
      (await Array.fromAsync(app.client.changes(id, query))).map(({ type, url }) => `${type} ${pathOf(url)}`),
    async round(edits = {}) {
      Object.assign(site.routes, edits);
      await app.client.recrawl(id);
      await settle();
    },
  };
}

/** The text of every body in the crawl's packs, whether or not a row points to it. */
async function packedText(id) {
  const bucket = await app.miniflare.getR2Bucket('BODIES');
  let text = '';
  for (const { key } of (await bucket.list({ prefix: `${id}/` })).objects) {
    let bytes = Buffer.from(await (await bucket.get(key)).arrayBuffer());
    while (bytes.length > 0) {
      const { buffer, engine } = zstdDecompressSync(bytes, { info: true });
      text += buffer;
      bytes = bytes.subarray(engine.bytesWritten);
    }
  }
  return text;
}

test.concurrent('versions count changes, outlive a removal, and go past the limit', async () => {
  const c = await crawlOf({ '/p': priced(10) }, { keepVersions: 3 });
  const url = c.site.url('/p');
  const [first] = await app.client.versions(c.id, url);
  await c.round({ '/p': priced(10, '<script>noise</script>') });
  expect(await app.client.versions(c.id, url)).toMatchObject([{ version: 1, at: first.at }]);
  expect(await app.client.diff(c.id, url)).toMatchObject({
    from: null,
    to: 1,
    diff: expect.stringContaining('+# Fees'),
  });
  for (const euros of [20, 30, 40]) await c.round({ '/p': priced(euros) });
  expect(await app.client.diff(c.id, url, { from: 2 })).toEqual({
    from: 2,
    to: 4,
    diff: '--- version 2\n+++ version 4\n@@ -1,3 +1,3 @@\n # Fees\n \n-The fee is 20 euros.\n+The fee is 40 euros.\n',
  });
  await expect(app.client.content(c.id, url, 'raw', { version: 1 })).rejects.toMatchObject({ status: 404 });

  const kept = await app.client.versions(c.id, url);
  await c.round({ '/p': { status: 404 } });
  expect(await c.numbers('/p')).toEqual([4, 3, 2]);
  expect(await (await app.client.content(c.id, url, 'raw', { version: 4 })).text()).toBe(priced(40));
  await c.round({ '/p': priced(40) });
  expect(await app.client.versions(c.id, url)).toEqual(kept);
  const { changes } = await app.client.listChanges(c.id, { order: 'newest', limit: 3 });
  expect(changes.map(({ type, round, version }) => [type, round, version])).toEqual([
    ['added', 7, 4],
    ['removed', 6, 4],
    ['modified', 5, 4],
  ]);

  await app.client.updateCrawl(c.id, { keepVersions: 1 });
  await c.settle();
  expect(await app.probe.sql('SELECT 1 FROM versions WHERE crawl = ?', c.id)).toEqual([]);
  expect((await packedText(c.id)).match(/\d+ euros/g)).toEqual(['40 euros']);
  await app.client.updateCrawl(c.id, { keepVersions: 5 });
  expect(await app.client.diff(c.id, url)).toMatchObject({ from: null, to: 4 });
});

test.concurrent('an old version moves with its pack', async () => {
  const bulky = (n) => priced(n, `<p>${Array.from({ length: 900 }, (_, at) => (at * at * n) % 9973).join(' ')}</p>`);
  const c = await crawlOf({ '/p': priced(10), '/bulk': bulky(1) }, { keepVersions: 2 });
  await c.round({ '/p': priced(20), '/bulk': bulky(2) });
  await c.round({ '/bulk': bulky(3) });
  expect(await packedText(c.id)).not.toContain('is 1 euros');
  expect(await (await app.client.content(c.id, c.site.url('/p'), 'raw', { version: 1 })).text()).toBe(priced(10));
});

test.concurrent('an erased page is nowhere, and comes back only as a seed', async () => {
  const secret = (n, nonce) => priced(n, `<p>Aubergine</p><script nonce="${nonce}"></script>`);
  const filler = (n) => priced(1, `<p>${Array.from({ length: 900 }, (_, at) => (at * at * n) % 9973).join(' ')}</p>`);
  const c = await crawlOf({ '/pay': secret(1, 'a'), '/other': filler(1) }, { search: true });
  await c.round({ '/pay': secret(1, 'b'), '/other': filler(2) });
  await c.round({ '/pay': secret(2, 'c'), '/other': filler(3) });
  const url = c.site.url('/pay');
  await app.client.erase(c.id, url);
  expect(await app.client.search(c.id, 'aubergine')).toEqual([]);
  await c.settle();
  expect(await packedText(c.id)).not.toContain('Aubergine');
  expect([await c.numbers('/pay'), await c.numbers('/other')]).toEqual([[], [3, 2, 1]]);
  await c.round({ '/other': redirect('/pay') });
  expect(await app.client.explain(c.id, url)).toMatchObject({ state: 'skipped', reason: 'erased', title: null });
  await expect(app.client.refetch(c.id, [url])).rejects.toMatchObject({ status: 409 });
  expect(c.site.hits('/pay')).toBe(3);
  await app.client.addSeeds(c.id, [url]);
  await c.settle();
  const own = (await c.feed({ indexable: true })).filter((line) => line.endsWith('/pay'));
  expect(own).toEqual(['added /pay', 'modified /pay', 'removed /pay', 'added /pay']);
});

test.concurrent('a page that is erased while it is being fetched is not stored', async () => {
  const c = await crawlOf({ '/pay': priced(1) });
  const answer = Promise.withResolvers();
  c.site.routes['/pay'] = () => answer.promise;
  await app.client.recrawl(c.id);
  await until(() => c.site.hits('/pay') === 2);
  await app.client.erase(c.id, c.site.url('/pay'));
  answer.resolve(priced(2));
  await c.settle();
  expect(await packedText(c.id)).not.toContain('euros');
  expect((await app.client.getCrawl(c.id)).reasons).toEqual({ erased: 1 });
});

test.concurrent('refetch asks for its pages alone, also in a round that ended at its limit', async () => {
  const c = await crawlOf({ '/a': priced(1), '/b': priced(2), '/c': priced(3) }, { maxPages: 3 });
  await expect(app.client.refetch(c.id, [c.site.url('/a'), c.site.url('/none')])).rejects.toMatchObject({
    status: 404,
  });
  c.site.routes['/a'] = priced(9);
  await app.client.refetch(c.id, [c.site.url('/a').replace('http://', '')]);
  expect(await app.completed(c.id)).toMatchObject({ round: 1, stopReason: 'page-limit' });
  expect([c.site.paths(), await c.numbers('/a')]).toEqual([
    ['/', '/a', '/b', '/a'],
    [2, 1],
  ]);
});

test.concurrent('a dropped seed keeps its pages, and is fetched only if another seed leads to it', async () => {
  const kept = app.site({ '/': page('home', '/linked'), '/linked': page('linked'), '/alone': page('alone') });
  const other = app.site({ '/': page('other', '/deep'), '/deep': page('deep', '/') });
  const dropped = [kept.url('/linked'), kept.url('/alone'), other.url()];
  const { id } = await app.crawl({ seeds: [kept.url(), ...dropped] });
  expect((await app.client.dropSeeds(id, dropped)).options.seeds).toEqual([kept.url()]);
  await app.completed(id);
  await app.client.recrawl(id);
  await app.completed(id);
  expect([kept.paths().slice(3).sort(), other.paths()]).toEqual([
    ['/', '/linked'],
    ['/', '/deep'],
  ]);
  expect(await (await app.client.content(id, other.url('/deep'), 'text')).text()).toContain('deep');
  await app.client.addSeeds(id, [other.url()]);
  expect((await app.completed(id)).reasons).toEqual({ 'out-of-scope': 1 });
});

test.concurrent('an edit of content shows only in the indexable feed, and fields need no fetch', async () => {
  const c = await crawlOf(
    { '/a': priced(1, '<p class="live">Walrus</p>'), '/b': priced(2, '<b>=1+1</b>') },
    { search: true },
  );
  const { nextCursor: cursor } = await app.client.listChanges(c.id);
  await app.client.updateCrawl(c.id, { content: { without: ['.live'] }, fields: { title: 'h1', sum: 'b' } });
  await c.settle();
  expect([await c.feed({ cursor }), await c.feed({ cursor, indexable: true })]).toEqual([[], ['modified /a']]);
  expect(await app.client.search(c.id, 'walrus')).toEqual([]);
  const csv = Buffer.concat(await Array.fromAsync(app.client.export(c.id, { format: 'csv' })))
    .toString()
    .split('\r\n');
  expect([csv[0], csv[3]].map((line) => line.split(',').slice(-2))).toEqual([
    ['fields.title', 'sum'],
    ['Fees', `"'=1+1"`],
  ]);
  expect(c.site.paths()).toHaveLength(3);
});

test.concurrent('a cursor that a restore has undone gets a 410, even once its number is used again', async () => {
  const c = await crawlOf({ '/p': priced(1) });
  const { nextCursor: cursor } = await app.client.listChanges(c.id);
  await app.probe.sql('UPDATE changes SET at = at + 1 WHERE crawl = ?', c.id);
  await expect(app.client.listChanges(c.id, { cursor })).rejects.toMatchObject({
    status: 410,
    message: expect.stringContaining('restore'),
  });
});

test.concurrent.each(['erased', 'moved', 'led to'])(
  'a dropped seed that was %s takes its login with it',
  async (how) => {
    const old = app.site({
      '/': redirect('/en'),
      '/en': page('en', '/more'),
      '/us': page('us'),
      '/more': page('more'),
      '/x': page('x'),
    });
    const kept = app.site({ '/': how === 'led to' ? redirect(old.url('/x')) : page('kept') });
    const { id } = await app.crawl({ seeds: [kept.url(), old.url()], headers: { 'x-login': 'secret' } });
    const round = async () => app.completed((await app.client.recrawl(id)).id);
    old.routes['/'] = redirect('/us');
    await round();
    if (how === 'erased') for (const path of ['/', '/en', '/us']) await app.client.erase(id, old.url(path));
    await app.client.dropSeeds(id, [old.url()]);
    await app.completed(id);
    const before = old.requests.length;
    await round();
    const later = old.requests.slice(before);
    expect([later.length > 0, later.some(({ headers }) => headers['x-login'])]).toEqual([how === 'led to', false]);
  },
);

test.concurrent("a seed's target that is then given as a seed outlives it", async () => {
  const moved = app.site({ '/': page('moved') });
  const old = app.site({ '/': redirect(moved.url(), 301) });
  const { id } = await app.crawl({ seeds: [old.url()] });
  await app.client.addSeeds(id, [moved.url()]);
  expect(await app.client.dropSeeds(id, [old.url()])).toMatchObject({ seedCount: 1 });
  await app.completed(id);
  await app.completed((await app.client.recrawl(id)).id);
  expect([old.paths().length, moved.paths().length]).toEqual([1, 2]);
});

test.concurrent('a cancelled crawl still carries out an edit of content', async () => {
  const c = await crawlOf(
    { '/a': priced(1, '<p class="live">Walrus</p>') },
    { search: true, recrawl: { cron: '0 0 1 1 *' } },
  );
  await app.client.pause(c.id);
  await app.client.updateCrawl(c.id, { content: { without: ['.live'] } });
  await app.client.cancel(c.id);
  await until(async () => (await app.client.search(c.id, 'walrus')).length === 0);
  expect(await c.feed({ indexable: true })).toContain('modified /a');
});

test('texts that share nothing still give a diff', () => {
  const lines = (mark) => Array.from({ length: 3000 }, (_, n) => `${mark}${n}`).join('\n');
  const diff = unifiedDiff('a', 'b', lines('x'), lines('y')).split('\n');
  expect([diff[2], diff[3], diff.at(-2)]).toEqual(['@@ -1,3000 +1,3000 @@', '-x0', '+y2999']);
});
