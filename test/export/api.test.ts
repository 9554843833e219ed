import { createHash, randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WARCParser } from 'warcio';
import { hub, numbered, pathOf } from '../crawl/checks.ts';
import { type App, page, redirect, startApp } from '../support/runtime.ts';
import type { Site } from '../support/site.ts';

const LARGE = randomBytes(1_500_000);
const GBK = Buffer.concat([Buffer.from('<title>t</title><main><p>'), Buffer.from('d0c2cec5', 'hex')]);
const binary = (body) => ({ body, headers: { 'content-type': 'application/octet-stream' } });
const sha256 = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

let app: App;
let site: Site;
let id: string;
beforeAll(async () => {
  app = await startApp();
  const routes = {
    '/packed': { body: gzipSync(page('=新闻')), headers: { 'content-encoding': 'gzip', 'set-cookie': 'a=1' } },
    '/gbk': { body: GBK, headers: { 'content-type': 'text/html; charset=gbk' } },
    '/large': binary(LARGE),
    '/empty': binary(''),
    '/old': redirect('/packed', 301),
    '/gone': { status: 404 },
  };
  site = app.site(hub(Object.keys(routes), routes));
  ({ id } = await app.crawl({ seeds: [site.url()], maxBytes: 1_200_000 }));
});
afterAll(() => app.stop());

async function partsOf(crawl, query) {
  const parts = [];
  for (let cursor = ''; cursor !== null; ) {
    const response = await app.request('GET', `/v1/crawls/${crawl}/export?${query}&cursor=${cursor}`);
    parts.push({ name: response.headers.get('content-disposition'), bytes: Buffer.from(await response.arrayBuffer()) });
    cursor = response.headers.get('next-cursor');
  }
  return parts;
}
const joined = (parts) => Buffer.concat(parts.map(({ bytes }) => bytes));

async function recordsOf(warc) {
  const records = [];
  const parser = new WARCParser([warc]);
  for await (const record of parser) {
    const payload = Buffer.from(await record.readFully());
    const member = warc.subarray(parser.offset, parser.offset + parser.recordLength);
    records.push({ record, payload, member, path: pathOf(record.warcTargetURI ?? '') });
  }
  return records;
}
const responsesOf = async (crawl) =>
  (await recordsOf(await buffer(app.client.export(crawl, { format: 'warc' })))).slice(1);

test.each(['text', 'markdown'])('JSONL lists every page, with the %s that /content gives', async (form) => {
  const lines = await Array.fromAsync(app.client.pagesWith(id, form));
  expect(lines.map(({ [form]: _, ...rest }) => rest)).toEqual(await app.pages(id));
  const withText = lines.filter((line) => line[form] !== null);
  expect(withText.map(({ url }) => pathOf(url))).toEqual(['/', '/gbk', '/packed']);
  for (const line of withText) expect(line[form]).toBe(await (await app.client.content(id, line.url, form)).text());
  expect(withText[1][form]).toContain('新闻');
});

test('CSV has one BOM and one header, however many parts it comes in', async () => {
  const [whole, parts] = [await partsOf(id, 'format=csv'), await partsOf(id, 'format=csv&limit=3')];
  expect([...whole, ...parts].map(({ name }) => /"\w+(.*)"/.exec(name)[1])).toEqual([
    '.csv',
    '.first-part.csv',
    '.next-part.csv',
    '.last-part.csv',
  ]);
  expect(joined(parts)).toEqual(joined(whole));
  expect(joined(whole).toString('hex', 0, 3)).toBe('efbbbf');
  const { data, errors } = Papa.parse(joined(parts).toString(), { header: true, skipEmptyLines: true });
  expect([errors, data.length]).toEqual([[], 7]);
  expect(data.at(-1)).toMatchObject({ url: site.url('/packed'), title: "'=新闻", httpStatus: '200' });
});

test.each(['', '&limit=2'])('warcio reads the WARC back, a gzip member a record %s', async (limit) => {
  const records = await recordsOf(joined(await partsOf(id, `format=warc${limit}`)));
  const [info, ...responses] = records;
  expect([info.record.warcType, String(info.payload)]).toEqual(['warcinfo', expect.stringContaining('edgecrawl/')]);
  expect(responses.map(({ path }) => path)).toEqual(['/', '/empty', '/gbk', '/large', '/old', '/packed']);
  expect(new Set(records.map(({ record }) => record.warcHeader('WARC-Record-ID'))).size).toBe(7);
  for (const { record, member } of records) {
    const plain = gunzipSync(member);
    expect(plain.toString('latin1', 0, 10)).toBe('WARC/1.1\r\n');
    const block = plain.subarray(plain.indexOf('\r\n\r\n') + 4, -4);
    expect([record.warcBlockDigest, record.warcContentLength]).toEqual([sha256(block), block.length]);
  }
  for (const { record, payload } of responses) {
    expect(record.warcPayloadDigest).toBe(sha256(payload));
    const headers = Object.fromEntries(record.httpHeaders.headers);
    expect(headers['content-length']).toBe(String(payload.length));
    for (const name of ['content-encoding', 'transfer-encoding', 'set-cookie']) expect(headers[name]).toBeUndefined();
  }
  const [, , gbk, large, old, packed] = responses;
  expect([gbk.payload, gbk.record.httpHeaders.headers.get('content-type')]).toEqual([GBK, 'text/html; charset=gbk']);
  expect(large.payload.equals(LARGE.subarray(0, 1_200_000))).toBe(true);
  expect([large, packed].map(({ record }) => record.warcHeader('WARC-Truncated') ?? null)).toEqual(['length', null]);
  expect(String(packed.payload)).toBe(page('=新闻'));
  expect(old.record.httpHeaders.statusCode).toBe(301);
  expect(old.record.httpHeaders.headers.get('location')).toBe(site.url('/packed'));
});

test('after a 304 or a failure, a record is still the response that brought the body', async () => {
  const cached = ({ headers }) =>
    headers['if-none-match'] ? { status: 304 } : { body: 'same', headers: { etag: '"1"' } };
  const web = app.site({ '/cached': cached, '/failing': { body: 'kept', headers: { 'x-round': '1' } }, '/gone': 'x' });
  const crawl = await app.crawl({ seeds: Object.keys(web.routes).map((path) => web.url(path)), retries: 0 });
  const summary = ({ record, payload }) => [record.httpHeaders.statusCode, record.warcDate, String(payload)];
  const before = (await responsesOf(crawl.id)).map(summary);
  Object.assign(web.routes, { '/failing': { status: 500, headers: { 'x-round': '2' } }, '/gone': { status: 410 } });
  await app.client.recrawl(crawl.id);
  await app.completed(crawl.id);
  expect((await app.pages(crawl.id)).map(({ httpStatus }) => httpStatus)).toEqual([304, 500, 410]);
  const after = await responsesOf(crawl.id);
  expect(after.map(summary)).toEqual(before.slice(0, 2));
  expect(after[1].record.httpHeaders.headers.get('x-round')).toBe('1');
});

test('a part that reads bodies ends by their bytes', async () => {
  const web = app.site(hub(numbered('/p', 4)));
  const crawl = await app.crawl({ seeds: [web.url()] });
  const pretendLarge = `UPDATE urls SET bytes = 110000000 WHERE crawl = ? AND key = ?`;
  for (const path of ['/p0', '/p2']) await app.probe.sql(pretendLarge, crawl.id, web.url(path));
  const lineCounts = async (query) =>
    (await partsOf(crawl.id, query)).map(({ bytes }) => String(bytes).split('\n').length - 1);
  expect(await lineCounts('content=text')).toEqual([2, 2, 1]);
  expect(await lineCounts('format=jsonl')).toEqual([5]);
});

test.each(['format=warc', 'content=text'])(
  'a missing body breaks a download of %s, and is fetched again',
  async (query) => {
    const web = app.site(hub(['/a.txt'], { '/a.txt': LARGE.toString('hex') }));
    const { id } = await app.crawl({ seeds: [web.url()] });
    const packs = await app.probe.keys(`${id}/`);
    await app.client.addSeeds(id, [web.url('/z')]);
    await app.completed(id);
    await app.probe.removePacks((await app.probe.keys(`${id}/`)).filter((key) => !packs.includes(key)));
    const response = await app.request('GET', `/v1/crawls/${id}/export?${query}`);
    expect(response.status).toBe(200);
    await expect(response.arrayBuffer().then(() => 'ended')).rejects.toThrow();
    await app.completed(id);
    expect(web.hits('/z')).toBe(2);
  },
);

test.each([
  ['format=csv&content=text', 'content'],
  ['content=html', 'content'],
  ['cursor=x', 'cursor'],
])('%s is refused', async (query, field) => {
  const response = await app.request('GET', `/v1/crawls/${id}/export?${query}`);
  expect([response.status, (await response.json()).error.message.split(':')[0]]).toEqual([400, field]);
});
