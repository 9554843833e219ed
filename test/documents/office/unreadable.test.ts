import { expect, test } from 'vitest';
import { DOCUMENT_TYPES, typeByBytes } from '../../../src/core/documents/kinds.ts';
import { MAX_HTML_CHARS } from '../../../src/core/documents/reading.ts';
import { docx, paragraph, read, wordParts, xlsx, zip } from './files.ts';

const good = docx(paragraph('Words'));

test.each(['text/html', 'text/plain', 'application/zip', 'application/msword', DOCUMENT_TYPES.xlsx])(
  'a Word file that is served as %s is told by its bytes',
  (declared) => expect(typeByBytes(declared, good, () => 'a.pptx')).toBe(DOCUMENT_TYPES.docx),
);

test.each([
  ['an archive of documents', { 'a.docx': good, 'word/document.xml': '<a/>', '_rels/.rels': '' }],
  ['a jar', { 'META-INF/MANIFEST.MF': '', 'template.docx': good }],
  ['an odt or epub file', { mimetype: 'application/epub+zip', 'content.xml': '<a/>' }],
  ['another kind of package', { '[Content_Types].xml': '<Types/>', 'xl/_rels/a': '' }],
])('%s is no document', (_, parts) => {
  expect(typeByBytes('application/zip', zip(parts, 0), () => 'a.docx')).toBe('application/zip');
});

test('a file that is cut, altered or incomplete is damaged', async () => {
  const parts = wordParts(paragraph('Words'));
  const altered = zip(parts, 0);
  altered.write('V', altered.indexOf('Words'));
  const { 'word/main.xml': main, ...rest } = parts;
  for (const file of [good.subarray(0, -30), altered, zip(rest), zip({ ...rest, 'word/main.xml': main.slice(0, -20) })])
    expect(await read(file)).toMatchObject({ noText: 'damaged' });
});

test('a bomb is unpacked only up to the limit, whatever size it claims', async () => {
  const bomb = docx(paragraph('Start') + `<w:x/>${' '.repeat(1_000_000)}`.repeat(68));
  bomb.writeUInt32LE(100, bomb.lastIndexOf('word/main.xml') - 46 + 24);
  expect(await read(bomb)).toMatchObject({ markdown: 'Start', cut: expect.stringContaining('64 MB') });
});

test.each([
  ['parts', () => zip(Object.fromEntries(Array.from({ length: 20_001 }, (_, at) => [at, ''])), 0)],
  ['nested', () => docx('<w:x>'.repeat(1000))],
  ['One piece', () => docx(`<w:p a="${'a'.repeat(3_000_000)}"/>`)],
  ['too large to hold', () => docx(paragraph('<w:r/>'.repeat(200_000)))],
])('a file past a limit is too large: %s', async (words, make) => {
  expect(await read(make(), 'a.docx')).toEqual({ noText: 'too-large', detail: expect.stringContaining(words) });
});

test('a string or an address that is used without end fills the page and no more', async () => {
  const rows = `<row>${'<c t="s"><v>0</v></c>'.repeat(10_000)}</row>`;
  const markdown = Buffer.from(`[a]: /${'x'.repeat(100_000)}\n\n${'[a] '.repeat(10_000)}`);
  for (const file of [xlsx([{ rows }], { strings: `<si><t>${'word '.repeat(6000)}</t></si>` }), markdown]) {
    const { html, cut } = await read(file, 'a.md');
    expect(html.length).toBeLessThanOrEqual(MAX_HTML_CHARS);
    expect(cut).toContain(`${MAX_HTML_CHARS} characters`);
  }
});
