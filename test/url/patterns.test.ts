import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileGlob } from '../../src/core/url/glob.ts';
import { compilePatterns, firstMatching } from '../../src/core/url/patterns.ts';

test.each([
  ['/docs/*', '/docs/a', true],
  ['/docs/*', '/docs/a/b', false],
  ['/docs/**', '/docs/a/b?c', true],
  ['/docs/**', '/old/docs/a', false],
  ['docs/**', '/docs/a', true],
  ['**/print', '/a/b/print', true],
  ['/a.b?c=[1]', '/a.b?c=[1]', true],
  ['/a.b', '/aXb', false],
  ['*.pdf', '/a/b.pdf?from=/c', true],
  ['*.pdf', '/view?file=b.pdf', false],
  ['*.pdf', '/b.pdf/c', false],
  ['*?sort=*', '/a/list?sort=up', true],
  ['/新闻/my file*', '/%E6%96%B0%E9%97%BB/my%20file.txt', true],
  ["/**?q=~l'a", '/?q=%7el%27a', true],
  ['/go?to=http://**', '/go?to=http://b.test/', true],
  ['HTTPS://WWW.München.test:443/**', '/a', true],
  ['*://*.München.test/A/*', '/A/b', true],
  ['https://www.münchen.test', '/', true],
  ['http://**', '/', false],
])('%s against %s: %s', (pattern, path, matches) => {
  expect(firstMatching([pattern])(`https://www.xn--mnchen-3ya.test${path}`)).toBe(matches ? pattern : null);
});

test('exclude wins, and a refusal quotes its pattern', () => {
  const refusal = compilePatterns(['/docs/**'], ['/none', '*.zip', '/docs/*.zip']);
  expect(refusal('http://a.test/docs/a')).toBeNull();
  expect(refusal('http://a.test/docs/a.zip')).toContain('exclude pattern "*.zip"');
  expect(refusal('http://a.test/blog')).toContain('no include pattern: "/docs/**"');
  expect(compilePatterns([], [])('http://a.test/')).toBeNull();
});

test('a pattern that would stall a regular expression is answered', () => {
  expect(firstMatching([`/${'**a*a'.repeat(40)}b*`])(`http://a.test/${'a'.repeat(4000)}`)).toBeNull();
});

test('globs agree with the equivalent regular expression', async () => {
  const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
  const property = fc.property(text('aab/***'), text('aab/'), (glob, subject) => {
    const source = glob.replace(/\*+/g, (stars) => (stars.length > 1 ? '.*' : '[^/]*'));
    return compileGlob(glob)(subject) === new RegExp(`^${source}$`).test(subject);
  });
  await fc.assert(property, { seed: 4, numRuns: 20_000 });
});

test('globs longer than one word of states agree too', async () => {
  const piece = fc.constantFrom('a', 'aaaaaaab', '/', 'b/aaaaaaaaaaa');
  const hidden = fc.array(fc.tuple(piece, fc.constantFrom(null, null, null, null, '*', '**')), {
    maxLength: 20,
    size: 'max',
  });
  const property = fc.property(hidden, (pieces) => {
    const glob = pieces.map(([text, stars]) => stars ?? text).join('');
    const subject = pieces.map(([text]) => text).join('');
    const source = glob.replace(/\*+/g, (stars) => (stars.length > 1 ? '.*' : '[^/]*'));
    return compileGlob(glob)(subject) === new RegExp(`^${source}$`).test(subject);
  });
  await fc.assert(property, { seed: 4, numRuns: 3000 });
});
