import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeRobots, MAX_ROBOTS_BYTES } from '../../src/core/robots/decode.ts';
import { parseRobots } from '../../src/core/robots/rules.ts';

const TEXT = 'User-agent: *\nDisallow: /é新😀\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8 with a BOM', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16LE', utf16(`\uFEFF${TEXT}`)],
  ['UTF-16BE', utf16(`\uFEFF${TEXT}`).swap16()],
  ['CR', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['CRLF', Buffer.from(TEXT.replaceAll('\n', '\r\n'))],
  ['control bytes', Buffer.from(`\0${TEXT}\x1a`)],
])('reads %s', (_, bytes) => expect(decodeRobots(bytes)).toBe(TEXT));

test('bytes that are not UTF-8 become escapes', () => {
  expect(decodeRobots(Buffer.from('/caf\xe9 /\xc3\xa9 /\xed\xa0\x80', 'latin1'))).toBe('/caf%E9 /%C3%A9 /%ED%A0%80');
});

test.each([
  ['half a BOM', Buffer.from('\xEF\xBBUser-agent: *\nDisallow: /caf\xC3\xA9', 'latin1'), '/caf%C3%A9'],
  ['a Latin-1 comment in UTF-8', Buffer.from('# \xE9\nUser-agent: *\nDisallow: /caf\xC3\xA9', 'latin1'), '/caf%C3%A9'],
  ['UTF-16LE without a BOM', utf16('User-agent: *\r\nDisallow: /a'), '/a'],
  ['UTF-16BE without a BOM', utf16('User-agent: *\r\nDisallow: /a').swap16(), '/a'],
])('obeys a file with %s', (_, bytes, path) => {
  const rules = parseRobots(decodeRobots(bytes), 'http://a.test', 'edgecrawl');
  expect(rules.forbids(`http://a.test${path}`, 'standard')).not.toBeNull();
});

test('a line cut by the cap is dropped', () => {
  const whole = `${'#'.repeat(MAX_ROBOTS_BYTES - 9)}\n`;
  expect(decodeRobots(Buffer.from(`${whole}Allow: /public\n`))).toBe(whole);
  expect(decodeRobots(Buffer.from(`${whole}Allow: /`))).toBe(whole);
});

test('any bytes give well-formed, printable text', async () => {
  const property = fc.property(fc.uint8Array({ maxLength: 60 }), (bytes) => {
    const text = decodeRobots(bytes);
    return text.isWellFormed() && !/[^\P{Cc}\t\n]/u.test(text);
  });
  await fc.assert(property, { seed: 5, numRuns: 2000 });
});
