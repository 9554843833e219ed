import { expect, test } from 'vitest';
import { isHtml, isText, mediaTypeOf } from '../../src/core/body/media-type.ts';

test.each([
  ['Text/HTML ; charset=utf-8', '%PDF-', 'text/html'],
  ['text/plain', '<html>', 'text/plain'],
  ['application/octet-stream', '<html>', 'application/octet-stream'],
  ['text/plain, text/html; a="b,c/d"', '', 'text/html'],
  [null, '\n <!DOCTYPE html>', 'text/html'],
  ['', '\xEF\xBB\xBF<p>hi', 'text/html'],
  ['html', '<A href=x>', 'text/html'],
  ['*/*', '<?xml version="1.0"?><urlset>', 'text/xml'],
  [null, '<?xml version="1.0"?><html>', 'application/xhtml+xml'],
  ['application/unknown', '%PDF-1.7', 'application/pdf'],
  [null, '\x89PNG\r\n\x1A\n', 'image/png'],
  [null, 'RIFF\0\0\0\0WEBPVP8', 'image/webp'],
  [null, 'BMW sells cars', 'text/plain'],
  [null, 'a\0b', 'application/octet-stream'],
])('%j with %j is %s', (header, body, type) => {
  expect(mediaTypeOf(header, Buffer.from(body, 'latin1'))).toBe(type);
});

test.each([
  ['text/html', true, true],
  ['application/xhtml+xml', true, true],
  ['text/csv', false, true],
  ['application/ld+json', false, true],
  ['application/pdf', false, false],
])('%s: HTML %s, text %s', (type, html, text) => {
  expect([isHtml(type), isText(type)]).toEqual([html, text]);
});
