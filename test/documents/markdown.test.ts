import { expect, test } from 'vitest';
import { read } from './office/files.ts';

const SOURCE = '---\ntitle: "Café"\n---\n# Größe\n\n- one\n- two\n';

test.each([
  ['a byte order mark', Buffer.from(`\uFEFF${SOURCE}`)],
  ['UTF-16', Buffer.from(`\uFEFF${SOURCE}`, 'utf16le')],
  ['CRLF', Buffer.from(SOURCE.replaceAll('\n', '\r\n'))],
  ['CR', Buffer.from(SOURCE.replaceAll('\n', '\r'))],
  ['windows-1252', Buffer.from(SOURCE, 'latin1')],
])('a file with %s reads like a clean one', async (_, bytes) => {
  expect(await read(bytes, 'a.md')).toMatchObject({ title: 'Café', markdown: '# Größe\n\n- one\n- two' });
});

test('the first heading is the title, without its badges and tags', async () => {
  const source = '# <a id="top"></a>The `ferry` ![build](b.svg)\n';
  expect((await read(Buffer.from(source), 'a.md')).title).toBe('The ferry');
});
