import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/runtime.ts';
import { html, type Pages, range, words } from './sites.ts';
import { ENDLESS_NOINDEX, HONEST, NAMES, WIKIS } from './wikis.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

async function crawlOf(pages: Pages, options = {}) {
  const site = app.site(({ url, path }) => (path === '/robots.txt' ? '' : pages(new URL(url))));
  const crawl = await app.crawl({ seeds: [site.url()], sitemaps: false, maxPages: 1000, ...options });
  const indexable = async () =>
    (await app.pages(crawl.id, 'fetched')).filter((page) => page.indexable).map(({ url }) => url);
  return { site, crawl, indexable };
}

test.concurrent.each(Object.entries(WIKIS))(
  'an unknown wiki with %s gives its pages and no more',
  async (_name, [pages, spell]) => {
    const { site, indexable } = await crawlOf(pages);
    expect((await indexable()).sort()).toEqual(
      ['/', ...NAMES.map((name) => spell(name))].map((path) => site.url(path)).sort(),
    );
    expect(site.paths().length).toBeLessThan(100);
  },
);

test.concurrent.each(Object.entries(HONEST))('nothing is lost of %s', async (_name, [count, pages]) => {
  expect(await (await crawlOf(pages)).indexable()).toHaveLength(count);
});

test('what the sitemap lists is no view, nor is a file in a folder named for its format', async () => {
  const specs = range(8, (n) => `/spec?rev=${n}`);
  const files = range(8, (n) => `/docs/guide/source/part${n}.txt`);
  const site = app.site(({ url }) => {
    const { pathname, search, origin } = new URL(url);
    if (pathname === '/robots.txt') return `Sitemap: ${origin}/sitemap.xml`;
    if (pathname === '/sitemap.xml')
      return `<urlset>${specs.map((path) => `<url><loc>${origin}${path}</loc></url>`).join('')}</urlset>`;
    if (files.includes(pathname)) return { headers: { 'content-type': 'text/plain' }, body: words(url, 30) };
    return html(url, `<p>${words(url, 30)}</p>`, search ? [] : ['/docs/guide', ...(pathname === '/spec' ? [] : files)]);
  });
  const { id } = await app.crawl({ seeds: [site.url('/spec')], scope: 'host' });
  expect((await app.pages(id)).filter((page) => page.indexable)).toHaveLength(18);
});

test.concurrent.each(['/files/pdf/*.pdf', '/pdf/*', '/files/source/*.txt', '/files/*/print.txt'])(
  'a file at %s is no view of the page whose name it has',
  async (place) => {
    const names = NAMES.slice(0, 8);
    const { indexable } = await crawlOf(({ pathname }) => {
      const [, name] = /^\/products\/(.+)/.exec(pathname) ?? [];
      if (!name && pathname !== '/') return { headers: { 'content-type': 'text/plain' }, body: words(pathname, 30) };
      const links = name ? [place.replace('*', name)] : names.map((each) => `/products/${each}`);
      return html(pathname, `<p>${words(pathname, 30)}</p>`, links);
    });
    expect(await indexable()).toHaveLength(1 + 2 * names.length);
  },
);

test('comparisons of any two branches are sampled', async () => {
  const ranges = range(20, (n) => `/repo/compare/main...fix${n}`);
  const { site } = await crawlOf(({ pathname }) =>
    html(pathname, `<p>${words(pathname, 40)}</p>`, pathname === '/' ? ['/repo'] : ranges),
  );
  expect(site.paths()).toHaveLength(5);
});

test('an endless family that is all noindex ends, unless noindex is ignored', async () => {
  const { site, crawl } = await crawlOf(ENDLESS_NOINDEX, { maxPages: 100 });
  expect([crawl.stopReason, site.paths().length < 30]).toEqual(['exhausted', true]);
  await app.client.updateCrawl(crawl.id, { metaRobots: 'ignore' });
  expect((await app.completed(crawl.id)).stopReason).toBe('page-limit');
});

test('a closed family is shown with its evidence, stays closed for a new page, and can be reopened alone', async () => {
  const [pages, spell] = WIKIS['views after the path'];
  let hasNewPage = false;
  const { site, crawl, indexable } = await crawlOf((url) => {
    if (url.pathname === spell('Fresh')) return html('Fresh', `<p>${words('fresh')}</p>`, [spell('Fresh', 'edit')]);
    return pages(url) + (hasNewPage && url.pathname === '/' ? `<a href="${spell('Fresh')}">Fresh</a>` : '');
  });
  const closed = await app.client.explain(crawl.id, site.url(spell(NAMES[39], 'history')));
  expect(closed).toMatchObject({
    reason: 'trap',
    detail: expect.stringMatching(/like \/wiki\/\*\/history were other views/),
  });
  const shapeOf = async () => (await app.client.shapes(crawl.id)).find(({ shape }) => shape === closed.shape);
  expect(await shapeOf()).toMatchObject({
    verdict: 'trap',
    reopened: false,
    evidence: expect.stringContaining('other views'),
  });

  hasNewPage = true;
  await app.client.recrawl(crawl.id);
  await app.completed(crawl.id);
  expect([site.hits(spell('Fresh')), site.hits(spell('Fresh', 'edit'))]).toEqual([1, 0]);

  await app.client.reopenShape(crawl.id, await shapeOf());
  await app.completed(crawl.id);
  expect(await indexable()).toContain(closed.url);
  expect(await shapeOf()).toMatchObject({ verdict: 'open', reopened: true });
  expect((await app.client.shapes(crawl.id)).some(({ verdict }) => verdict === 'trap')).toBe(true);
  await expect(app.client.reopenShape(crawl.id, { host: site.hostname, shape: 'constructor' })).rejects.toThrow(
    /no such shape/,
  );
});
