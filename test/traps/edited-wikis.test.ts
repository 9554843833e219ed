// Wikis whose views have no noindex, no canonical and text of their own: only URLs and links tell them from pages.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/runtime.ts';
import { html, range, words } from './sites.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const PLAIN = ['History', 'Print', 'Changes', 'Export', 'Log', 'Source', '2024', '7', 'On%20call', 'Editors'];
const NAMES = range(40, (n) => (n % 4 === 1 ? PLAIN[n >> 2] : words(n, 1)));
const NUMBERS = range(40, (n) => String(n + 1));

/** Each has its names, its list of recent changes, and the URLs of a page, a view, a version and a diff. */
const WIKIS = {
  'views after the path': [NAMES, '/recent', '/wiki/N', '/wiki/N/V', '/wiki/N/history/A', '/wiki/N/compare/A/B'],
  'views before the path': [NAMES, '/wiki/RecentChanges', '/wiki/N', '/V/N', '/wiki/N?v=A', '/diff/N/A/B'],
  'a switch': [NAMES, '/recent-changes', '/p/N', '/p/N?mode=V', '/p/N?version=A', '/p/N?from=A&to=B'],
  'special pages': [NAMES, '/w/Special:RecentChanges', '/w/N', '/w/Special:V/N', '/w/N@A', '/w/Special:Diff/A/B'],
  'numbered folders': [NUMBERS, '/recent', '/view/N', '/V/N', '/view/N/A', '/diff/N?a=A&b=B'],
  'one script': [NUMBERS, '/?do=recent', '/?do=show&id=N', '/?do=V&id=N', '/?do=show&id=N&r=A', '/?do=diff&id=N&r=A-B'],
};

function wiki([names, recent, page, view, version, diff], edited: string[]) {
  const spell = (form: string, values) => form.replace(/\b[NVAB]\b/g, (letter) => values[letter]);
  const urlOf = (N: string) => spell(page, { N });
  const prose = (seed: string) => `<p>${words(seed, 60)}</p>`;
  const rows = (some: string[], note = (_: string) => '') =>
    `<ul>${some.map((name) => `<li><a href="${urlOf(name)}">Page ${name}</a> ${note(name)}</li>`).join('')}</ul>`;
  const pages = new Map([['/', html('Home', prose('home'), [urlOf(names[0]), recent, '/pages'])]]);
  const summary = (name: string) => `was changed: ${words(name + edited.length, 6)}`;
  pages.set(recent, html('Recent', rows([...edited, ...names.slice(0, 10)], summary)));
  const lists = ['', '?sort=name', '?sort=date'].flatMap((order) =>
    range(4, (n) => `/pages${order}${n ? `${order ? '&' : '?'}page=${n + 1}` : ''}`),
  );
  for (const [at, url] of lists.entries()) {
    const ordered = at < 8 ? names : [...new Set([...edited, ...names])];
    pages.set(url, html('Pages', rows(ordered.slice((at % 4) * 10, (at % 4) * 10 + 10)), lists));
  }
  for (const [n, N] of names.entries()) {
    const views = ['edit', 'history', 'print', 'source'].map((V) => spell(view, { N, V }));
    const count = edited.includes(N) ? 7 : 6;
    const versions = range(count, (A) => [
      spell(version, { N, A: A + 1 }),
      ...range(A, (B) => spell(diff, { N, A: A + 1, B: B + 1 })),
    ]).flat();
    pages.set(urlOf(N), html(N, prose(N + count), ['/', ...views, urlOf(names[(n + 1) % 30])]));
    for (const url of [...views, ...versions])
      pages.set(url, html(N, prose(url + count), [urlOf(N), ...views, ...(url === views[1] ? versions : [])]));
  }
  return { pages, urlOf };
}

test.concurrent.each(Object.entries(WIKIS))('a wiki with %s gives two changes for two edits', async (_name, form) => {
  const [names] = form;
  let { pages, urlOf } = wiki(form, []);
  const site = app.site(({ url }) => pages.get(url.slice(new URL(url).origin.length)));
  const { id } = await app.crawl({ seeds: [site.url()], sitemaps: false, maxPages: 300 });
  const urlsOf = (some: string[]) => some.map((name) => site.url(urlOf(name))).sort();
  const indexable = (await app.pages(id, 'fetched')).filter((page) => page.indexable).map(({ url }) => url);
  expect(indexable.sort()).toEqual([site.url(), ...urlsOf(names)].sort());
  expect(site.paths().length).toBeLessThan(110);

  const { nextCursor } = await app.client.listChanges(id, { indexable: true });
  const edited = [names[0], names[35]];
  ({ pages } = wiki(form, edited));
  await app.client.recrawl(id);
  await app.completed(id);
  const { changes } = await app.client.listChanges(id, { indexable: true, cursor: nextCursor });
  expect(changes.map(({ url }) => url).sort()).toEqual(urlsOf(edited));
});
