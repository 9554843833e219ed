import { describe, expect, test } from 'vitest';
import { decodeRobots } from '../../src/core/robots/decode.ts';
import { parseRobots } from '../../src/core/robots/rules.ts';
import { normalizeUrl } from '../../src/core/url/normalize.ts';
import { originOf } from '../../src/core/url/parts.ts';
import {
  conformanceBytes,
  conformanceFiles,
  conformanceRows,
  conformanceTitle,
  hasConformance,
} from '../support/conformance.ts';

const STRAY_BYTES = 'Stray bytes before a field name do not void the line: the site meant to forbid.';
const ESCAPES = 'RFC 9309 compares paths after normalizing their escapes.';
const EXCEPTIONS = {
  standard: {
    'correctness/BOM-characters/4.1': STRAY_BYTES,
    'correctness/BOM-characters/5.1': STRAY_BYTES,
    'correctness/non-ascii-paths/2.2': ESCAPES,
    'correctness/non-ascii-paths/3.2': ESCAPES,
    'correctness/non-ascii-paths/4.1': ESCAPES,
  },
  'google-specific': {
    'correctness/index-page/1.1': 'Allowing /index.html does not allow its folder in RFC 9309.',
    'correctness/user-agent-name/1.2': 'Only the first token of our own user agent selects the group.',
  },
};

function isAllowed(row) {
  const url = normalizeUrl(row.url, 'http://site.test/').url;
  const text = decodeRobots(Buffer.from(row.robots_b64, 'base64'));
  return parseRobots(text, originOf(url), row.agent).forbids(url, 'standard') === null;
}

describe.skipIf(!hasConformance)(conformanceTitle("Google's robots.txt cases"), () => {
  const rows = conformanceRows<{ id: string; kind: string; allowed: boolean }>('robots.jsonl');
  const failing = (kind) => rows.filter((row) => row.kind === kind && isAllowed(row) !== row.allowed);

  test.each(Object.keys(EXCEPTIONS))('%s cases pass, but for the listed exceptions', (kind) => {
    expect(failing(kind).map((row) => row.id)).toEqual(Object.keys(EXCEPTIONS[kind]));
  });

  test('at least 95% of the standard cases pass', () => {
    expect(failing('standard').length / rows.filter((row) => row.kind === 'standard').length).toBeLessThanOrEqual(0.05);
  });
});

// The files come without answers. These are model-labelled, from reading each file against RFC 9309.
describe.skipIf(!hasConformance)(conformanceTitle("crawler-commons' robots.txt files"), () => {
  const ORIGIN = 'http://site.test';
  const read = (file, agent) => parseRobots(decodeRobots(conformanceBytes(`robots-files/${file}`)), ORIGIN, agent);
  const ACCESS = [
    ['crawl-delay-group-merging.txt', 'mybot', '/private/', '/login/'],
    ['directive-typos-robots.txt', 'bot1', '/desallow/', '/useragent/'],
    ['directive-typos-robots.txt', 'bot4', '/useragent-no-colon/', '/dissalow/'],
    ['extension-robots.txt', 'mybot', '/private/', '/secret/'],
    ['extensions-group-merging.txt', 'any', '/a', '/llms.txt'],
    ['format-errors-robots.txt', 'bot1', '/no-colon/', '/no-colon-useragent/'],
    ['malformed-path.txt', 'any', '/wiki/Wikipedia_talk%253Mediation_Committee/', '/wiki/'],
    ['many-user-agents.txt', 'BlackWidow', '/', '/robots.txt'],
    ['merge-rules.txt', 'wget', '/tmp/bar', '/foo/bar'],
    ['precedence-of-rules.txt', 'testy', '/foo/baz', '/foo/bar'],
    ['rfc9309-example-longest-match-robots.txt', 'foobot', '/example/page/disallowed.gif', '/example/page/'],
    ['rfc9309-example-rule-group-merging.txt', 'ExampleBot', '/baz', '/qux'],
    ['rfc9309-example-simple-robots.txt', 'any', '/a.gif', '/publications/a.gif'],
    ['robots-with-utf16be-bom.txt', 'any', '/profile', '/'],
    ['robots-with-utf16le-bom.txt', 'any', '/profile', '/'],
    ['robots-with-utf8-bom.txt', 'any', '/profile', '/'],
    ['twitter.com-robots.txt', 'any', '/a?b', '/a'],
    ['wildcards.txt', 'any', '/gp/cart', '/'],
    ['www.flot.com-robots.txt', 'any', '/admin/', '/'],
  ];
  const OTHER_LINES = [
    ['astore.amazon.com-robots.txt', 'any', { crawlDelayMs: 5000 }],
    ['crawl-delay-group-merging.txt', 'mybot', { crawlDelayMs: 10_000 }],
    ['crawl-delay-group-merging.txt', 'yourbot', { crawlDelayMs: null }],
    ['crawl-delay-group-merging.txt', 'any', { crawlDelayMs: 30_000 }],
    ['dos-line-endings.txt', 'any', { crawlDelayMs: 1000 }],
    ['extended-standard-robots.txt', 'bot1', { crawlDelayMs: null, sitemaps: [] }],
    ['relative-sitemap-robots.txt', 'any', { sitemaps: [`${ORIGIN}/sitemap.xml`] }],
    ['sitemap-robots-dedup.txt', 'any', { sitemaps: ['http://example.org/sitemap.xml'] }],
    ['sitemap-robots.txt', 'any', { sitemaps: [expect.any(String), expect.stringContaining('MixedCased')] }],
  ];

  test.each(ACCESS)('%s tells %s to avoid %s but not %s', (file, agent, forbidden, allowed) => {
    expect(read(file, agent).forbids(ORIGIN + forbidden, 'standard')).not.toBeNull();
    expect(read(file, agent).forbids(ORIGIN + allowed, 'standard')).toBeNull();
  });

  test.each(OTHER_LINES)('%s gives %s %o', (file, agent, expected) =>
    expect(read(file, agent)).toMatchObject(expected),
  );

  test('every file has a case', () => {
    const covered = new Set([...ACCESS, ...OTHER_LINES].map(([file]) => file));
    expect([...covered].sort()).toEqual(conformanceFiles('robots-files'));
  });
});
