import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { readSitemap } from '../../src/core/sitemap/read-sitemap.ts';
import { conformanceBytes, conformanceTitle, hasConformance } from '../support/conformance.ts';

const expected = hasConformance ? JSON.parse(conformanceBytes('sitemaps/expected.json').toString()) : {};

describe.skipIf(!hasConformance)(conformanceTitle("crawler-commons' sitemaps, with no exception"), () => {
  it('covers the whole set', () => expect(Object.keys(expected).length).toBeGreaterThanOrEqual(19));

  it.each(Object.keys(expected))('%s', async (file) => {
    const { type, urls: count, served_at: servedAt } = expected[file];
    const body = Readable.from([conformanceBytes(`sitemaps/${file}`)]);
    const reading = await readSitemap(body, servedAt ?? 'http://www.example.com/sitemap');
    const found = type === 'index' ? reading.sitemaps : reading.urls;
    expect(reading).toMatchObject({ type, truncated: false });
    if (count === null) expect(found).not.toEqual([]);
    else expect(found).toHaveLength(count);
  });
});
