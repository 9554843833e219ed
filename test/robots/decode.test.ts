import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeRobots, MAX_ROBOTS_BYTES } from '../../src/core/robots/decode.ts';

const TEXT = 'User-agent: *\nDisallow: /é新😀\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8 with a BOM', Buffer.from(`\uFEFF${TEXT}`)],
  ['half a BOM', Buffer.concat([Buffer.from([0xef, 0xbb]), Buffer.from(TEXT)])],
  ['UTF-16LE', utf16(`\uFEFF${TEXT}`)],
  ['UTF-16BE', utf16(`\uFEFF${TEXT}`).swap16()],
  ['UTF-16LE without a BOM', utf16(TEXT)],
  ['UTF-16BE without a BOM', utf16(TEXT).swap16()],
  ['CR', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['CRLF', Buffer.from(TEXT.replaceAll('\n', '\r\n'))],
  ['control bytes', Buffer.from(`\0${TEXT}\x1a`)],
])('reads %s', (_, bytes) => expect(decodeRobots(bytes)).toBe(TEXT));

test('bytes that are not UTF-8 become escapes', () => {
  expect(decodeRobots(Buffer.from('/caf\xe9 /\xc3\xa9 /\xed\xa0\x80', 'latin1'))).toBe('/caf%E9 /é /%ED%A0%80');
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
