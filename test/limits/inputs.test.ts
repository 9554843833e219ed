// What each reader does past its limit. docs/limits.md lists them.
import { expect, test } from 'vitest';
import { encodingOf } from '../../src/core/body/charset.ts';
import { readPage } from '../../src/core/html/read-page.ts';
import { readSitemap } from '../../src/core/sitemap/read-sitemap.ts';
import { namesOneRecord } from '../../src/core/traps/url-traits.ts';
import { hasOverlongHost, normalizeUrl } from '../../src/core/url/normalize.ts';
import { Cookies } from '../../src/worker/pipeline/3-fetch/request/cookies.ts';

const HOME = 'http://site.test/';
const read = (html) => readPage(Buffer.from(html), HOME, 'utf-8', 'edgecrawl');
const times = (length, make) => Array.from({ length }, (_, at) => make(at));

test('a long host is refused unparsed, however its scheme is written', () => {
  const host = '字'.repeat(1000);
  for (const start of ['http://', 'ht\ttp:', '\x01 //', '\\\\']) expect(hasOverlongHost(start + host)).toBe(true);
  for (const start of [HOME, '/', '?', '']) expect(hasOverlongHost(start + host)).toBe(false);
  expect(normalizeUrl(`http://me:${'x'.repeat(1000)}@site.test/`).url).toBe(HOME);
  expect(normalizeUrl(`http://${host}/`).detail).toContain('253 characters');
});

test('a charset is looked for in the first 64 KB only', () => {
  expect(encodingOf(Buffer.from(`<?xml ${' '.repeat(70_000)}encoding="gbk"?>`))).toBe('utf-8');
});

test('only the start of a giant title or attribute is read', () => {
  const gap = ' '.repeat(40_000);
  const reading = read(`<title>a${gap}b</title><meta name=description content="c${gap}d">`);
  expect(reading).toMatchObject({ title: 'a', description: 'c' });
});

test('a flood of hrefs is cut and marked, even if none is a link', () => {
  expect(read(times(100_002, (at) => `<a href=tel:${at}>`).join('')).linksTruncated).toBe(true);
});

test('past 100,000 marked elements, and in a giant line, text is kept as it is', () => {
  expect(read(`${'<nav>a</nav>'.repeat(100_000)}<nav>b</nav>`).blocks).toEqual(['b']);
  expect(read('1 day ago '.repeat(200_000)).blocks[0]).toMatch(/^1 day ago/);
});

test.each([
  ['addresses too long to keep', `<url><loc>/${'a'.repeat(16_000)}</loc></url>`.repeat(1100)],
  ['bases', '<url xml:base="a"/>'.repeat(220_000)],
])('a sitemap of %s is left early', async (_, entries) => {
  const bytes = Buffer.from(`<urlset>${entries}<url><loc>/last</loc></url></urlset>`);
  expect(await readSitemap(ReadableStream.from([bytes]), HOME)).toMatchObject({ urls: [], truncated: true });
});

test.each([
  ['/issues/12', true],
  ['/a/7/item-3/', true],
  ['/7/a/3', false],
  ['/7/a', false],
  [`/${'1'.repeat(4000)}/a/b`, false],
])('whether a path names one record: case %#', (path, answer) => {
  expect(namesOneRecord(`http://site.test${path}`)).toBe(answer);
});

test.each([10, 4000])('a jar of %i-character cookies keeps the newest, within its size', (size) => {
  const cookies = new Cookies();
  for (let at = 0; at < 1000; at++) cookies.keep(HOME, [`c${at}=${'a'.repeat(size)}`]);
  expect(cookies.headerFor(HOME).length).toBeLessThan(200 * 700);
  expect(cookies.headerFor(HOME).split(';').length).toBeLessThanOrEqual(201);
  expect(JSON.stringify(cookies.save()).length).toBeLessThan(66 * 1024);
  expect(cookies.headerFor(HOME)).toContain('c999=');
});
