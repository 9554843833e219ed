import { expect, test } from 'vitest';
import { readPage } from '../../src/core/html/read-page.ts';
import { Lessons } from '../../src/core/traps/lessons.ts';
import { SeenFilter } from '../../src/core/traps/seen-filter.ts';
import { shapeOf } from '../../src/core/traps/shape.ts';
import { dedupeKey } from '../../src/core/url/key.ts';
import { html, type Pages, REAL, range, TRAPS, words } from './sites.ts';

const DEDUPE = { ignoreScheme: false, ignoreTrailingSlash: false, ignoreParams: [] };
const ORIGIN = 'http://site.test';

/** Breadth first, as admission and a host would do it. Now and then the lessons go through storage. */
function crawl(start: string, pages: Pages, lessons = new Lessons()) {
  const leads = new Map([[ORIGIN + start, { url: ORIGIN + start, strayFrom: undefined }]]);
  const fetched: string[] = [];
  const refusals: string[] = [];
  for (const [key, { url, strayFrom }] of leads) {
    const refusal = lessons.judge({ key, strayFrom });
    if (refusal) refusals.push(refusal);
    if (refusal) continue;
    if (fetched.push(url) > 2000) break;
    const { title, blocks, links, fingerprint } = readPage(Buffer.from(pages(new URL(url))), url, 'utf-8', 'edgecrawl');
    const isBarren = lessons.learn({ key, strayFrom }, { url, fingerprint, blocks: [title, ...blocks] });
    if (fetched.length % 17 === 0) lessons = new Lessons(JSON.parse(JSON.stringify(lessons.toSaved())));
    for (const link of links) {
      const known = leads.get(dedupeKey(link, DEDUPE));
      if (!known) leads.set(dedupeKey(link, DEDUPE), { url: link, strayFrom: isBarren ? shapeOf(url) : undefined });
      else if (!isBarren) known.strayFrom = undefined;
    }
  }
  return { fetched, refusals, lessons };
}

test.each(Object.entries(TRAPS))('leaves %s', (_name, [start, most, pages]) => {
  const { fetched, refusals } = crawl(start, pages);
  expect(fetched.length).toBeLessThanOrEqual(most);
  expect(refusals[0]).toMatch(/\/\w+.*had (no new main content|nothing new)/);
});

test.each(Object.entries(REAL))('loses nothing of %s', (_name, [start, count, pages]) => {
  const { fetched } = crawl(start, pages);
  expect(new Set(fetched.map((url) => url.replace(/&visit=.*/, ''))).size).toBe(count);
  expect(fetched.length).toBeLessThanOrEqual(count + 10);
});

test('what is learned stays small, however much is seen', () => {
  const { fetched, lessons } = crawl('/', (url) =>
    html(
      'Page',
      range(60, (n) => `<p>${words(url.href + n, 1)}</p>`).join(''),
      range(2, (n) => `/${words(url.href + n, 1)}/x`),
    ),
  );
  expect(fetched.length).toBeGreaterThan(2000);
  expect(JSON.stringify(lessons.toSaved()).length).toBeLessThan(100_000);
});

test('the filter keeps what it meets often, and seldom claims what it has not met', () => {
  const filter = new SeenFilter();
  filter.add('footer');
  for (let n = 0; n < 200_000; n++) {
    filter.add(`block ${n}`);
    if (n % 500 === 0) expect(filter.add('footer')).toBe(false);
  }
  expect(range(10_000, (n) => filter.hasFirmly(`other ${n}`)).filter(Boolean).length).toBeLessThan(3);
});
