// Filters, questions that are asked again, and the place on the page.
import { beforeAll, expect, test } from 'vitest';
import { page, until } from '../support/runtime.ts';
import type { Site } from '../support/site.ts';
import { button, link, region, setUpDashboard, shows } from './browser.ts';

const dashboard = setUpDashboard();
const ITEMS = Array.from({ length: 40 }, (_, place) => `/items/${place + 10}`);
const FILLER = '<p>Nothing of interest is said in this line, which only takes up room.</p>'.repeat(150);
let site: Site;
let id: string;

beforeAll(async () => {
  site = dashboard.app.site({
    '/': page('Home', '/docs', '/docs/gone', '/gone', ...ITEMS),
    '/docs': `<title>Docs</title><main><p>One volcano.</p>${FILLER}<p>The <b>volcano</b> erupted.</p>${FILLER}</main>`,
    '*': ({ path }) => (path.endsWith('gone') ? { status: 404 } : page(`Item ${path}`)),
  });
  ({ id } = await dashboard.app.crawl({ seeds: [site.url()], traps: 'off', sitemaps: false, search: true }));
});

test('a path, or a URL without its scheme, filters with a state and can be asked about', async () => {
  const tab = await dashboard.open('');
  for (const text of ['/docs', `${site.hostname}/docs`]) {
    await tab.goto(`${dashboard.app.url}/#/crawls/${id}/pages`);
    await tab.getByLabel('Host, or').fill(text);
    await tab.getByLabel('State').selectOption('failed');
    await shows(tab.locator('tbody tr td:first-child'), new RegExp(`^${site.url('/docs/gone')}$`));
    await link(tab, 'Why missing?').click();
    await tab.getByLabel('URL to ask about').fill(text);
    await button(tab, 'Explain').click();
    await shows(region(tab, 'Answer'), 'It was fetched');
  }
});

test('going back returns to the same place in a list', async () => {
  const tab = await dashboard.open(`crawls/${id}/pages`);
  const row = link(tab, 'Item /items/40');
  await row.scrollIntoViewIfNeeded();
  const top = () => tab.evaluate(() => scrollY);
  const before = await top();
  expect(before).toBeGreaterThan(500);
  await row.click();
  await tab.getByRole('article').waitFor();
  await tab.goBack();
  await expect.poll(top).toBe(before);
});

test('a search hit opens at its match, which is marked', async () => {
  const tab = await dashboard.open(`crawls/${id}/search?q=volcano+erupting`);
  await link(tab, 'Docs').click();
  const mark = tab.getByRole('article').locator('mark', { hasText: 'erupted' });
  const isInView = (element) => Math.abs(element.getBoundingClientRect().top - innerHeight / 2) < innerHeight / 2;
  await expect.poll(() => mark.evaluate(isInView)).toBe(true);
});

test('asking or searching again gives the present answer', async () => {
  const { app } = dashboard;
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  const slow = app.site({ '/': () => released.then(() => page('Walrus')) });
  // This host keeps the crawl running, so that nothing else makes the views ask.
  const busy = app.site({ '/': { status: 429, headers: { 'retry-after': '900' } } });
  const { id } = await app.begin({ seeds: [slow.url(), busy.url()], sitemaps: false, search: true });
  const why = await dashboard.open(`crawls/${id}/why?url=${slow.url()}`);
  const search = await dashboard.open(`crawls/${id}/search?q=walrus`);
  await shows(region(why, 'Answer'), 'waiting for its turn');
  await shows(search.locator('main'), 'Nothing was found');
  release();
  await until(async () => (await app.client.search(id, 'walrus')).length > 0);
  await button(why, 'Explain').click();
  await shows(region(why, 'Answer'), 'It was fetched');
  await button(search, 'Search').click();
  await link(search, 'Walrus').waitFor();
});

test('one host that never answers stands out among many at work, in the API too', async () => {
  const { app } = dashboard;
  const robots = 'User-agent: *\nCrawl-delay: 1';
  const healthy = Array.from({ length: 12 }, () =>
    app.site({ '/robots.txt': robots, '*': ({ path }) => page(path, ...ITEMS) }),
  );
  const silent = app.site({ '/robots.txt': '', '*': () => new Promise(() => {}) }, { hostname: 'zz.test' });
  const seeds = [...healthy, silent].map((each) => each.url());
  const { id } = await app.begin({ seeds, timeoutMs: 2000, retryDelayMs: 600_000, sitemaps: false, traps: 'off' });
  const trouble = {
    hostname: 'zz.test',
    retrying: true,
    cause: expect.stringMatching(/^Not answering, being retried/),
  };
  await until(async () => (await app.client.hosts(id, { limit: 5 }))[0]?.retrying);
  expect(await app.client.host('zz.test')).toMatchObject(trouble);
  const [first, ...others] = await app.client.hosts(id);
  expect(first).toMatchObject(trouble);
  expect(others.map(({ retrying }) => retrying)).toEqual(healthy.map(() => false));

  const tab = await dashboard.open(`crawls/${id}`);
  await shows(region(tab, 'Hosts').locator('tbody'), /^zz\.test Retrying Not answering, being retried/);
  expect(await tab.locator('main').innerText()).not.toContain('None failed');
  await app.client.cancel(id);
});
