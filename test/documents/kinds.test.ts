import { expect, test } from 'vitest';
import { typeByBytes } from '../../src/core/documents/kinds.ts';
import { pdf, text } from './make-pdf.ts';
import { read } from './office/files.ts';

test.each([
  ['\n', 'text/html'],
  ['\uFEFF', 'text/html'],
  ['\uFEFF\r\n\uFEFF \t', 'text/plain'],
])('a PDF after %j that is served as %s is read', async (before, declared) => {
  const file = Buffer.concat([Buffer.from(before), pdf([text('All is well.', 72, 100)])]);
  expect((await read(file, 'get.php', declared)).markdown).toBe('All is well.');
});

test('a page that speaks of the header stays a page', () => {
  expect(typeByBytes('text/html', Buffer.from('\n<p>\n%PDF-1.4 begins a file.'), () => 'a.pdf')).toBe('text/html');
});

test.each([
  ['# Fees\n\nThey are <b>low</b>.', 'a.md', 'text/markdown'],
  [Buffer.from('\uFEFF<p>A page.', 'utf16le'), 'a.md', 'text/html'],
  ['# Fees', 'a.html', 'text/html'],
  ['\uFEFF\n<div>A page about the file.</div>', 'a.md', 'text/html'],
  ['Warning: no such index\n<!DOCTYPE html><p>A page.', 'a.md', 'text/html'],
  [`${' '.repeat(2000)}<p>A page.`, 'a.md', 'text/html'],
])('Markdown that is served as HTML is told from a page: case %#', (body, name, type) => {
  expect(typeByBytes('text/html', Buffer.from(body), () => name)).toBe(type);
});
