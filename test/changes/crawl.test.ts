import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, page, redirect, startApp } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const pathOf = (url) => url.replace(/^\w+:\/\/[^/]+/, '');
const article = (words, head = '') =>
  `<!doctype html><title>Rules</title>${head}<main><h1>Rules</h1><p>${'Leave is asked for a month ahead. '.repeat(5)}</p><p>${words}</p></main>`;
const canonical = (path) => `<link rel="canonical" href="${path}">`;

/** A crawl of these pages with search, and three more that stay well. `round` edits the site and answers the changes. */
async function crawlOf(pages, options = {}) {
  const all = { '/x': page('x'), '/y': page('y'), '/z': page('z'), ...pages };
  const site = app.site({ '/': page('home', ...Object.keys(all)), ...all });
  const { id } = await app.crawl({ seeds: [site.url()], search: true, retries: 0, ...options });
  return {
    id,
    site,
    row: (path) => app.client.explain(id, site.url(path)),
    find: async (word) => (await app.client.search(id, word)).map(({ url }) => pathOf(url)).sort(),
    async round(edits = {}) {
      const { nextCursor: cursor } = await app.client.listChanges(id, { cursor: 'now' });
      Object.assign(site.routes, edits);
      await app.client.recrawl(id);
      await app.completed(id);
      const { changes } = await app.client.listChanges(id, { cursor });
      return changes.map(({ type, url }) => `${type} ${pathOf(url)}`).sort();
    },
  };
}

test.concurrent('the feed and the index follow a link, a title and a term, and no noise', async () => {
  const noisy = (n) => article(`Edited ${n} minutes ago. <a href="/x?utm_source=${n}">More</a>`);
  const c = await crawlOf({
    '/link': article('<a href="/x">Fees</a>'),
    '/title': article('Same.'),
    '/term': article('Paid in 3 days.'),
    '/noise': noisy(2),
  });
  const edits = {
    '/link': article('<a href="/y">Fees</a>'),
    '/title': article('Same.').replace('<title>Rules', '<title>Walrus'),
    '/term': article('Paid in 30 days.'),
    '/noise': noisy(3),
  };
  expect(await c.round(edits)).toEqual(['modified /link', 'modified /term', 'modified /title']);
  expect([await c.find('walrus'), await c.find('30')]).toEqual([['/title'], ['/term']]);
  expect(await c.round({ '/noise': noisy(4) })).toEqual([]);
});

test.concurrent("an older reader's digest makes no page look changed", async () => {
  const noisy = (n) => article(`Edited ${n} minutes ago.`);
  const c = await crawlOf({ '/p': noisy(2) });
  await c.round({ '/p': noisy(3) });
  const [row] = (await app.probe.rows(c.id)).filter(({ key }) => key === c.site.url('/p'));
  row.page.stored.content.digest = 'of another reader';
  const plain = 'UPDATE urls SET page = ?, dictionary = NULL, details = NULL WHERE crawl = ? AND key = ?';
  await app.probe.sql(plain, JSON.stringify(row.page), c.id, row.key);
  expect(await c.round({ '/p': noisy(4) })).toEqual([]);
});

test.concurrent('a page is removed once by a soft 404, a stub or a redirect to a 404, and can come back', async () => {
  const missing = '<title>Page not found</title><main><p>This page does not exist.</p></main>';
  const paths = ['/soft', '/stub', '/tagged', '/to-404', '/to-soft'];
  const c = await crawlOf({
    ...Object.fromEntries(paths.map((path) => [path, article(`Ochre ${path}`)])),
    '/late': article('Ochre'),
  });
  const edits = {
    '/soft': missing,
    '/stub': '<meta http-equiv="refresh" content="0; url=/x"><p>Forwarding</p>',
    '/tagged': article('Ochre /tagged', '<meta http-equiv="refresh" content="0; url=/x">'),
    '/to-404': redirect('/hop'),
    '/hop': redirect('/nowhere', 307),
    '/to-soft': redirect('/error'),
    '/error': missing,
    '/late': article('Ochre', '<noscript><meta http-equiv="refresh" content="0; url=/x"></noscript>'),
  };
  expect(await c.round(edits)).toEqual(['added /error', ...paths.map((path) => `removed ${path}`)]);
  expect(await c.row('/soft')).toMatchObject({ state: 'failed', reason: 'soft-404', httpStatus: 200 });
  expect(await c.row('/stub')).toMatchObject({ state: 'redirected', redirectTo: c.site.url('/x') });
  expect([await c.find('ochre'), await c.find('exist')]).toEqual([['/late'], []]);
  expect(await c.round()).toEqual([]);
  expect(await c.round({ '/soft': article('Ochre again') })).toEqual(['added /soft']);
});

test.concurrent.each([
  ['a blank page', { body: '' }],
  ['an empty shell', '<title>Rules</title><div id="root"></div>'],
  ['a 403', { status: 403 }],
  ['a passing redirect', redirect('/x')],
])('%s changes nothing once, and twice takes the page out of the index', async (_name, bad) => {
  const c = await crawlOf({ '/p': article('Ochre') });
  expect([await c.round({ '/p': bad }), await c.find('ochre')]).toEqual([[], ['/p']]);
  await c.round({ '/p': article('Ochre') });
  expect([await c.round({ '/p': bad }), await c.find('ochre')]).toEqual([[], ['/p']]);
  expect([await c.round(), await c.find('ochre')]).toEqual([[], []]);
  expect(await (await app.client.content(c.id, c.site.url('/p'), 'text')).text()).toContain('Ochre');
  expect([await c.round({ '/p': article('Ochre') }), await c.find('ochre')]).toEqual([[], ['/p']]);
});

test.concurrent('a site that refuses everything takes nothing out of the index', async () => {
  const c = await crawlOf({ '/p': article('Ochre') });
  await c.round(Object.fromEntries(Object.keys(c.site.routes).map((path) => [path, { status: 403 }])));
  expect([await c.round(), await c.find('ochre')]).toEqual([[], ['/p']]);
});

test.concurrent('copies show once, under the address that they name, and the next takes over', async () => {
  const same = (words) => article(words, canonical('/c'));
  const c = await crawlOf({ '/a': same('Ochre'), '/b': same('Ochre'), '/c': same('Ochre') });
  const originals = () =>
    Promise.all(['/a', '/b', '/c'].map(async (path) => pathOf((await c.row(path)).duplicateOf ?? '')));
  expect([await c.find('ochre'), await originals()]).toEqual([['/c'], ['/c', '/c', '']]);
  await c.round({ '/a': same('Umber'), '/b': same('Umber'), '/c': same('Umber') });
  expect([await c.find('umber'), await originals()]).toEqual([['/c'], ['/c', '/c', '']]);
  await c.round({ '/c': { status: 404 } });
  expect([await c.find('umber'), await originals()]).toEqual([['/a'], ['', '/a', '']]);
  await c.round({ '/a': article('Umber', '<meta name="robots" content="noindex">') });
  expect(await c.find('umber')).toEqual(['/b']);
  await c.round({ '/a': same('Umber'), '/b': same('Sienna') });
  expect([await c.find('umber'), await c.find('sienna'), await originals()]).toEqual([['/a'], ['/b'], ['', '', '']]);
});

test.concurrent('pages that only the fast pass takes for copies are both indexed', async () => {
  const c = await crawlOf({
    '/a': article('Ochre <a href="/x">form</a>'),
    '/b': article('Ochre <a href="/y">form</a>'),
  });
  expect(await c.find('ochre')).toEqual(['/a', '/b']);
});
