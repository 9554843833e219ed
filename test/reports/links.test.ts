import { afterAll, beforeAll, expect, test } from 'vitest';
import { keysLeadingTo } from '../../src/core/crawl/ways.ts';
import { type App, page, redirect, startApp } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const pathOf = (url) => new URL(url).pathname;

test('ways to a key come nearest first, and a loop ends', () => {
  const hops = ['cb', 'ba', 'da', 'ac', 'xy'].map(([from, to]) => ({ from, to }));
  expect(keysLeadingTo(['a'], hops)).toEqual(['a', 'b', 'd', 'c']);
});

test('pages are found through redirects that did not lead the crawl there', async () => {
  const site = app.site({});
  const other = app.site({ '/short': redirect(site.url('/old')) });
  site.routes = {
    '/': page('home', '/gone', '/a', '/b', '/c', '/d', '/e'),
    '/a': page('a', '/old'),
    '/b': page('b', other.url('/short')),
    '/c': page('c', '/later'),
    '/d': page('d', '/elsewhere'),
    '/e': page('e', '/stub'),
    '/old': redirect('/gone?utm_source=old'),
    '/later': page('later'),
    '/elsewhere': redirect('/a'),
    '/stub': '<meta http-equiv="refresh" content="0; url=/gone">',
  };
  const { id } = await app.crawl({ seeds: [site.url()], scope: 'any' });
  const linking = async () => {
    const { links, hasMore } = await app.client.links(id, site.url('/gone'));
    return [links.map(({ url, linkedAs }) => `${pathOf(url)} ${pathOf(linkedAs)}`).sort(), hasMore];
  };
  expect(await linking()).toEqual([['/ /gone', '/a /old', '/b /short', '/stub /gone'], false]);

  Object.assign(site.routes, { '/later': redirect('/gone'), '/old': redirect('/d') });
  await app.client.recrawl(id);
  await app.completed(id);
  expect(await linking()).toEqual([['/ /gone', '/c /later', '/stub /gone'], false]);
});

test('it says so when there are more ways than it follows', async () => {
  const ways = Array.from({ length: 100 }, (_, n) => `/old/${n}`);
  const site = app.site({
    '/': page('home', '/gone', ...ways),
    ...Object.fromEntries(ways.map((path) => [path, redirect('/gone')])),
  });
  const { id } = await app.crawl({ seeds: [site.url()], traps: 'off' });
  expect(await app.client.links(id, site.url('/gone'))).toMatchObject({ links: [{ url: site.url() }], hasMore: true });
});
