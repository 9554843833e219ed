import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { UndecodableError } from '../../src/core/body/undecodable.ts';
import { MAX_SITEMAP_BYTES, MAX_SITEMAP_ENTRIES, readSitemap } from '../../src/core/sitemap/read-sitemap.ts';

const AT = 'https://s.test/maps/sitemap.xml';
const url = (path) => `https://s.test${path}`;
const entry = (loc) => `<url><loc>${loc}</loc></url>`;
const urlset = (...locs) => `<urlset>${locs.map(entry).join('')}</urlset>`;
const many = (count, path = '/p') => Array.from({ length: count }, (_, i) => entry(url(`${path}${i}`))).join('');
const declared = (label, body) => `<?xml version="1.0" encoding="${label}"?>${body}`;

async function* inChunks(body, size) {
  const bytes = Buffer.from(body);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}
const read = (body, size = 65_536, onKept?) => readSitemap(inChunks(body, size), AT, onKept);

function endless(start, repeated) {
  const state = { bytes: 0, isClosed: false };
  async function* chunks() {
    const chunk = Buffer.from(repeated);
    try {
      yield Buffer.from(start);
      for (; ; state.bytes += chunk.length) yield chunk;
    } finally {
      state.isClosed = true;
    }
  }
  return { state, chunks: chunks() };
}

describe('the same pages, however they are written', () => {
  const [a, b] = [url('/café'), url('/b?x=1&amp;copy=2')];
  const plain = urlset(a, b);
  const bare = b.replace('&amp;', '&');
  const image = '<image:image><image:loc>/i.png</image:loc></image:image><image:loc>/j.png</image:loc>';
  const others = '<xhtml:link href="/de"/><video xmlns="v"><url>/v</url><loc>/v.mp4</loc></video>';
  it.each([
    ['urlset', 'plain', plain],
    ['urlset', 'gzipped', gzipSync(plain)],
    ['urlset', 'gzipped twice', gzipSync(gzipSync(plain))],
    ['urlset', 'BOM', `\uFEFF${plain}`],
    ['urlset', 'UTF-16', Buffer.from(`\uFEFF${plain}`, 'utf16le')],
    ['urlset', 'UTF-16BE without a BOM', Buffer.from(declared('UTF-16', plain), 'utf16le').swap16()],
    ['urlset', 'falsely UTF-16', declared('UTF-16', plain)],
    ['urlset', 'Latin-1', Buffer.from(declared('ISO-8859-1', plain), 'latin1')],
    ['urlset', 'undeclared Latin-1', Buffer.from(plain, 'latin1')],
    ['urlset', 'GBK', Buffer.from(declared('gb2312', plain.replace('é', '\xA8\xA6')), 'latin1')],
    ['urlset', 'prefixed', plain.replace(/<(\/?)/g, '<$1sm:')],
    ['urlset', 'upper case', plain.replace(/<.*?>/g, (tag) => tag.toUpperCase())],
    ['urlset', 'CDATA', urlset(`\n <![CDATA[${a}]]>\n`, `<![CDATA[${bare}]]>`)],
    ['urlset', 'entities, and a bare ampersand', urlset(url('/caf&#xE9;'), bare)],
    ['urlset', 'after warnings', `${'<br /><b>Warning</b>: late headers\n'.repeat(200)}${plain}`],
    ['urlset', 'relative, or with no scheme', urlset('../café', b.replace('https://', ''))],
    ['urlset', 'repeated, empty and unusable', urlset(a, '', `${a}#top`, 'mailto:x@s.test', 'x'.repeat(40_000), b)],
    ['urlset', 'no loc', `<urlset><url>${a}</url><url><priority>1</priority></url><url>${b}</url></urlset>`],
    ['urlset', 'no url', `<urlset><loc>${a}</loc><loc>${b}</loc></urlset>`],
    ['urlset', 'unclosed', `<urlset><url><loc>${a}<priority>1</url><url><loc>${b}</urlset>`],
    ['urlset', 'extensions', plain.replaceAll('<url>', `<url>${image}${others}`)],
    ['text', 'lines', `\uFEFF# pages\r\n ${a} \r\rnot a URL\n${bare}`],
    ['text', 'UTF-16', gzipSync(Buffer.from(`\uFEFF${a}\r\n${bare}\r\n`, 'utf16le'))],
    [
      'rss',
      'version 2',
      `<rss><channel><link>/</link><item><guid>${url('/?p=1')}</guid><link>${a}</link></item><item><guid>${b}</guid></item>
      <item><guid isPermaLink="false">post-17</guid></item></channel></rss>`,
    ],
    ['rss', 'version 1', `<rdf:RDF><item><link>${a}</link></item><item rdf:about="${b}"/></rdf:RDF>`],
    [
      'atom',
      'feed',
      `<feed xml:base="/"><link href="/"/><entry><link rel="edit" href="/e"/><link href="café"/></entry>
      <entry><source><link href="/s"/></source><link rel="alternate" href="${b}"/></entry></feed>`,
    ],
  ])('%s: %s', async (type, _, body) => {
    const urls = [url('/caf%C3%A9'), url('/b?x=1&copy=2')];
    for (const size of [3, 65_536]) {
      expect(await read(body, size)).toEqual({ type, urls, lastmods: [null, null], sitemaps: [], truncated: false });
    }
  });
});

it('lists the sitemaps of an index', async () => {
  const index = '<sitemapindex><sitemap><loc>a.xml</loc></sitemap><sitemap><loc>a.xml</loc></sitemap></sitemapindex>';
  expect(await read(index)).toMatchObject({ type: 'index', urls: [], sitemaps: [url('/maps/a.xml')] });
});

it.each([
  ['2024-03-05', Date.UTC(2024, 2, 5)],
  ['2024-03-05T10:00+02:00', Date.UTC(2024, 2, 5, 8)],
  ['2024-03-05 10:00:00', Date.UTC(2024, 2, 5, 10)],
  ['Tue, 05 Mar 2024 10:00:00 GMT', Date.UTC(2024, 2, 5, 10)],
  ['0000-00-00', null],
  ['7', null],
])('reads the date %s', async (date, time) => {
  const reading = await read(`<urlset><url><lastmod>${date}</lastmod><loc>/a</loc></url></urlset>`);
  expect(reading.lastmods).toEqual([time]);
});

describe('faults', () => {
  it.each(['', 'Not found', '{"error":404}', '<Error><Code>NoSuchKey</Code></Error>', `<html><body>${urlset('/a')}`])(
    'is not a sitemap: %s',
    async (body) => expect(await read(body)).toMatchObject({ type: null, urls: [], truncated: false }),
  );

  it('keeps the whole entries of a cut document', async () => {
    const reading = await read(`<urlset>${entry('/a')}<url><loc>/b</loc><url><loc>/half`);
    expect(reading).toMatchObject({ urls: [url('/a'), url('/b')], truncated: true });
  });

  it('keeps what came before the fault in a gzip file', async () => {
    const lines = Array.from({ length: 2000 }, (_, i) => url(`/${i}/end`));
    const { urls, truncated } = await read(gzipSync(lines.join('\n')).subarray(0, 2000));
    expect([urls.length > 100, truncated]).toEqual([true, true]);
    expect(urls).toEqual(lines.slice(0, urls.length));
    await expect(read(gzipSync(urlset('/a')).subarray(0, 14))).rejects.toThrow(UndecodableError);
  });

  it("passes on the source's errors", async () => {
    async function* failing() {
      yield gzipSync(`<urlset>${many(2000)}`).subarray(0, 2000);
      throw new Error('connection lost');
    }
    await expect(readSitemap(failing(), AT)).rejects.toThrow('connection lost');
  });
});

describe('limits', () => {
  it('reads a full sitemap whole, and accounts for its URLs', async () => {
    let kept = 0;
    const count = async (bytes) => {
      kept += bytes;
    };
    const { urls, truncated } = await read(`<urlset>${many(MAX_SITEMAP_ENTRIES)}</urlset>`, 1e7, count);
    expect([urls.length, truncated, kept]).toEqual([MAX_SITEMAP_ENTRIES, false, urls.join('').length]);
  });

  it('caps the text of the URLs', async () => {
    const { urls, truncated } = await read(`<urlset>${many(2200, `/${'x'.repeat(4000)}`)}</urlset>`);
    expect([Math.round(urls.join('').length / 2 ** 20), truncated]).toEqual([8, true]);
  });

  it('reads on after deep nesting', async () => {
    const deep = `<url>${'<x>'.repeat(100_000)}${'</y>'.repeat(100_000)}</url>`;
    expect((await read(`<urlset>${deep}${entry('/a')}</urlset>`)).urls).toEqual([url('/a')]);
  });

  it.each([
    ['a web page', '<!doctype html><html>', '<p>text</p>'.repeat(100), null, 5000],
    ['prose', '', 'text '.repeat(1000), null, 80_000],
    ['entries', '<urlset>', many(1000), 'urlset', 3e6],
    ['a CDATA section', `<urlset>${entry('/a')}<![CDATA[`, 'x'.repeat(65_536), 'urlset', MAX_SITEMAP_BYTES],
  ])('stops reading %s without end', async (_, start, repeated, type, mostBytes) => {
    const { state, chunks } = endless(start, repeated);
    expect(await readSitemap(chunks, AT)).toMatchObject({ type, truncated: type !== null });
    expect(state.bytes).toBeLessThanOrEqual(mostBytes);
    expect(state.isClosed).toBe(true);
  });
});
