import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { page, redirect } from '../support/runtime.ts';
import type { Site } from '../support/site.ts';
import { button, doubleClick, download, link, region, setUpDashboard, shows } from './browser.ts';

const dashboard = setUpDashboard();
const ITEMS = Array.from({ length: 60 }, (_, place) => `/items/${place + 10}`);
const GUIDE = `<title>Guide</title><main><h1>Restoring</h1><p>Keep a <b>backup</b> of each <a href="/">volcano</a>.</p>
  <ol start="3"><li>Stop</li><li>Copy</li></ol><pre>cp a b</pre><table><tr><th>Plan<th>Size<tr><td>Free<td>1 GB</table></main>`;
let site: Site;
let id: string;

beforeAll(async () => {
  site = dashboard.app.site({
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/': page('Home', '/old', '/private', '/gone', '/photo', ...ITEMS),
    '/old': redirect('/guide'),
    '/guide': GUIDE,
    '/gone': { status: 404 },
    '/photo': { headers: { 'content-type': 'image/png' }, body: 'pixels' },
    '*': ({ path }) => page(`Item ${path}`),
  });
  ({ id } = await dashboard.app.crawl({ seeds: [site.url()], traps: 'off', sitemaps: false }));
});

test('pages are paged and filtered, and the address holds the view', async () => {
  const tab = await dashboard.open(`crawls/${id}/pages`);
  const rows = () => tab.locator('tbody tr').count();
  await expect.poll(rows).toBe(50);
  await link(tab, 'Next').click();
  await expect.poll(rows).toBe(16);
  await link(tab, 'Previous').click();
  await expect.poll(rows).toBe(50);

  await tab.getByLabel('State').selectOption('failed');
  await expect.poll(rows).toBe(1);
  await tab.reload();
  await shows(tab.locator('tbody'), `${site.url('/gone')} Failed HTTP error 404`);
  await tab.goBack();
  await expect.poll(rows).toBe(50);

  await tab.getByRole('textbox').fill(site.url('/items/2'));
  await button(tab, 'Show').click();
  await expect.poll(rows).toBe(10);
  await tab.getByLabel('Reason').selectOption('robots');
  await shows(tab.locator('main'), 'No pages match');
});

test('a page reads as Markdown, formatted or as written', async () => {
  const tab = await dashboard.open(`crawls/${id}/pages`);
  await link(tab, 'Guide').click();
  const article = tab.getByRole('article');
  await shows(article.getByRole('heading'), 'Restoring');
  await shows(article.locator('strong, ol[start="3"] li, pre, td'), 'backup Stop Copy cp a b Free 1 GB');
  expect(await link(article, 'volcano').getAttribute('href')).toBe(site.url());
  await shows(region(tab, 'How the crawl got here'), /Seed .* Links to \S+\/old Redirects to \S+\/guide/);
  await link(tab, 'Markdown').click();
  await shows(tab.locator('pre'), '# Restoring Keep a **backup**');
  expect((await download(tab, button(tab, 'Download'))).bytes.toString()).toContain('# Restoring');

  await link(tab, 'Pages').click();
  await link(tab, 'Next').click();
  await link(tab, site.url('/photo')).click();
  await shows(tab.locator('main'), 'This page has no text');
});

test('search is turned on later, and finds pages', async () => {
  const tab = await dashboard.open(`crawls/${id}/search`);
  await button(tab, 'Turn on search').click();
  const search = async (words: string) => {
    await tab.getByLabel('Words to find').fill(words);
    await button(tab, 'Search').click();
  };
  await search('volcanoes (');
  await shows(tab.locator('mark'), 'volcano');
  await link(tab, 'Guide').waitFor();
  await search('item');
  await link(tab, 'Next').click();
  await link(tab, 'Previous').waitFor();
  await search('zebra');
  await shows(tab.locator('main'), 'Nothing was found');
});

test('any URL is explained', async () => {
  const tab = await dashboard.open(`crawls/${id}/why`);
  for (const [url, answer] of [
    [site.url('/private'), /Forbidden by robots.txt.*Disallow: \/private/],
    ['</unlinked>', /Not discovered.*What to do: Add it as a seed/],
    ['https://elsewhere.test/', 'Out of scope'],
    [site.url('/guide'), /It was fetched.*Read the page/],
  ] as const) {
    await tab.getByLabel('URL to ask about').fill(url);
    await button(tab, 'Explain').click();
    await shows(region(tab, 'Answer'), answer);
  }
});

test('a recrawl shows its changes, newest first', async () => {
  const changing = dashboard.app.site({ '/': page('home', '/a', '/b'), '/a': page('a'), '/b': page('b') });
  const crawl = await dashboard.app.crawl({ seeds: [changing.url()] });
  const tab = await dashboard.open(`crawls/${crawl.id}/changes`);
  await link(tab, 'Added 3').waitFor();
  changing.routes = { '/': page('home', '/a', '/b'), '/a': page('a, rewritten') };
  await button(tab, 'Recrawl').click();
  await link(tab, 'All 5').waitFor();
  await shows(tab.locator('.entries > li').first(), /Modified|Removed/);
  await link(tab, 'Removed 1').click();
  await shows(tab.locator('.entries'), new RegExp(`^${changing.url('/b')} Removed`));
});

test('a long feed is read back a part at a time', async () => {
  const changing = dashboard.app.site({ '/': page('home', '/a', '/b'), '/a': page('a'), '/b': page('b') });
  const crawl = await dashboard.app.crawl({ seeds: [changing.url()] });
  const tab = await dashboard.open(`crawls/${crawl.id}`);
  await tab.route('**/changes?*', (route) =>
    route.continue({
      url: route
        .request()
        .url()
        .replace(/limit=\d+/, 'limit=2'),
    }),
  );
  await link(tab, 'Changes').click();
  await link(tab, 'All 2').waitFor();
  await link(tab, 'Show older ones').click();
  await shows(tab.locator('.entries'), new RegExp(`^${changing.url()} Added`));
  await link(tab, 'Show the newest').click();
  await link(tab, 'All 2').waitFor();
});

test('exports download whole, though they come in parts', async () => {
  const tab = await dashboard.open(`crawls/${id}/export`);
  let parts = 0;
  await tab.route('**/export?*', (route) => {
    parts++;
    return route.continue({
      url: route
        .request()
        .url()
        .replace(/limit=\d+/, 'limit=25'),
    });
  });
  const take = (format: string) => download(tab, button(region(tab, format), 'Download'));

  const csv = await take('CSV');
  expect([csv.name, parts]).toEqual([`${id}.csv`, 3]);
  const whole = await dashboard.app.request('GET', `/v1/crawls/${id}/export?format=csv`);
  expect(csv.bytes.equals(Buffer.from(await whole.arrayBuffer()))).toBe(true);
  expect((await take('JSONL')).bytes.toString().trimEnd().split('\n')).toHaveLength(66);
  expect((await take('JSONL with Markdown')).bytes.toString()).toContain('"markdown":"# Restoring');
  expect(gunzipSync((await take('WARC')).bytes).toString()).toContain(GUIDE);
});

test('an export that breaks off saves no file', async () => {
  const tab = await dashboard.open(`crawls/${id}/export`);
  const saved: unknown[] = [];
  tab.on('download', (file) => saved.push(file));
  await tab.route('**/export?*', (route) => {
    const url = route.request().url();
    return url.includes('cursor=') ? route.abort() : route.continue({ url: url.replace(/limit=\d+/, 'limit=25') });
  });
  await button(region(tab, 'CSV'), 'Download').click();
  await shows(tab.getByRole('alert'), 'The export failed');
  expect(saved).toEqual([]);
});

/** Starts an export by a double click, and holds up its second part. */
async function stalledExport() {
  const tab = await dashboard.open(`crawls/${id}/export`);
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  await tab.route('**/export?*', async (route) => {
    const url = route.request().url();
    if (url.includes('cursor=')) await released;
    await route.continue({ url: url.replace(/limit=\d+/, 'limit=25') });
  });
  await doubleClick(button(region(tab, 'JSONL'), 'Download'), () => shows(region(tab, 'JSONL'), 'so far'));
  return { tab, release };
}

test('a download of several parts goes on in another view', async () => {
  const { tab, release } = await stalledExport();
  await link(tab, 'Crawls').click();
  await shows(tab.locator('main'), `${id}.jsonl is being downloaded`);
  const [file] = await Promise.all([tab.waitForEvent('download'), release()]);
  expect((await readFile(await file.path(), 'utf8')).trimEnd().split('\n')).toHaveLength(66);
});

test('Stop ends a download that has stalled', async () => {
  const { tab } = await stalledExport();
  await Promise.all([tab.waitForEvent('requestfailed'), button(tab, 'Stop').click()]);
  await shows(region(tab, 'JSONL'), 'Download Stopped');
});

test('a Word file is shown formatted, as a page is', async () => {
  const { app } = dashboard;
  const body = await readFile(new URL('../documents/office/saved/ferry.docx', import.meta.url));
  const url = app.site({ '/ferry.docx': { body } }).url('/ferry.docx');
  const crawl = await app.crawl({ seeds: [url] });
  const tab = await dashboard.open(`crawls/${crawl.id}/page?url=${url}`);
  await tab.getByRole('article').getByRole('heading').first().waitFor();
});
