import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { dedupeKey } from '../../src/core/url/key.ts';

const ORIGIN = 'http://site.test';
const TOKEN = '9f86d081884c7d659a2feaa0c55ad015';
const key = (path, options = {}) =>
  dedupeKey(ORIGIN + path, { ignoreScheme: false, ignoreTrailingSlash: false, ignoreParams: [], ...options });

test.each([
  ['/?b=2&a=9&&a=1&', '/?a=9&a=1&b=2'],
  ['/?q=%7e%c3%a9&x[]=', '/?q=~%C3%A9&x%5B%5D'],
  ['/a?UTM_Source=mail&fbclid=1', '/a'],
  ['/a?id=1&PHPSESSID=x&ASPSESSIONIDQQGGQGPG=y', '/a?id=1'],
  [`/a?sid=${TOKEN}&t=4`, '/a?t=4'],
  ['/a;jsessionid=A1.node2;v=3?b=1', '/a;v=3?b=1'],
  ['/(S(lit3py55t21z5v55vlm25s55))/a.aspx', '/a.aspx'],
  ['/app/(X(1)S(lit3py55t21z5v55vlm25s55))/a', '/app/a'],
])('%s has the key %s', (path, expected) => expect(key(path)).toBe(ORIGIN + expected));

test.each([
  '/a/',
  '/?sid=42',
  '/?session=keynote-on-web-crawling-at-scale-2024',
  '/?session_id=123e4567-e89b-12d3-a456-426614174000',
  `/?id=${TOKEN}&ref=main&s=${TOKEN}&source=a`,
  '/?q=a%26b&r=a+b&t=YQ==',
  '/wiki/(S(x))/Mercury_(planet);v=2',
])('%s is its own key', (path) => expect(key(path)).toBe(ORIGIN + path));

test('options fold the scheme, a trailing slash and named parameters', () => {
  expect(key('/a', { ignoreScheme: true })).toBe('https://site.test/a');
  const folded = ['/', '/a/', '/a/?b=/'].map((path) => key(path, { ignoreTrailingSlash: true }));
  expect(folded).toEqual([`${ORIGIN}/`, `${ORIGIN}/a`, `${ORIGIN}/a?b=/`]);
  expect(key('/?sort=1&sorted=2&f[a]=3', { ignoreParams: ['sort', 'f[a]'] })).toBe(`${ORIGIN}/?sorted=2`);
});

test('the order of names never changes the key, and a value always does', async () => {
  const word = fc.stringMatching(/^[a-c]{1,3}$/);
  const property = fc.property(fc.dictionary(word, word, { minKeys: 1 }), (params) => {
    const pairs = Object.entries(params).map((pair) => pair.join('='));
    expect(key(`/?${pairs.toReversed().join('&')}`)).toBe(key(`/?${pairs.join('&')}`));
    expect(key(`/?${pairs.join('&')}x`)).not.toBe(key(`/?${pairs.join('&')}`));
  });
  await fc.assert(property, { seed: 3 });
});
