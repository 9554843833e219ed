import { afterAll, beforeAll, expect, it } from 'vitest';
import { Client } from '../../src/client/index.ts';
import { MAX_SEEDS } from '../../src/core/crawl/options.ts';
import { type App, page, startApp } from '../support/runtime.ts';

const FORM = 'application/x-www-form-urlencoded';
let app: App;
let url: (path?: string) => string;

beforeAll(async () => {
  app = await startApp();
  const site = app.site({ '/': page('home') });
  url = (path) => site.url(path);
});
afterAll(() => app.stop());

async function post(path, body, type = 'text/plain', headers = {}) {
  const response = await app.request('POST', path, body, { 'content-type': type, ...headers });
  return { ...(await response.json()), status: response.status };
}

it('takes a file with typed options and more seeds, and a file of seeds later', async () => {
  const query = new URLSearchParams({ delayMs: '0', sitemaps: 'false', maxDepth: 'null', seed: url('/q') });
  query.set('options', JSON.stringify({ exclude: ['*.pdf'], seeds: [{ url: url('/o'), priority: 'low' }] }));
  const made = await post(`/v1/crawls?${query}`, `Name,URL\n"a, b",${url('/a')}\nc,ftp://c.test`, 'text/csv');
  expect(made).toMatchObject({ status: 201, rejected: [{ seed: 'ftp://c.test', line: 3 }] });
  expect(made.options).toMatchObject({ delayMs: 0, sitemaps: false, maxDepth: null, exclude: ['*.pdf'] });
  await post(`/v1/crawls/${made.id}/seeds`, `x\t${url('/t')}`, 'text/tab-separated-values');
  await app.completed(made.id);
  expect((await app.pages(made.id)).map((each) => each.url).sort()).toEqual(['/a', '/o', '/q', '/t'].map(url));
});

it("keeps the client's secrets out of the address", async () => {
  const addresses = [];
  const spy = (address, init) => {
    addresses.push(address);
    return fetch(address, init);
  };
  const crawl = await new Client({ url: app.url, token: app.token, fetch: spy }).createCrawl(
    { delayMs: 0, headers: { 'X-Key': 'hush' }, exclude: ['/新闻/😀'] },
    { file: { type: 'text/plain', content: url() } },
  );
  expect(addresses).toEqual([`${app.url}/v1/crawls?delayMs=0&secretOptions=true`]);
  expect(crawl.options.exclude).toEqual(['/新闻/😀']);
});

it.each(['Edgecrawl-Secret-Options', 'Edgecrawl-Options'])('reads options in %s', async (name) => {
  const made = await post('/v1/crawls', url(), 'text/plain', { [name]: '{"exclude":["*.zip"]}' });
  expect(made.options.exclude).toEqual(['*.zip']);
});

it("reads JSON or a file under curl's default type, with the query's options", async () => {
  for (const body of [JSON.stringify({ seeds: [url()] }), `${url()}\n`]) {
    expect(await post('/v1/crawls?maxPages=3', body, FORM)).toMatchObject({ status: 201, options: { maxPages: 3 } });
  }
});

it.each([
  ['?maxpages=1', 'a.test', 'text/plain', 400, 'maxpages'],
  ['?maxPages=', 'a.test', 'text/plain', 400, 'maxPages'],
  ['?sitemaps=perhaps', 'a.test', 'text/plain', 400, 'sitemaps'],
  ['?exclude=*.pdf', 'a.test', 'text/plain', 400, 'Edgecrawl-Secret-Options'],
  ['?secretOptions=true', 'a.test', 'text/plain', 400, 'did not arrive'],
  ['?options=[]', 'a.test', 'text/plain', 400, 'options'],
  ['?maxPages=10.000', 'a.test', 'text/plain', 400, 'maxPages: A number such as 1.000'],
  ['?maxBytes=65.536', 'a.test', 'text/plain', 400, 'not as a thousands separator'],
  ['?retries=1', '{"seeds":["a.test"],"retries":2}', 'application/json', 400, 'retries: given more than once'],
  ['/any/seeds?delayMs=0', 'a.test', 'text/plain', 400, 'delayMs'],
  ['', 'a.testb.test', FORM, 415, '--data-binary'],
  ['', '--x\r\n', 'multipart/form-data; boundary=x', 415, '--data-binary'],
  ['', 'PK\x03\x04\0\n', 'application/octet-stream', 415, 'CSV'],
])('refuses %s %j', async (rest, body, type, status, text) => {
  const answer = await post(`/v1/crawls${rest}`, body, type);
  expect(answer).toMatchObject({ status, error: { message: expect.stringContaining(text) } });
});

it('takes 100,000 seeds, and refuses a file past the limit', async () => {
  const file = (length) => Array.from({ length }, (_, at) => url(`/${at}`)).join('\n');
  const refused = await post('/v1/crawls', file(MAX_SEEDS + 1));
  expect(refused).toMatchObject({ status: 413, error: { message: expect.stringContaining(`${MAX_SEEDS} seeds`) } });
  const made = await post('/v1/crawls?maxPages=1', file(100_000));
  expect(made).toMatchObject({ status: 201, seedCount: 100_000, rejected: [] });
  await app.request('POST', `/v1/crawls/${made.id}/cancel`);
}, 60_000);

it('lists the file types in the OpenAPI description', async () => {
  const { paths } = await app.client.openapi();
  expect(Object.keys(paths['/v1/crawls'].post.requestBody.content)).toContain('text/csv');
});
