import { afterAll, beforeAll, expect, test } from 'vitest';
import { REASONS } from '../../src/core/crawl/states.ts';
import { type App, page, redirect, startApp } from '../support/runtime.ts';
import type { Site } from '../support/site.ts';

const ROBOTS = 'User-agent: *\nDisallow: /private/';
const LINKS = [
  '/docs',
  '/guide/',
  '/Inc.',
  '/Mole_(animal)',
  '/both',
  '/both/',
  '/gone',
  '/locked',
  '/private',
  '/big',
  '/a.pdf',
];

let app: App;
let site: Site;
let id: string;
beforeAll(async () => {
  app = await startApp();
  site = app.site(
    {
      '/robots.txt': ROBOTS,
      '/sitemap.xml': { status: 404 },
      '/': page('home', ...LINKS),
      '/gone': { status: 404 },
      '/locked': { status: 401 },
      '/big': 'x'.repeat(5000),
      '*': ({ path }) => page(path),
    },
    { hostname: 'paste.test' },
  );
  ({ id } = await app.crawl({ seeds: [site.url()], exclude: ['*.pdf'], maxBytes: 4000 }));
});
afterAll(() => app.stop());

test.each([
  ['paste.test/docs', '/docs'],
  ['//paste.test/docs', '/docs'],
  ['paste.test', '/'],
  ['/docs', '/docs'],
  ['docs', '/docs'],
  [' \u200b"http://paste.test/docs#top",\n', '/docs'],
  ['“paste.test/docs”。', '/docs'],
  ['<http://paste.test/docs>.', '/docs'],
  ['(`/docs`)', '/docs'],
  ['[the docs](http://paste.test/docs "Docs"),', '/docs'],
  ['- [http://other.test/](</docs>)', '/docs'],
  ['[mole](/Mole_(animal)).', '/Mole_(animal)'],
  ['(http://paste.test/Inc.)', '/Inc.'],
  ['http://www.paste.test/docs/', '/docs'],
  ['/guide', '/guide/'],
  ['/both', '/both'],
  ['/both/', '/both/'],
])('%j is taken for %s', async (given, path) => {
  expect(await app.client.explain(id, given)).toMatchObject({ url: site.url(path), state: 'fetched', advice: null });
  expect(await (await app.client.content(id, given)).text()).toContain(path === '/' ? 'home' : path);
});

test.each([
  ['/gone', '/gone', 'http-error', /no such page/],
  ['/gone/', '/gone/', 'not-discovered', /seed.*exclude.*nofollow.*JavaScript/],
  ['<paste.test/new_(page)>.', '/new_(page)', 'not-discovered', /seed/],
  ['/locked', '/locked', 'http-error', /headers/],
  ['/a.pdf', '/a.pdf', 'excluded', /exclude/],
  ['/big', '/big', null, /maxBytes from 4000/],
  ['/private/', '/private/', 'robots', /userAgent/],
])('%s is %s, with the reason %s and advice', async (given, path, reason, advice) => {
  const expected = { url: site.url(path), reason, advice: expect.stringMatching(advice) };
  expect(await app.client.explain(id, given)).toMatchObject(expected);
});

test.each([
  ['mailto:me@paste.test', 'invalid-url'],
  ['""', 'invalid-url'],
  ['[::1]:8080/docs', 'out-of-scope'],
  ['elsewhere.test/docs', 'out-of-scope'],
  [`/${'[('.repeat(2500)}`, 'url-too-long'],
])('text that names no page of the site gets a reason and advice (%#)', async (given, reason) => {
  expect(await app.client.explain(id, given)).toMatchObject({ reason, advice: expect.any(String) });
});

test('a path is found on the host that the seed redirects to', async () => {
  const moved = app.site({ '/': page('home', '/docs'), '/docs': page('docs') });
  const crawl = await app.crawl({ seeds: [app.site({ '/': redirect(moved.url()) }).url()] });
  for (const path of ['/', '/docs']) expect((await app.client.explain(crawl.id, path)).url).toBe(moved.url(path));
});

test('an unknown URL is told of the limits in force, and robots.txt is read with no request', async () => {
  const own = app.site({ '/robots.txt': ROBOTS, '/': page('home', '/a', '/private/linked') });
  const unvisited = app.site({ '/robots.txt': ROBOTS });
  const options = {
    scope: 'any',
    maxPages: 1,
    maxDepth: 3,
    sitemaps: false,
    headers: { 'X-Login': 'sesame' },
  } as const;
  const crawl = await app.crawl({ seeds: [own.url()], ...options });
  const requests = own.requests.length;
  const explain = (url) => app.client.explain(crawl.id, url);
  expect((await explain('/b')).advice).toMatch(/maxPages \(1\).*maxDepth is 3.*sitemaps is false/);
  expect((await explain('/a')).advice).toMatch(/^Raise maxPages from 1/);
  expect(await explain('/private/unseen')).toMatchObject({
    state: 'skipped',
    reason: 'robots',
    detail: expect.stringContaining('Disallow'),
  });
  expect(await explain('/private/linked')).toMatchObject({
    reason: 'page-limit',
    advice: expect.stringContaining('Disallow'),
  });
  expect((await explain(unvisited.url('/private/unseen'))).state).toBe('unknown');
  expect([own.requests.length, unvisited.requests.length]).toEqual([requests, 0]);
});

test('OpenAPI has the advice, and every reason', async () => {
  const { components } = await (await app.request('GET', '/openapi.json')).json();
  expect(JSON.stringify(components.schemas.Explanation)).toContain('"advice"');
  expect(components.schemas.Page.properties.reason.enum).toEqual(expect.arrayContaining([...REASONS]));
});
