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

test.each([
  ['---\ntitle: >-\n  A folded\n  title\nb: c\n---\n# No', 'A folded title'],
  ['---\ntitle: A long\n  title # why\n---\n# No', 'A long title'],
  ["---\ntitle: 'It''s #1' # why\n---\n# No", "It's #1"],
  ['+++\ntitle = "Say \\"C#\\""\n+++\n# No', 'Say "C#"'],
  ['---\ntitle: ""\n---\n# Heading', 'Heading'],
  ['<h1 align="center">\n<img src="a.png"><br>Caf&eacute;\n</h1>\n\n## Install', 'Café'],
  ['<h1><img src="a.png"></h1>\n\n## Install', 'Install'],
  ['<!-- <h1>Old name</h1> -->\n\n# Real', 'Real'],
  ['<h1>edge<b>crawl</b></h1>', 'edgecrawl'],
  ['+++\ntitle = """Hi there"""\n+++\n# No', 'Hi there'],
])('the title of %j is %s', async (source, title) => {
  expect((await read(Buffer.from(source), 'a.md')).title).toBe(title);
});

test.each(['<Video src="a.mp4" />', '<video src="a.mp4"/>', '<Select />', 'See <svg /> it.'])(
  'nothing after %s is lost',
  async (tag) => {
    expect(await markdownOf(`# Guide\n\n${tag}\n\nThe rest.`)).toContain('The rest.');
  },
);

test('a component that is named like an element keeps its words', async () => {
  const source = '# Guide\n\n<Aside type="tip">\nBack up first.\n</Aside>\n\nPress <Button>Save</Button> now.';
  expect(await markdownOf(source)).toBe('# Guide\n\nBack up first.\n\nPress Save now.');
});

test('a footnote of one word is no link', async () => {
  const source = 'So it is said.[^1]\n\n[^1]: Ibid.';
  expect(await markdownOf(source)).toBe(source);
});

test.each([
  ['[^1]: Ibid.\n[a]: https://a.test/a\n\n[link][a]', '[link](https://a.test/a)'],
  ['See <a href=https://a.test/>Docs</a>.', '[Docs](https://a.test/)'],
  ['<Table><Tr><Th>a</Th><Th>b</Th></Tr><Tr><Td>c</Td><Td>d</Td></Tr></Table>', '| c | d |'],
  ['See <Img src="https://a.test/a.png" alt="pic"/>', '![pic](https://a.test/a.png)'],
])('%j keeps its meaning', async (source, kept) => {
  expect(await markdownOf(source)).toContain(kept);
});
