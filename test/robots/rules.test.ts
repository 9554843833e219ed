import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compilePathPattern, matchesAt } from '../../src/core/robots/path-pattern.ts';
import { parseRobots } from '../../src/core/robots/rules.ts';
import { normalizeUrl } from '../../src/core/url/normalize.ts';

const ORIGIN = 'http://site.test';
/** ` | ` stands for a line break. */
const parse = (text) => parseRobots(text.replaceAll(' | ', '\n'), ORIGIN, 'EdgeCrawl/1.0 (+notes)');
const forbids = (rules, path, match = 'standard') =>
  parse(`User-agent: * | ${rules}`).forbids(normalizeUrl(ORIGIN + path).url, match);

describe('groups', () => {
  test.each([
    'User-agent: edgecrawl | Sitemap: /m | Content-Signal: search=yes | User-agent: b | Disallow: /x',
    'User-agent: edgecrawl our own crawler | Disallow: /x',
    'User-agent: b, EDGECRAWL/2 | Disallow: /x',
    'User-agent: edgecrawl | Disallow: /y | User-agent: b | Allow: /x | User-agent: edgecrawl | Disallow: /x',
    'User-agent: edge | Allow: /x | User-agent: edgecrawl2 | Allow: /x | User-agent: * | Disallow: /x',
    '\uFEFFuseragent : *\r%A0Dissalow /x # why',
    '<html><pre>User-agent: *<br>Disallow: /x</pre>',
  ])('forbidden by %j', (text) => expect(parse(text).forbids(`${ORIGIN}/x`, 'standard')).toMatch(/^Dis.* \/x$/));

  test.each([
    '',
    'Disallow: /',
    'User-agent: * | Disallow: / | User-agent: edgecrawl',
    'User-agent: * | Disallow: | User-agent: b | Disallow: /',
    'User-agent: *bot | Disallow: /',
  ])('allowed by %j', (text) => expect(parse(text).forbids(`${ORIGIN}/x`, 'standard')).toBeNull());
});

describe('rules', () => {
  test.each([
    ['/%61dmin', '/admin'],
    ['/%7ejoe', '/~joe'],
    ['/*?f[', '/a?f%5bx]=1'],
    ['/*?f%5B', '/a?f[x]=1'],
    ['/*?a|b', '/?a|b'],
    ['/*?admin', '/?%61dmin'],
    ['/a%2Ab', '/a*b'],
    ['/a%24', '/a$'],
    ['/a$b', '/a$b'],
    ["/*?l'a", "/?l'a"],
    ['/100%', '/100%'],
    ['/新 闻', '/新 闻'],
    ['/Special:', '/Special%3ASearch'],
    ['/go?to=https://a', '/go?to=https%3A%2F%2Fa'],
    ['*.gif$', '/a.gif.gif'],
  ])('Disallow: %s forbids %s', (rule, path) => expect(forbids(`Disallow: ${rule}`, path)).toBe(`Disallow: ${rule}`));

  test.each([
    ['Disallow: /', '/robots.txt'],
    ['Disallow: /a%2Ab', '/axb'],
    ['Disallow: /a%2Fb', '/a/b'],
    ['Disallow: /a | Allow: /%61', '/a'],
    ['Disallow: /a$', '/a?b'],
  ])('%s allows %s', (rules, path) => expect(forbids(rules, path)).toBeNull());

  test('a final question mark counts', () => {
    expect(parse('User-agent: * | Disallow: /*?').forbids(`${ORIGIN}/a?`, 'standard')).toBe('Disallow: /*?');
  });

  test.each([
    ['Disallow: /repo', '/p/a/repo/x', 'Disallow: /repo'],
    ['Disallow: /repo | Allow: /', '/p/repo', 'Disallow: /repo'],
    ['Disallow: /repo$', '/p/repo/repo', 'Disallow: /repo$'],
    ['Disallow: /priv | Allow: /docs/all', '/private/docs/all', 'Disallow: /priv'],
    ['Disallow: /repo', '/login?next=/repo', null],
    ['Disallow: / | Allow: /docs', '/docs/a', null],
    ['Disallow: /$', '/docs/', null],
  ])('substring: %s on %s', (rules, path, line) => expect(forbids(rules, path, 'substring')).toBe(line));

  test('hostile wildcards get the right answer', () => {
    const rules = Array.from({ length: 200 }, (_, i) => `Disallow: /${'*a'.repeat(1000 + i)}*b$`).join('\n');
    expect(forbids(rules, `/b${'a'.repeat(4000)}`)).toBeNull();
    expect(forbids(rules, `/${'a'.repeat(4000)}b`)).toMatch(/^Disallow: \/\*a.{250,300}…$/);
  });

  test('very long literals count towards the cost', () => {
    const rules = Array.from({ length: 200 }, (_, i) => `Disallow: /*${'a'.repeat(1000)}${i}${'a'.repeat(1000)}`);
    expect(forbids(rules.join('\n'), '/short')).toBeNull();
    expect(forbids(rules.join('\n'), `/${'a'.repeat(4000)}`)).not.toBeNull();
  });

  test('20,000 rules all count', () => {
    const paths = Array.from({ length: 20_000 }, (_, i) => `/p/${i}/`);
    const robots = parse(`User-agent: * | ${paths.map((path) => `Disallow: ${path}`).join('\n')}`);
    expect(paths.every((path) => robots.forbids(`${ORIGIN}${path}x`, 'standard') === `Disallow: ${path}`)).toBe(true);
    expect(robots.forbids(`${ORIGIN}/p/20000/`, 'standard')).toBeNull();
  });

  test('a URL too costly to check is refused, and told why', () => {
    const rules = Array.from({ length: 20_000 }, (_, i) => `Disallow: /*a${i}`).join('\n');
    expect(forbids(rules, '/short')).toBeNull();
    expect(forbids(rules, `/${'a'.repeat(4000)}`)).toContain('too many to check');
  });

  const path = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 5 }).map((text) => `/${text}`);
  const pattern = fc.tuple(path('aab/**'), fc.constantFrom('', '$')).map((parts) => parts.join(''));

  test('the one-pass matcher agrees with robots-parser', async () => {
    const property = fc.property(pattern, path('aab/'), (text, subject) => {
      const line = parse(`User-agent: * | Disallow: ${text}`).forbids(ORIGIN + subject, 'standard');
      return matchesAt(compilePathPattern(text), subject, 0) === (line !== null);
    });
    await fc.assert(property, { seed: 6, numRuns: 5000 });
  });

  test('substring never permits what standard forbids', async () => {
    const rule = fc.tuple(fc.constantFrom('Allow: ', 'Disallow: '), pattern).map((parts) => parts.join(''));
    const property = fc.property(fc.array(rule), path('aab/'), (lines, subject) => {
      const rules = lines.join('\n');
      return forbids(rules, subject) === null || forbids(rules, subject, 'substring') !== null;
    });
    await fc.assert(property, { seed: 7, numRuns: 1000 });
  });
});

test.each([
  ['User-agent: * | Crawl-delay: 0.25', 250],
  ['User-agent: * | Crawl-delay: 1,5 seconds', 1500],
  ['User-agent: * | Crawl-delay: 0', 0],
  ['User-agent: * | Crawl-delay: -1 | Crawl-delay: Infinity | Crawl-delay:', null],
  ['User-agent: * | Crawl-delay: 1e999', Number.MAX_SAFE_INTEGER],
  ['User-agent: * | Allow: / | Crawl-delay: 3 | User-agent: * | Crawl-delay: 2', 3000],
  ['User-agent: b | Crawl-delay: 900 | User-agent: * | Disallow: /x', null],
  ['User-agent: * | Crawl-delay: 1 | User-agent: b | Crawl-delay: 900', 1000],
  ['User-agent: edgecrawl | User-agent: b | Crawl-delay: 2', 2000],
  ['User-agent: edgecrawl | Allow: / | User-agent: * | Crawl-delay: 9', null],
])('the delay of %j is %s', (text, delayMs) => expect(parse(text).crawlDelayMs).toBe(delayMs));

test('sitemaps are resolved, normalized and listed once', () => {
  const text = 'Sitemap: /A.xml | Sitemap: | User-agent: b | sitemap: HTTP://site.test:80/A.xml | Sitemap: ftp://a/b';
  expect(parse(`${text} | Sitemap: //cdn.test/b`).sitemaps).toEqual([`${ORIGIN}/A.xml`, 'http://cdn.test/b']);
});

test.each([
  ['User-agent: * | Content-Signal: Search=Yes, ai-train = no, other=no', { search: true, 'ai-train': false }],
  ['Content-Signal: ai-input=no | User-agent: b | Content-Signal: search=no', { 'ai-input': false }],
  ['Content-Signal: search=no | User-agent: * | Content-Signal: search=yes', { search: true }],
  ['User-agent: * | Content-Signal: search=yes | Content-Signal: search=no', { search: false }],
  ['User-agent: * | Content-Signal: /blog/ search=yes | Content-Signal: search=no', { search: true }],
  ['User-agent: * | Content-Signal: /shop/ search=no | Content-Signal: search=maybe', null],
])('the signals of %j', (text, signals) => expect(parse(text).signalsFor(`${ORIGIN}/blog/a`)).toEqual(signals));
