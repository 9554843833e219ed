import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, page, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const file = (body: string | Uint8Array, type = 'application/octet-stream') => ({
  body,
  headers: { 'content-type': type },
});
const content = async (id: string, url: string, query = '') =>
  (await app.request('GET', `/v1/crawls/${id}/content?url=${encodeURIComponent(url)}&${query}`)).text();
async function changesIn(id: string) {
  await app.client.recrawl(id);
  const { round } = await app.completed(id);
  const { changes } = await (await app.request('GET', `/v1/crawls/${id}/changes?round=${round}`)).json();
  return changes.map(({ type }) => type);
}

test('a document has a title, links, chunks, search, versions and diffs, and its raw body stays as it came', async () => {
  let source = '---\ntitle: Fees\n---\n# Rates\n\nThe gazebo costs 10 euros. See [the annex](annex).\n';
  const site = app.site({ '/fees.md': () => file(source), '/annex': page('Annex') });
  const url = site.url('/fees.md');
  const { id } = await app.crawl({ seeds: [url], search: true });
  expect(await app.client.explain(id, url)).toMatchObject({
    title: 'Fees',
    contentType: 'text/markdown',
    indexable: true,
    noText: null,
  });
  expect(site.hits('/annex')).toBe(1);
  expect(await content(id, url)).toBe(source);
  expect(await content(id, url, 'format=markdown')).toBe(
    `# Rates\n\nThe gazebo costs 10 euros. See [the annex](${site.url('/annex')}).`,
  );
  expect(JSON.parse(await content(id, url, 'format=chunks')).chunks).toMatchObject([{ headings: ['Rates'] }]);
  expect((await app.client.search(id, 'gazebo')).map((hit) => hit.url)).toEqual([url]);
  const warc = gunzipSync(await (await app.request('GET', `/v1/crawls/${id}/export?format=warc`)).arrayBuffer());
  expect(warc.toString()).toContain(source);

  expect(await changesIn(id)).toEqual([]);
  const first = source;
  source = source.replace('# Rates', 'Rates\n=====');
  expect(await changesIn(id)).toEqual([]);
  source = first.replace('10', '20');
  expect(await changesIn(id)).toEqual(['modified']);
  expect((await app.client.diff(id, url)).diff).toMatch(/-The gazebo costs 10.*\+The gazebo costs 20/s);
  expect(await content(id, url, 'version=1')).toContain('Rates\n=====');
  expect((await app.client.explain(id, url)).title).toBe('Fees');
});

test('only the pack with its text is kept', async () => {
  const site = app.site({ '/a.md': file('# A\n\nWords.') });
  const { id } = await app.crawl({ seeds: [site.url('/a.md')] });
  const bucket = await app.miniflare.getR2Bucket('BODIES');
  const keys = async () => (await bucket.list({ prefix: `${id}/` })).objects.map(({ key }) => key);
  await until(async () => (await keys()).length === 1);
  expect(await keys()).toEqual([expect.stringMatching(/-read\.p1$/)]);
});

test('bodies are told by their bytes', async () => {
  const site = app.site({
    '/notes': file('Rota for May\n\nAnn takes the nights.'),
    '/lost.pdf': file(page('Sign in'), 'application/pdf'),
    '/photo': file(new Uint8Array([0xff, 0xd8, 0xff, 0, 1]), 'image/jpeg'),
  });
  const { id } = await app.crawl({ seeds: ['/notes', '/lost.pdf', '/photo'].map((path) => site.url(path)) });
  expect((await app.pages(id)).map(({ contentType, title, noText }) => [contentType, title, noText])).toEqual([
    ['text/html', 'Sign in', null],
    ['text/plain', 'Rota for May', null],
    ['image/jpeg', null, 'unsupported-type'],
  ]);
});

test('a note says what to raise when maxBytes cuts a document', async () => {
  const site = app.site({ '/big.pdf': file(`%PDF-1.4\n${'0'.repeat(5000)}`) });
  const { id, notes } = await app.crawl({ seeds: [site.url('/big.pdf')], maxBytes: 1000 });
  expect(notes.join()).toMatch(/maxBytes \(1000\) cut a document.*Raise it/);
  await app.client.recrawl(id);
  await app.completed(id);
  expect(await app.pages(id)).toMatchObject([
    { state: 'fetched', noText: 'too-large', indexable: false, detail: expect.stringContaining('maxBytes') },
  ]);
});
