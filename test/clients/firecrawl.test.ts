import Firecrawl from '@mendable/firecrawl-js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, page, redirect, startApp, until } from '../support/runtime.ts';

let app: App;
let firecrawl: Firecrawl;
beforeAll(async () => {
  app = await startApp();
  firecrawl = new Firecrawl({ apiKey: app.token, apiUrl: app.url });
});
afterAll(() => app.stop());

const QUICK = { '/robots.txt': 'User-agent: *\nCrawl-delay: 0.01\nDisallow: /docs/private' };
const pathsOf = (urls) => urls.map((url) => new URL(url).pathname).sort();
const sourcesOf = ({ data }) => pathsOf(data.map(({ metadata }) => metadata.sourceURL));

async function crawl(url: string, options = {}) {
  const { id } = await firecrawl.startCrawl(url, options);
  await app.completed(id);
  return firecrawl.getCrawlStatus(id);
}

function docsSite() {
  const other = app.site({ ...QUICK, '/': page('other', '/further') });
  const links = ['/docs/a', '/docs/b', '/docs/private', '/docs/gone', '/docs/a?x=1', '/blog', other.url()];
  const site = app.site({
    ...QUICK,
    '/docs': redirect('/docs/'),
    '/docs/': page('docs', ...links),
    '/docs/a': page('a', '/docs/deep'),
    '/docs/gone': { status: 404 },
    '/docs/sitemap.xml': { status: 404 },
    '/sitemap.xml': () => ({
      headers: { 'content-type': 'application/xml' },
      body: `<urlset>${['/docs/listed', '/docs/b'].map((path) => `<url><loc>${site.url(path)}</loc></url>`).join('')}</urlset>`,
    }),
    '*': ({ path }) => page(path),
  });
  return site;
}

test.concurrent.each([
  [{}, '/docs/a /docs/a /docs/b /docs/deep /docs/listed'],
  [{ sitemap: 'only' }, '/docs/b /docs/listed'],
  [{ sitemap: 'skip', maxDiscoveryDepth: 1, ignoreQueryParameters: true }, '/docs/a /docs/b'],
  [{ limit: 1 }, ''],
  [{ crawlEntireDomain: true, includePaths: ['^/b', 'b$'] }, '/blog /docs/b'],
  [{ allowExternalLinks: true, excludePaths: ['^/docs/.+'] }, '/'],
])('crawls with %j', async (options, expected) => {
  const job = await crawl(docsSite().url('/docs'), options);
  const paths = sourcesOf(job).filter((path) => !/^\/docs\/?$/.test(path));
  expect([paths.join(' '), job.status, job.completed]).toEqual([expected, 'completed', paths.length + 1]);
});

test('patterns hold in a later round, and errors are listed', async () => {
  const site = docsSite();
  const { id } = await crawl(site.url('/docs/'), { excludePaths: ['/new-\\d+$'] });
  expect(await firecrawl.getCrawlErrors(id)).toMatchObject({
    errors: [{ url: site.url('/docs/gone') }],
    robotsBlocked: [site.url('/docs/private')],
  });
  site.routes['/docs/b'] = page('b', '/docs/new-1', '/docs/new-x');
  await app.client.recrawl(id);
  await app.completed(id);
  expect([site.hits('/docs/new-1'), site.hits('/docs/new-x')]).toEqual([0, 1]);
});

test('a chain ends while the job runs, holds each page once, and the job can be cancelled', async () => {
  const slow = app.site({ '/robots.txt': 'User-agent: *\nCrawl-delay: 200' });
  const site = app.site({ ...QUICK, '/moved': redirect('/0'), '*': ({ path }) => page(path) });
  const urls = [...Array.from({ length: 110 }, (_, n) => site.url(`/${n}`)), site.url('/moved')];
  const { id, invalidURLs } = await firecrawl.startBatchScrape([...urls, slow.url(), 'mailto:a@b.test']);
  await until(async () => (await app.client.getCrawl(id)).counts.queued === 1);
  const job = await firecrawl.getBatchScrapeStatus(id);
  expect([job.status, sourcesOf(job), invalidURLs]).toEqual(['scraping', pathsOf(urls), ['mailto:a@b.test']]);
  expect((await firecrawl.getActiveCrawls()).crawls).toMatchObject([{ id }]);
  expect(await firecrawl.cancelBatchScrape(id)).toBe(true);
  expect((await firecrawl.getBatchScrapeStatus(id)).status).toBe('cancelled');
});

test('maps a site from its page and its sitemap', async () => {
  const site = docsSite();
  const map = async (options) =>
    pathsOf((await firecrawl.map(site.url('/docs/'), options)).links.map(({ url }) => url));
  expect(await map({})).toEqual(['', 'a', 'b', 'gone', 'listed', 'private'].map((name) => `/docs/${name}`));
  expect(await map({ search: 'listed' })).toEqual(['/docs/listed']);
  expect(new Set(site.paths())).toEqual(new Set(['/docs/']));
});

// The loader only makes these calls of the SDK, and reads these fields.
test("answers the three modes of LangChain's loader", async () => {
  const url = app.site({ ...QUICK, '/': page('home', '/a'), '/a': page('a', '/b') }).url();
  const home = { markdown: 'All about home.', metadata: { title: 'home', sourceURL: url } };
  expect(await firecrawl.scrapeUrl(url)).toMatchObject({ success: true, ...home });
  expect(await firecrawl.crawlUrl(url, { maxDepth: 1 })).toMatchObject({
    success: true,
    data: [home, { markdown: 'All about a.' }],
  });
  expect(await firecrawl.mapUrl(url)).toMatchObject({ success: true, links: [{ url }, { url: `${url}a` }] });
});

test('scrapes in each format', async () => {
  const site = app.site({
    ...QUICK,
    '/': `<title>T</title><meta property="og:title" content="O"><nav><a href="/a">Menu</a></nav>
      <main><p>Some words &lt;here&gt;.</p><p class="ad">Advert</p><img src="/i.png"><script>1</script></main>`,
  });
  const attributes = { type: 'attributes', selectors: [{ selector: 'p', attribute: 'class' }] };
  const formats = ['markdown', 'html', 'rawHtml', 'links', 'images', attributes];
  const got = await firecrawl.scrape(site.url(), {
    formats,
    excludeTags: ['.ad'],
    headers: { 'User-Agent': 'mine/1' },
  });
  expect(got).toMatchObject({
    html: expect.stringContaining(`<main><p>Some words &lt;here&gt;.</p><img src="${site.url('/i.png')}"></main>`),
    rawHtml: site.routes['/'],
    links: [site.url('/a')],
    images: [site.url('/i.png')],
    attributes: [{ values: ['ad'] }],
    metadata: { title: 'T', ogTitle: 'O', statusCode: 200, sourceURL: site.url() },
  });
  expect(got.markdown + got.html).not.toMatch(/Menu|Advert/);
  expect(site.requests.at(-1).headers['user-agent']).toBe('mine/1');
  expect((await firecrawl.scrape(site.url(), { onlyMainContent: false })).markdown).toContain('Menu');
  await expect(firecrawl.scrape(site.url('/docs/private'))).rejects.toMatchObject({ status: 403 });
});

test('a batch takes more URLs only under its own options', async () => {
  const [own, other] = [0, 1].map(() => app.site({ ...QUICK, '*': page('any') }));
  const start = (urls, options, appendToId?) => firecrawl.startBatchScrape(urls, { options, appendToId });
  const signedIn = await start([own.url()], { headers: { Cookie: 'session=sesame' } });
  await expect(start([other.url()], {}, signedIn.id)).rejects.toThrow(/^headers/);
  const { id } = await start([own.url('/a')], { formats: ['html'] });
  await expect(start([other.url()], { headers: { Cookie: 'a=b' } }, id)).rejects.toThrow(/^headers/);
  await expect(start([other.url()], { formats: ['links'] }, id)).rejects.toThrow(/^formats/);
  await expect(start([other.url()], { excludeTags: ['p'] }, id)).rejects.toThrow(/excludeTags/);
  expect(other.paths()).toEqual([]);
  await start([other.url('/b')], { formats: ['html'] }, id);
  await start([other.url('/c')], {}, id);
  await app.completed(id);
  expect(sourcesOf(await firecrawl.getBatchScrapeStatus(id))).toEqual(['/a', '/b', '/c']);
});

test("erasing a job's page forgets its tracked text", async () => {
  const site = app.site({ ...QUICK, '/': '<p>A private remark.</p>' });
  const formats = ['markdown', { type: 'changeTracking', modes: ['git-diff'] }];
  const { id } = await crawl(site.url(), { scrapeOptions: { formats } });
  await app.client.erase(id, site.url());
  site.routes['/'] = '<p>Withdrawn.</p>';
  expect((await firecrawl.scrape(site.url(), { formats })).changeTracking.changeStatus).toBe('new');
});

test('jobs come after other crawls in the metrics, which have a limit', async () => {
  const site = app.site({ ...QUICK, '/': page('one') });
  const kept = await app.crawl({ seeds: [site.url()] });
  const job = await crawl(site.url());
  const text = await (await fetch(`${app.url}/metrics`, { headers: { authorization: `Bearer ${app.token}` } })).text();
  expect([...new Set(text.match(new RegExp(`${kept.id}|${job.id}`, 'g')))]).toEqual([kept.id, job.id]);
});

test('tracks changes for each tag and login apart, in scrapes and jobs', async () => {
  const site = app.site({ ...QUICK, '/': '<p>The fee is 10 euros.</p>' });
  const formatsFor = (tag?) => ['markdown', { type: 'changeTracking', modes: ['git-diff'], tag }];
  const look = async (more = {}) =>
    (await firecrawl.scrape(site.url(), { formats: formatsFor(), ...more })).changeTracking;
  expect(await look()).toMatchObject({ changeStatus: 'new', previousScrapeAt: null });
  expect((await look()).changeStatus).toBe('same');
  site.routes['/'] = '<p>The fee is 20 euros.</p>';
  for (const more of [{ formats: formatsFor('daily') }, { headers: { Cookie: 'a=1' } }])
    expect((await look(more)).changeStatus).toBe('new');

  const job = await crawl(site.url(), { scrapeOptions: { formats: formatsFor() } });
  expect(job.data[0].changeTracking.diff.text).toContain('-The fee is 10 euros.\n+The fee is 20 euros.');
  site.routes['/'] = { status: 404 };
  expect((await look()).changeStatus).toBe('removed');
  expect(await firecrawl.getCrawlStatus(job.id)).toEqual(job);
});

test('refuses by name what it cannot honour, and takes defaults and unknown keys', async () => {
  const url = app.site({ ...QUICK, '/': page('home') }).url();
  const refusals = [
    ['scrape', { formats: ['screenshot'] }, /screenshot/],
    ['scrape', { actions: [{ type: 'wait' }] }, /^actions/],
    ['scrape', { formats: [{ type: 'changeTracking', modes: ['json'] }] }, /json/],
    ['crawl', { scrapeOptions: { mobile: true } }, /^scrapeOptions.mobile/],
    ['crawl', { includePaths: ['(?=a)'] }, /^includePaths/],
    ['batch/scrape', { urls: [url], webhook: url }, /^webhook/],
  ];
  for (const [path, body, error] of refusals) {
    const answer = await app.request('POST', `/v2/${path}`, { url, ...body });
    expect([answer.status, await answer.json()]).toMatchObject([
      400,
      { success: false, error: expect.stringMatching(error) },
    ]);
  }
  const harmless = { mobile: false, actions: [], proxy: 'auto', parsers: ['pdf'], timeout: null, later: 1 };
  expect((await app.request('POST', '/v2/scrape', { url, ...harmless })).status).toBe(200);
});
