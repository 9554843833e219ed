import { expect, test } from 'vitest';
import { areaOf, Roots, rootOf } from '../../src/core/url/scope.ts';

const SEED = 'https://www.site.test/docs/intro?from=/a/';
const SCOPES = ['prefix', 'host', 'domain', 'any'] as const;
const rootsOf = (scope) => new Roots(scope, [rootOf(SEED, scope, true)]);

test.each([
  ['http://site.test/docs/a/b', 'prefix'],
  ['https://www.site.test/docs/', 'prefix'],
  ['https://site.test/docs-old/', 'host'],
  ['https://site.test/?to=/docs/', 'host'],
  ['https://site.test:8443/docs/', 'domain'],
  ['https://blog.site.test/docs/', 'domain'],
  ['https://site.test.other.test/docs/', 'any'],
] as const)('the narrowest scope that covers %s is %s', (url, narrowest) => {
  expect(SCOPES.filter((scope) => rootsOf(scope).covers(url))).toEqual(SCOPES.slice(SCOPES.indexOf(narrowest)));
  if (narrowest !== 'any') expect(areaOf(url, narrowest)).toBe(rootOf(SEED, narrowest, true).area);
});

test('a root is the folder under prefix, and the origin otherwise', () => {
  expect(rootOf(SEED, 'prefix', true)).toEqual({ area: 'site.test', url: 'https://www.site.test/docs/', named: true });
  expect(rootOf(SEED, 'host', false)).toEqual({ area: 'site.test', url: 'https://www.site.test/', named: false });
});

test('coversHost ignores the folder, and isHome ignores the reach of any', () => {
  expect(rootsOf('prefix').coversHost('https://site.test/sitemap.xml')).toBe(true);
  expect(rootsOf('prefix').coversHost('https://other.test/')).toBe(false);
  expect(rootsOf('any').coversHost('https://other.test/')).toBe(true);
  expect(['https://site.test/', 'https://other.test/'].map((url) => rootsOf('any').isHome(url))).toEqual([true, false]);
});

test('only a named root lifts the guard', () => {
  const roots = new Roots('host');
  const add = (named) => roots.add(rootOf(SEED, 'host', named));
  const trust = (url) => roots.namesHost(url);
  expect([add(false), add(false), roots.covers(SEED)]).toEqual([true, false, true]);
  expect(trust(SEED)).toBe(false);
  expect([add(true), add(true), add(false)]).toEqual([true, false, false]);
  expect(trust(SEED)).toBe(true);
  expect(trust('http://www.site.test/')).toBe(true);
  expect(trust('https://www.site.test:81/')).toBe(true);
  expect(trust('https://site.test/')).toBe(false);
});

test('100,000 folders on one host each cover their own pages', () => {
  const urls = Array.from({ length: 100_000 }, (_, i) => `https://site.test/u/${i}/page`);
  const roots = new Roots(
    'prefix',
    urls.map((url) => rootOf(url, 'prefix', true)),
  );
  expect(urls.every((url) => roots.covers(url))).toBe(true);
  expect(roots.covers('https://site.test/u/100000/page')).toBe(false);
});
