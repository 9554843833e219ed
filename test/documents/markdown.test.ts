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

const markdownOf = async (source) => (await read(Buffer.from(source), 'a.md')).markdown.replaceAll('\\', '');

test.each([
  ...'title script textarea iframe style xmp plaintext template svg select nav dialog'
    .split(' ')
    .flatMap((name) => [`Put a <${name}> tag in the page.`, `<${name}> is a tag.`]),
  'Write <title>Home</title> or <video controls> there.',
  'It gives a List<String>.',
])('a tag that prose names is text: %s', async (prose) => {
  const source = `# Guide\n\n${prose}\n\n## Second\n\nThe rest, with \`<script></script>\`.`;
  expect(await markdownOf(source)).toBe(source);
});

test('HTML that is meant as such is not shown, and an unclosed tag in it hides nothing', async () => {
  const source = `# The <title> tag\n\n<style>\na {}\n\nb {}\n</style>\n\n<script>run()</script>\n
<a name="x">Some <b>bold</b> words.\n\n<div>A <TEXTAREA> box</div>\n\nEnd`;
  expect(await markdownOf(source)).toBe('# The <title> tag\n\nSome **bold** words.\n\nA <TEXTAREA> box\n\nEnd');
});
