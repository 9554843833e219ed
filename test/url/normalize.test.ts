import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_URL_LENGTH, normalizeSeed, normalizeUrl } from '../../src/core/url/normalize.ts';
import { resolvePlain } from '../../src/core/url/plain.ts';

describe('normalizeUrl', () => {
  test.each([
    ['  HTTP://Site.Test:80  ', 'http://site.test/'],
    ['https://ann:secret@site.test.:443/a#b', 'https://site.test/a'],
    ['https://site.test:80/', 'https://site.test:80/'],
    ['http://site.test/../a/./b/%2e%2E//c', 'http://site.test/a/c'],
    ['http://site.test/web//2020/https://other.test//x', 'http://site.test/web/2020/https://other.test/x'],
    ['http://site.test/%7e%41%2f%c3%a9 é|100%', 'http://site.test/~A%2F%C3%A9%20%C3%A9%7C100%25'],
    ['http://site.test/?z=%7e&a[]=x+y&&b=//', 'http://site.test/?z=%7e&a[]=x+y&&b=//'],
    ['http://site.test/a?', 'http://site.test/a'],
    ['http://münchen.test/', 'http://xn--mnchen-3ya.test/'],
    ['http://0x7f.1../', 'http://127.0.0.1/'],
    ['http://[0:0::1]:81', 'http://[::1]:81/'],
    ['', 'http://site.test/a/b?q=/1'],
    ['#top', 'http://site.test/a/b?q=/1'],
    ['?r=2', 'http://site.test/a/b?r=2'],
    ['c', 'http://site.test/a/c'],
    ['../../c', 'http://site.test/c'],
    ['\\c\n/d', 'http://site.test/c/d'],
    ['//other.test', 'http://other.test/'],
  ])('%j gives %s', (input, url) => expect(normalizeUrl(input, 'http://site.test/a/b?q=/1').url).toBe(url));

  test.each([
    ['', /empty/],
    ['/a', /does not start with http/],
    ['JavaScript:void(0)', /"javascript:"/],
    ['http://', /no host/],
    ['http://a b/', /space/],
    ['http://site.test:70000/', /port/],
    ['http://[tbd]/', /host/],
    ['http://{{host}}/', /host/],
    ['http://a..test/', /host/],
    [`http://${'a.'.repeat(200)}test/`, /253/],
  ])('refuses %j', (input, cause) => {
    expect(normalizeUrl(input)).toEqual({ url: null, reason: 'invalid-url', detail: expect.stringMatching(cause) });
  });

  test('a bad base spoils only relative links', () => {
    expect(normalizeUrl('a', 'nonsense')).toMatchObject({ url: null, detail: expect.stringMatching(/base/) });
    expect(normalizeUrl('HTTP://site.test', 'nonsense').url).toBe('http://site.test/');
  });

  test('the length limit counts the normalized URL', () => {
    const longest = 'http://site.test/'.padEnd(MAX_URL_LENGTH, 'a');
    expect(normalizeUrl(`${longest}#${'x'.repeat(50_000)}`).url).toBe(longest);
    for (const url of [`${longest}a`, `http://site.test/${'é'.repeat(700)}`, longest.repeat(100)]) {
      expect(normalizeUrl(url)).toMatchObject({ url: null, reason: 'url-too-long' });
    }
  });

  const joined = (parts) => fc.array(fc.constantFrom(...parts), { maxLength: 8 }).map((picked) => picked.join(''));
  const tail = joined([..."//aab..?#%:@ \t\\|^'é;=&\ud800", '../', '%2e', '%2F', '%41', '%3a', '41', '://']);
  const origin = fc
    .tuple(
      fc.constantFrom('http://', 'https://'),
      fc.oneof(fc.constantFrom('a.test', '127.0.0.1', '1.2.3.04', '[::1]'), joined([...'aA1..-é', '0x', 'xn--'])),
      fc.constantFrom('', '', ':80', ':443', ':080', ':64999', ':65536'),
    )
    .map((parts) => parts.join(''));
  const absolute = fc.tuple(origin, tail).map((parts) => parts.join('/'));
  const base = fc.oneof(absolute, fc.constantFrom('http://a.test/', 'https://a.test:81/b/c/d?e=/f'));
  const link = fc.oneof(absolute, tail);

  test('normalizing twice changes nothing, and what is stored is what fetch requests', async () => {
    const property = fc.property(link, base, (input, from) => {
      const { url } = normalizeUrl(input, from);
      if (url === null) return;
      expect(normalizeUrl(url).url).toBe(url);
      expect(new URL(url).href).toBe(url);
    });
    await fc.assert(property, { seed: 1, numRuns: 10_000 });
  });

  test('the fast path agrees with the parser', async () => {
    let taken = 0;
    const property = fc.property(link, base, (input, from) => {
      const url = resolvePlain(input, from);
      if (url === null) return;
      taken++;
      // Padding turns the fast path off.
      expect(normalizeUrl(` ${input}`, from).url).toBe(url);
    });
    await fc.assert(property, { seed: 2, numRuns: 10_000 });
    expect(taken).toBeGreaterThan(500);
  });
});

describe('normalizeSeed', () => {
  test.each([
    [' example.com ', 'https://example.com/'],
    ['example.com:8080/x', 'https://example.com:8080/x'],
    ['localhost:3000', 'https://localhost:3000/'],
    ['//host/x', 'https://host/x'],
    ['127.0.0.1:81', 'https://127.0.0.1:81/'],
    ['[::1]:81', 'https://[::1]:81/'],
    ['example.com/@ann/a b?u=http://c', 'https://example.com/@ann/a%20b?u=http://c'],
    ['HTTP://example.com', 'http://example.com/'],
  ])('%j gives %s', (input, url) => expect(normalizeSeed(input)).toEqual({ url }));

  test.each([
    [' ', /empty/],
    ['mailto:a@b', /mailto/],
    ['tel:5550', /tel/],
    ['ftp://example.com', /ftp/],
    ['http://', /no host/],
    ['/docs', /no host/],
    ['my site.com', /space/],
    ['http://a.test\tb', /space/],
    ['ann@example.com', /email/],
    ['http//example.com', /mistyped/],
    ['htp//oops', /mistyped/],
    ['Htto;//example.com', /mistyped/],
    ['https/example.com', /mistyped/],
    ['https://https://example.com', /mistyped/],
    ['example.com:web', /port/],
    ['2024', /number/],
  ])('refuses %j', (input, cause) => {
    expect(normalizeSeed(input)).toEqual({ url: null, reason: 'invalid-url', detail: expect.stringMatching(cause) });
  });
});
