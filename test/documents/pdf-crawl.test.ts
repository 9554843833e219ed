import { createHash } from 'node:crypto';
import { deflateSync, zstdCompressSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, page, startApp, until } from '../support/runtime.ts';
import { PLAN_HEADER } from '../support/worker/protocol.ts';
import { ids, unpack } from '../upgrade/folder.ts';
import { addSites } from '../upgrade/sites.ts';
import { link, pdf, stream, text } from './make-pdf.ts';

let app: App;
let released: ReturnType<typeof addSites>;
beforeAll(async () => {
  const prepare = (dataDir, web) => {
    unpack(dataDir);
    released = addSites(web);
  };
  app = await startApp({ prepare, vars: { AUDIT_SECONDS: '1' } });
});
afterAll(() => app.stop());

const file = (body: Uint8Array, headers = {}) => ({ body, headers: { 'content-type': 'application/pdf', ...headers } });
const content = async (id: string, url: string, format = 'markdown') =>
  (await app.request('GET', `/v1/crawls/${id}/content?url=${encodeURIComponent(url)}&format=${format}`)).text();
async function changesIn(id: string) {
  await app.client.recrawl(id);
  const { round } = await app.completed(id);
  const { changes } = await (await app.request('GET', `/v1/crawls/${id}/changes?round=${round}`)).json();
  return changes.map(({ type, url }) => `${type} ${new URL(url).pathname}`);
}

test("a PDF's links are followed, its chunks open their page, and only other words are a change", async () => {
  const rates = (fee: number) => ({
    content: text('Rates', 72, 72, { size: 20 }) + text(`The gazebo costs ${fee} euros.`, 72, 100),
    annotations: [link('annex', 90, 125, 100)],
  });
  let body = pdf([rates(10)]);
  const site = app.site({ '/fees': () => file(body), '/annex': page('Annex') });
  const url = site.url('/fees');
  const { id } = await app.crawl({ seeds: [url] });
  expect(site.hits('/annex')).toBe(1);
  expect(await content(id, url)).toBe(`# Rates\n\nThe [gazebo](${site.url('/annex')}) costs 10 euros.`);
  body = pdf(['', rates(10)], { info: '/Producer(Another)' });
  expect(await changesIn(id)).toEqual([]);
  body = pdf(['', rates(20)]);
  expect(await changesIn(id)).toEqual(['modified /fees']);
  expect(JSON.parse(await content(id, url, 'chunks')).chunks).toMatchObject([{ url: `${url}#page=2` }]);
});

test('a PDF is a page like any: behind a redirect, under noindex, as a copy, erased, and once maxBytes is raised', async () => {
  const saying = (words: string, info = '') => pdf([text(words, 72, 100)], { info });
  const site = app.site({
    '/go': { status: 302, headers: { location: '/a.pdf' } },
    '/a.pdf': file(saying('The gazebo is booked.')),
    '/copy/of/a.pdf': file(saying('The gazebo is booked.', '/Producer(Another)')),
    '/hidden.pdf': file(saying('The ferry is late.'), { 'x-robots-tag': 'noindex' }),
    '/long.pdf': ({ headers }) =>
      headers['if-none-match']
        ? { status: 304 }
        : file(saying('The lighthouse is open.', `/Subject(${'x'.repeat(30_000)})`), { etag: '"1"' }),
  });
  const seeds = ['/go', '/copy/of/a.pdf', '/hidden.pdf', '/long.pdf'].map((path) => site.url(path));
  const { id } = await app.crawl({ seeds, maxBytes: 20_000, search: true });
  const found = async (words: string) => (await app.client.search(id, words)).map(({ url }) => url);
  expect([(await found('gazebo')).length, await found('ferry'), await found('lighthouse')]).toEqual([1, [], []]);

  await app.client.updateCrawl(id, { maxBytes: 100_000 });
  await app.client.recrawl(id);
  expect((await app.completed(id)).notes.join()).not.toContain('maxBytes');
  expect(await found('lighthouse')).toEqual([site.url('/long.pdf')]);

  await app.client.erase(id, site.url('/long.pdf'));
  const exported = await (
    await app.request('GET', `/v1/crawls/${id}/export?format=jsonl&indexable=true&content=markdown`)
  ).text();
  expect([await found('lighthouse'), exported.match(/gazebo|ferry|lighthouse/g)]).toEqual([[], ['gazebo']]);
});

test("Chinese, Japanese and Korean are read by Adobe's maps, justified or upright", async () => {
  const site = app.site({
    '/': file(
      pdf([
        text('软件包管理', 72, 100, { font: 'chinese', spacing: 3 }) +
          text('開発者の手引き', 72, 140, { font: 'japanese', spacing: 7 }) +
          text('데비안 안내서', 72, 180, { font: 'korean' }),
        text('二行目。', 485, 100, { font: 'upright' }) + text('一行目。', 500, 100, { font: 'upright' }),
      ]),
    ),
  });
  const { id } = await app.crawl({ seeds: [site.url()] });
  expect((await content(id, site.url())).split('\n\n')).toEqual([
    '软件包管理',
    '開発者の手引き',
    '데비안 안내서',
    '一行目。',
    '二行目。',
  ]);
});

test('unreadable files say why, and fail alone', async () => {
  const words = text('All is well.', 72, 100);
  const files = {
    '/bomb': file(pdf([{ object: stream(deflateSync(Buffer.alloc(40_000_000, ' ')), '/Filter/FlateDecode') }])),
    '/cut': file(pdf([words]).subarray(0, 60)),
    '/good': file(pdf([words], { password: '' })),
    '/locked': file(pdf([words], { password: 'sesame' })),
    '/scan': file(pdf([''])),
  };
  const site = app.site(files);
  const { id } = await app.crawl({ seeds: Object.keys(files).map((path) => site.url(path)) });
  expect((await app.pages(id, 'fetched')).map(({ noText }) => noText)).toEqual([
    'too-large',
    'damaged',
    null,
    'encrypted',
    'no-text-layer',
  ]);
});

test('a file whose readings never ended fails alone, but one that met an outage is read', async () => {
  const site = app.site({ '*': file(pdf([text('All is well.', 72, 100)])) });
  await app.probe.setPlan({ name: 'outage', rates: { 'r2.before': 1 }, only: ['get'] });
  const begin = async (path: string) => {
    const request = { seeds: [site.url(path)], delayMs: 0, sitemaps: false };
    return (await (await app.request('POST', '/v1/crawls', request, { [PLAN_HEADER]: 'outage' })).json()).id;
  };
  const [crashing, sound] = [await begin('/crashing'), await begin('/sound')];
  // Local workerd enforces no limit that would end a reading, so this leaves what three ended ones would.
  const pack = await until(async () => (await app.probe.keys(`${crashing}/`)).find((key) => !key.includes('tries')));
  const bucket = await app.miniflare.getR2Bucket('BODIES');
  await bucket.put(pack.replace('.p1', '-tries.p1'), '', { customMetadata: { note: '3' } });
  // Each of three deliveries of each file tries three times.
  await until(async () => (await app.probe.report()).struck.outage['r2.before'] >= 18);
  await app.probe.setPlan({ name: 'outage' });
  await Promise.all([app.completed(crashing), app.completed(sound)]);
  expect(await app.pages(crashing)).toMatchObject([{ state: 'fetched', noText: 'too-large' }]);
  expect(await app.pages(sound)).toMatchObject([{ state: 'fetched', noText: null }]);
});

test('a PDF that the first release stored gains its text in the next round, and has not changed', async () => {
  const body = pdf([text('The lighthouse is open.', 72, 100)]);
  const url = released.done.url('/p/7');
  released.done.routes['/p/7'] = ({ headers }) =>
    headers['if-none-match'] === '"1"' ? { status: 304 } : file(body, { etag: '"1"' });
  // The release's row for a page becomes the one that it wrote for a file.
  const [frame, hash] = [zstdCompressSync(body), createHash('sha256').update(body).digest('hex')];
  const pack = `${ids.done}/planted.p1`;
  await (await app.miniflare.getR2Bucket('BODIES')).put(pack, new Uint8Array(frame));
  await app.probe.sql(
    `UPDATE urls SET page = json_set(page, '$.stored.content', json(?), '$.stored.body', json(?)) WHERE crawl = ? AND key = ?`,
    JSON.stringify({ hash, fingerprint: hash.slice(0, 32), bytes: body.length, type: 'application/pdf' }),
    JSON.stringify({ pack, offset: 0, length: frame.length }),
    ids.done,
    'https://done.test/p/7',
  );
  expect(await changesIn(ids.done)).toEqual([]);
  expect(await content(ids.done, url)).toBe('The lighthouse is open.');
  expect((await app.client.search(ids.done, 'lighthouse')).map((hit) => hit.url)).toEqual([url]);
  await changesIn(ids.done);
  expect(released.done.requests.findLast(({ path }) => path === '/p/7').headers['if-none-match']).toBe('"1"');
});
