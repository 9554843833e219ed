import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, gaps, page, redirect, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const range = (count, name) => Array.from({ length: count }, (_, n) => name(n));
const urlset = (...urls) => ({
  body: `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`,
});
const anyPage = ({ path }) => (/\.(xml|txt)$/.test(path) ? undefined : page(path));

async function round(id, site) {
  const before = site.paths().length;
  await app.client.recrawl(id);
  await app.completed(id);
  return site.paths().slice(before);
}

test.concurrent('link elements and the sitemaps of a page, a folder and a seed are followed', async () => {
  const head = `<link rel=next href=/next><link rel=prev href=/prev><link rel=canonical href=/own><link rel=stylesheet href=/no>
    <link rel=alternate hreflang=de href=/de><link rel=sitemap href=/named.xml>`;
  const site = app.site({
    '/docs/': head + page('docs'),
    '/named.xml': urlset('/named'),
    '/docs/sitemap.xml': urlset('/folder'),
    '/feed': { body: '<?xml version="1.0"?><rss><channel><item><link>/post</link></item></channel></rss>' },
    '*': anyPage,
  });
  const { id } = await app.crawl({ seeds: [site.url('/docs/'), site.url('/feed')] });
  const fetched = (await app.pages(id, 'fetched')).map(({ url }) => new URL(url).pathname);
  expect(fetched).toEqual(['/de', '/docs/', '/feed', '/folder', '/named', '/next', '/own', '/post', '/prev']);
});

test.concurrent('repeated slashes are requested only where the server needs them', async () => {
  const site = app.site({
    '/': page('home', '/a//plain', '/b//needed', '/c//sent'),
    '/a/plain': page('plain'),
    '/b//needed': page('needed', 'next'),
    '/b//next': page('next'),
    '/c/sent': redirect('/c//sent', 301),
    '/c//sent': page('sent'),
  });
  const { id, counts } = await app.crawl({ seeds: [site.url()] });
  expect([counts.fetched, counts.failed, counts.redirected, site.hits('/a//plain')]).toEqual([5, 0, 0, 0]);
  await round(id, site);
  expect((await app.client.listChanges(id)).changes).toHaveLength(5);
});

test.concurrent("only a seed's and a gate's cookies last, and no link's choice", async () => {
  const set = (...cookies) => ({ 'set-cookie': cookies.map((cookie) => `${cookie}; Path=/`) });
  const site = app.site({
    '/': { headers: set('session=1', 'ui=en'), body: page('home', '/gated') },
    '/gated': ({ headers }) => (headers.cookie.includes('pass') ? page('gated', '/other') : redirect('/gate')),
    '/gate': { status: 302, headers: { location: '/gated', ...set('pass=yes') } },
    '/other': { headers: set('session=2', 'seen=other1'), body: page('other', '/switch?to=fi') },
    '/switch': { status: 302, headers: { location: '/landing', ...set('ui=fi', 'locale=fi_FI', 'flash=1') } },
    '/landing': page('landing', '/last'),
    '/last': page('last'),
  });
  await app.crawl({ seeds: [site.url()] });
  const sent = (path) =>
    site.requests
      .find((each) => each.path === path)
      .headers.cookie.split('; ')
      .sort();
  expect(sent('/landing')).toEqual(['flash=1', 'pass=yes', 'session=2', 'ui=en']);
  expect(sent('/last')).toEqual(['pass=yes', 'session=2', 'ui=en']);
});

test.concurrent('a 429 with no Retry-After holds the host', async () => {
  const site = app.site({
    '/': page('home', '/a', '/b'),
    '/a': () => (site.hits('/a') === 1 ? { status: 429 } : page('a')),
    '/b': page('b'),
  });
  await app.crawl({ seeds: [site.url()], retryDelayMs: 400, sitemaps: false });
  expect(gaps(site)[site.requests.findIndex(({ path }) => path === '/a')]).toBeGreaterThanOrEqual(395);
});

test.concurrent("a deleted crawl's delay binds no other", async () => {
  const site = app.site({ '/': page('home') });
  const slow = await app.begin({ seeds: [site.url()], delayMs: 500_000 });
  await until(() => site.requests.length);
  await app.client.deleteCrawl(slow.id);
  expect((await app.crawl({ seeds: [site.url()] })).counts.fetched).toBe(1);
});

test.concurrent('photos wait behind pages, and have what is left', async () => {
  const site = app.site(({ path }) => {
    const n = Number(/^\/(\d)$/.exec(path)?.[1] ?? -1);
    if (path.endsWith('.JPG')) return { headers: { 'content-type': 'image/jpeg' }, body: path };
    return n < 0 ? undefined : page(path, ...range(4, (view) => `/${n}-${view}.JPG`), `/${Math.min(n + 1, 7)}`);
  });
  await app.crawl({ seeds: [site.url('/0')], maxPages: 10 });
  expect(site.paths().map((path) => path.endsWith('.JPG'))).toEqual([...range(8, () => false), true, true]);
});

test.concurrent('a full crawl gives new URLs a tenth, and the pages that gave way go first in the next round', async () => {
  const old = range(19, (n) => `/old/${n}`);
  const site = app.site({ '/': page('home', ...old), '*': anyPage });
  const { id } = await app.crawl({ seeds: [site.url()], maxPages: 20 });
  expect(await round(id, site)).toHaveLength(20);
  site.routes['/'] = page('home', ...old, ...range(5, (n) => `/new/${n}`));
  const [third, fourth] = [await round(id, site), await round(id, site)];
  for (const paths of [third, fourth]) {
    expect(paths).toHaveLength(20);
    expect(paths).toContain('/');
  }
  expect(third.filter((path) => path.startsWith('/new'))).toHaveLength(2);
  expect(fourth.filter((path) => path.startsWith('/new') && !third.includes(path))).toHaveLength(2);
  expect(fourth).toEqual(expect.arrayContaining(old.filter((path) => !third.includes(path))));
});

test.concurrent('new URLs displace no seed, and dead ones displace no new one', async () => {
  const seeds = range(10, (n) => `/seed/${n}`);
  const listed = app.site(({ path }) =>
    path.endsWith('.txt') ? undefined : page(path, `/more/${listed.requests.length}`),
  );
  const list = await app.crawl({ seeds: seeds.map((path) => listed.url(path)), maxPages: 10, sitemaps: false });
  expect((await round(list.id, listed)).sort()).toEqual(seeds);

  const site = app.site({ '/': page('home', ...range(9, (n) => `/dead/${n}`)) });
  const { id } = await app.crawl({ seeds: [site.url()], maxPages: 10 });
  site.routes = {
    '/': page('home', ...range(6, (n) => `/new/${n}`)),
    '*': ({ path }) => (path.startsWith('/new') ? page(path) : undefined),
  };
  expect((await round(id, site)).map((path) => path.slice(1, 4)).join()).toBe(',new,new,new,new,new,new,dea,dea,dea');
});

test.concurrent('a broken link names the pages that link to it now, also after their packs are rewritten', async () => {
  const bulky = (n) =>
    range(8, (each) => [`/bulk/${each}`, page(range(300, (word) => (word * each * n) % 997).join(' '))]);
  const routes = {
    '/a': page('a', '/gone?utm_source=a'),
    '/b': page('b', '/gone'),
    '/c': page('c'),
    ...Object.fromEntries(bulky(1)),
  };
  const site = app.site({ '/': page('home', ...Object.keys(routes)), ...routes });
  const { id } = await app.crawl({ seeds: [site.url()] });
  const linking = async () =>
    (await app.client.links(id, site.url('/gone'))).links.map(({ url }) => new URL(url).pathname).sort();
  expect(await linking()).toEqual(['/a', '/b']);
  Object.assign(site.routes, { '/a': page('a'), '/c': page('c', '/gone') }, Object.fromEntries(bulky(7)));
  await round(id, site);
  await until(async () => (await app.probe.sql('SELECT 1 FROM crawls WHERE id = ? AND wake_at IS NULL', id)).length);
  expect(await linking()).toEqual(['/b', '/c']);
  // As version 1 left them.
  await app.probe.sql('UPDATE packs SET links = NULL WHERE crawl = ?', id);
  expect(await linking()).toEqual(['/b', '/c']);
});

test('links displace no seed of a list that is longer than its host takes at once', async () => {
  const site = app.site(({ path }) => (path.endsWith('.txt') ? undefined : page(path, `/tag${path}`)));
  const seeds = range(700, (n) => `/p/${n}`);
  await app.crawl({
    seeds: seeds.map((path) => site.url(path)),
    maxPages: 700,
    concurrency: 4,
    sitemaps: false,
    traps: 'off',
  });
  expect(site.paths().sort()).toEqual(seeds.sort());
});
