import { beforeAll, expect, test } from 'vitest';
import type { Site } from '../support/site.ts';
import { link, PHONE, setUpDashboard, shows } from './browser.ts';

const dashboard = setUpDashboard();
const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>';
const LONG = 'W'.repeat(400);
const ODD_PATH = `/${LONG}?q="><svg/onload=alert(3)>&to=%E2%80%AEgnp.exe&name=%E4%B8%AD%E6%96%87&bad=%FF`;
const MARKDOWN = `# ${MARKUP}

<iframe src="http://tracker.test/"></iframe>

[script](javascript:alert(4)) [data](data:text/html,x) [relative](/v1/crawls) [view](#token=x) <vbscript:x>
[web](https://fine.test/a "title") ![pixel](http://tracker.test/pixel.png)

| ${LONG} | b |
|:-:|--:|
| 1 | 2 |

    ${LONG}

${'*'.repeat(8000)}deep${'*'.repeat(8000)}
`;
const CELLS = `${'|a'.repeat(250)}\n${'|-'.repeat(250)}\n${'b\n'.repeat(250)}\n`.repeat(120);
let site: Site;
let id: string;
const pageView = (path: string) => `crawls/${id}/page?${new URLSearchParams({ url: site.url(path) })}`;
/** The Worker tidies a Markdown file as it reads it. The dashboard must not rely on that. */
async function articleOf(markdown: string) {
  const tab = await dashboard.open('');
  await tab.route(/\/content\?/, (route) => route.fulfill({ contentType: 'text/markdown', body: markdown }));
  await tab.goto(`${dashboard.app.url}/#/${pageView('/notes.md')}`);
  return tab.getByRole('article');
}
const asMarkdown = (body: string) => ({ headers: { 'content-type': 'text/markdown' }, body });

beforeAll(async () => {
  const escaped = MARKUP.replaceAll('<', '&lt;');
  const html = `<title>${escaped}${LONG}</title><meta name="description" content="${escaped}">
    <link rel="canonical" href="javascript:alert(5)"><main><p>needle ${escaped} ${LONG}</p></main>
    <a href="/notes.md">a</a><a href="/huge.md">b</a><a href="/cells.md">d</a><a href="/no${LONG}">c</a>`;
  site = dashboard.app.site(
    {
      '/robots.txt': `User-agent: *\nDisallow: /no${LONG}`,
      '/notes.md': asMarkdown(MARKDOWN),
      '/huge.md': asMarkdown('A paragraph of *words*.\n\n'.repeat(40_000)),
      '/cells.md': asMarkdown(CELLS),
      '*': html,
    },
    { hostname: `${'w'.repeat(60)}.${'w'.repeat(60)}.test` },
  );
  ({ id } = await dashboard.app.crawl({ seeds: [site.url(ODD_PATH)], search: true, sitemaps: false }));
});

test('markup in titles, snippets and content stays text', async () => {
  const tab = await dashboard.open('');
  for (const view of [`crawls/${id}/pages`, `crawls/${id}/search?q=needle`, pageView(ODD_PATH)]) {
    await tab.goto(`${dashboard.app.url}/#/${view}`);
    await tab.reload();
    await shows(tab.locator('main'), MARKUP);
    expect(await tab.locator('main :is(img, script, iframe, [onload], [href^="javascript"])').count()).toBe(0);
  }
});

test('a URL shows its letters, but nothing that would reorder it', async () => {
  const tab = await dashboard.open(`crawls/${id}/pages`);
  await shows(tab.locator('tbody'), 'to=%E2%80%AEgnp.exe&name=中文&bad=%FF');
});

test('Markdown makes no HTML, loads no images, and links only to the web', async () => {
  const article = await articleOf(MARKDOWN);
  await shows(article, `${MARKUP} <iframe`);
  await shows(article, /script data relative view .* Image: pixel.*deep/);
  expect(await article.locator('img, script, iframe, [style]').count()).toBe(0);
  expect(await article.getByRole('link').allInnerTexts()).toEqual(['web']);
  expect(await link(article, 'web').getAttribute('rel')).toContain('noreferrer');
});

test('a very long page is cut, and says so', async () => {
  const tab = await dashboard.open(pageView('/huge.md'));
  await tab.getByText('only its start is shown').waitFor();
  expect(await tab.locator('article p').count()).toBeLessThan(10_000);
});

test('tables that would take millions of cells stay text', async () => {
  const article = await articleOf(CELLS);
  await shows(article, '|a|a|a');
  expect(await article.locator('td').count()).toBe(0);
});

test('an address that someone sends cannot make a link to a script', async () => {
  const tab = await dashboard.open(`crawls/${id}/page?url=javascript:alert(6)`);
  await shows(tab.locator('main'), 'Invalid URL');
  expect(await tab.locator('[href^="javascript"]').count()).toBe(0);
});

test.each([PHONE.viewport.width, 840])('no view scrolls sideways or hides a part at %i px', async (width) => {
  const tab = await dashboard.open('', { viewport: { ...PHONE.viewport, width } });
  const why = `why?url=${site.url(`/no${LONG}`)}`;
  const ofCrawl = [
    '',
    'pages',
    'search?q=needle',
    why,
    'changes',
    'broken',
    'hosts',
    'shapes',
    'health',
    'export',
    'settings',
  ];
  const views = [
    '',
    'new',
    'tokens',
    'search?q=needle',
    pageView(ODD_PATH),
    pageView('/notes.md'),
    ...ofCrawl.map((at) => `crawls/${id}/${at}`),
  ];
  for (const view of views) {
    await tab.goto(`${dashboard.app.url}/#/${view}`);
    await tab.reload();
    await tab.locator('main:has(.card):not(:has(.loading))').waitFor();
    const tooWide = await tab.evaluate(() =>
      [...document.querySelectorAll('html, .card')]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => box.ariaLabel ?? box.tagName),
    );
    expect(tooWide, view).toEqual([]);
  }
});
