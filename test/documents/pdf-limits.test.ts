import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { MAX_PAGES } from '../../src/core/documents/pdf/read-pdf.ts';
import { readDocument } from '../../src/core/documents/read-document.ts';
import { MAX_HTML_CHARS } from '../../src/core/documents/reading.ts';
import { deflated, lines, pdf, stream, text } from './make-pdf.ts';

const read = (file: Uint8Array) => readDocument({ type: 'application/pdf' }, file);
const WORDS = text('All is well.', 72, 100);
const BOMB = deflateSync(Buffer.alloc(40 * 1024 * 1024, ' '));

test.each([
  ['a scan', 'no-text-layer', pdf(['0 0 100 100 re f'])],
  [
    'a font with no mapping',
    'no-text-layer',
    pdf([text('7KH\x03IHH\x03LV\x03\x14\x13', 72, 100, { font: 'unmapped' })]),
  ],
  ['a file with a password', 'encrypted', pdf([WORDS], { password: 'sesame' })],
  ['the start of a file', 'damaged', pdf([WORDS]).subarray(0, 60)],
  ['a header alone', 'damaged', Buffer.from('%PDF-1.7\n')],
])('%s is %s', async (_, noText, file) => {
  expect(await read(file)).toEqual({ noText, detail: expect.any(String) });
});

test("a file with only an owner's password is read, and so is one whose index is wrong", async () => {
  expect((await read(pdf([WORDS], { password: '' }))).html).toContain('All is well.');
  const shifted = pdf([WORDS]).toString('latin1').replace('\n', '\n% An editor put this in.\n');
  expect((await read(Buffer.from(shifted, 'latin1'))).html).toContain('All is well.');
});

test.each([
  ['packed once', stream(BOMB, '/Filter/FlateDecode')],
  ['of one long string', deflated(`BT /plain 1 Tf (${'a'.repeat(15e6)}) Tj ET`)],
  ['packed twice', stream(deflateSync(BOMB), '/Filter[/FlateDecode/FlateDecode]')],
  ['of runs', stream(deflateSync(Buffer.alloc(600_000, '\x81 ', 'latin1')), '/Filter[/FlateDecode/RunLengthDecode]')],
])('a bomb %s is refused, and costs only its page', async (_, object) => {
  expect(await read(pdf([{ object }]))).toMatchObject({ noText: 'too-large', detail: expect.stringContaining('MiB') });
  expect(await read(pdf([{ object }, WORDS]))).toEqual({
    html: expect.stringContaining('All is well.'),
    cut: expect.stringMatching(/^Page 1 could not be read in full. It unpacks/),
  });
});

test('drawings that call each other a billion times come to an end', async () => {
  const calls = (at: number) => (at < 30 ? `/X${2 * at + 6} Do /X${2 * at + 7} Do ${' '.repeat(20_000)}` : '');
  const objects = Array.from({ length: 62 }, (_, at) => stream(calls(at >> 1), '/Subtype/Form/BBox[0 0 1 1]'));
  expect(await read(pdf([WORDS, '/X4 Do', WORDS], { objects }))).toEqual({
    html: expect.stringContaining('All is well.'),
    cut: expect.stringContaining('Only its first 2 pages of 3 were read. It unpacks'),
  });
});

test('a broken page loses no other', async () => {
  const broken = [{ object: stream('not packed', '/Filter/FlateDecode') }, { object: '(no stream)' }, 'BT ) ] >> Tj'];
  expect((await read(pdf([...broken, WORDS]))).html).toContain('All is well.');
});

test('pages past the limit are left, and it says so', async () => {
  const { html, cut } = await read(pdf([...Array(MAX_PAGES - 1).fill(''), WORDS, text('Beyond', 72, 100)]));
  expect(html).toMatch(/All is well.<\/p>\s*$/);
  expect(cut).toContain(`Only its first ${MAX_PAGES} pages of ${MAX_PAGES + 1} were read.`);
});

test('text past the limit is left, and it says so', async () => {
  const object = deflated(lines(Array(50).fill('&'.repeat(2000)), 10, 100, { size: 0.4 }));
  const { html, cut } = await read(pdf(Array(9).fill({ object })));
  expect(html.length).toBeLessThanOrEqual(MAX_HTML_CHARS);
  expect(html.length).toBeGreaterThan(0.99 * MAX_HTML_CHARS);
  expect(cut).toContain(`cut at ${MAX_HTML_CHARS} bytes`);
});

test('pages that give no text are named, when others do', async () => {
  const unmapped = text('7KH\x03IHH\x03LV\x03\x14\x13'.repeat(3), 72, 200, { font: 'unmapped' });
  const { html, cut } = await read(pdf([WORDS, '0 0 100 100 re f', WORDS + unmapped]));
  expect(html).toContain('All is well.');
  expect(cut).toMatch(/^Pages 2, 3 gave little or no text/);
  expect((await read(pdf([WORDS]))).cut).toBeUndefined();
});
