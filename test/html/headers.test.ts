import { expect, test } from 'vitest';
import { refreshTarget } from '../../src/core/html/refresh.ts';
import { readRobotsHeader } from '../../src/core/html/robots-directives.ts';

test.each([
  [null, false, false],
  ['NoIndex', true, false],
  ['noarchive, nofollow', false, true],
  ['none', true, true],
  ['max-image-preview: none', false, false],
  ['otherbot: noindex, nofollow', false, false],
  ['nofollow, otherbot: noindex', false, true],
  ['otherbot: nofollow, EdgeCrawl: noindex', true, false],
  ['unavailable_after: Fri, 25 Jun 2027 15:00:00 GMT, noindex', true, false],
  ['edgecrawl: unavailable_after: 2027-06-25, nofollow', false, true],
])('X-Robots-Tag %j', (header, noindex, nofollow) => {
  expect(readRobotsHeader(header, 'edgecrawl')).toEqual({ noindex, nofollow });
});

test.each([
  ['0; url=/a?b;c', '/a?b;c'],
  [" 1.5 , URL = '/a b' ignored", '/a b'],
  ['0;url="/open', '/open'],
  ['3 /bare', '/bare'],
  ['0; urls.html', 'urls.html'],
  ['30', null],
  ['0; url=', null],
  ['url=/no-delay', null],
])('Refresh %j', (header, target) => {
  expect(refreshTarget(header)).toBe(target);
});
