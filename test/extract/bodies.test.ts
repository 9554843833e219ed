import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { imagesOf } from '../../src/core/extract/clean-html.ts';
import { CUT_NOTICE, MAX_HTML_BYTES, mainContent } from '../../src/core/extract/main-content.ts';
import { MAX_OUTPUT_CHARS } from '../../src/core/extract/output.ts';
import { MAX_ELEMENTS } from '../../src/core/extract/parse.ts';
import { markdown, prose, text } from './read.ts';

const url = 'https://example.com/';

test.each([
  ['text/plain', 'text/plain; charset=gbk', [0xc5, 0xc0, 0xb3, 0xe6], '爬虫'],
  ['text/markdown', undefined, '# *a*\n', '# *a*\n'],
  ['application/json', undefined, '{"a": "<é>"}', '{"a": "<é>"}'],
  ['text/html', undefined, [...Buffer.from('<meta charset=koi8-r>'), 0xc4, 0xc1], 'да'],
  ['text/html', undefined, '', ''],
  ['image/png', undefined, 'x', null],
  ['image/svg+xml', undefined, '<svg/>', null],
  ['application/pdf', undefined, '%PDF-', null],
])('a body of type %s', (type, typeHeader, bytes, expected) => {
  for (const form of ['text', 'markdown']) {
    expect(mainContent({ url, body: Buffer.from(bytes), type, typeHeader }, form)).toBe(expected);
  }
});

describe('hostile pages', { timeout: 60_000 }, () => {
  test.each(['<div>', '<b>', '<blockquote><ul><li>', '<table><td>'])(
    '%s nested 100,000 deep keeps its text',
    (tags) => {
      const content = markdown(`${tags.repeat(tags.includes('><') ? 33_334 : 100_000)}deep`);
      expect(content).toContain('deep');
      expect(content.length).toBeLessThan(100);
    },
  );

  test('spans cannot multiply cells', () => {
    expect(markdown(`<table><tr><th>a<th>b${'<tr><td colspan=99999 rowspan=99999>c'.repeat(100)}`).length).toBeLessThan(
      20_000,
    );
  });

  test('a long address cannot multiply the result', () => {
    const content = markdown(`<a href="/${'x'.repeat(1900)}">${'<p>a'.repeat(10_000)}`);
    expect(content.length).toBeLessThan(MAX_OUTPUT_CHARS + 100);
    expect(content.endsWith(CUT_NOTICE)).toBe(true);
  });

  test('a page past a limit says that it was cut', () => {
    expect(text('<i>a</i>'.repeat(MAX_ELEMENTS + 9)).endsWith(`aa\n\n${CUT_NOTICE}`)).toBe(true);
    expect(text(`a<!--${' '.repeat(MAX_HTML_BYTES)}-->b`)).toBe(`a\n\n${CUT_NOTICE}`);
  });

  test('long text is rewritten in slices with no seams', () => {
    expect(text('&eacute;ab '.repeat(30_000))).toBe('éab '.repeat(30_000).trim());
    expect(text(`<pre>${'a\r\n'.repeat(50_000)}`)).toBe('a\n'.repeat(50_000).trim());
  });

  test('no soup of tags throws', async () => {
    const names =
      'p a b li ul ol table tr td th caption pre svg math main nav article header h1 form template script title dl dt br'.split(
        ' ',
      );
    const extras = [
      'x',
      '<',
      '<!--',
      '&',
      prose('y'),
      '<meta property="og:type" content="article">',
      '<div class="ad" id="content">',
      '<td colspan=-1 rowspan=x>',
      '<a role=tab aria-controls=content>t</a>',
      '<div role=tabpanel>',
      '<button aria-expanded=false>',
      '<input type=radio id=r><label for=r>r</label>',
      '<div class=comments>',
      '<template shadowrootmode=open><slot>',
      '<!--$?--><template id="B"></template>',
      '<script>$RC("B","content")</script>',
    ];
    const piece = fc.constantFrom(
      ...names.flatMap((name) => [`<${name}>`, `</${name}>`, `<${name}/>`]),
      ...extras,
      ...extras,
      ...extras,
    );
    const property = fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
      for (const read of [text, markdown]) expect(read(pieces.join(''))).toBeTypeOf('string');
    });
    await fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 500) });
  });
});

test('the list of images has those with an empty data-src, or with only a srcset', () => {
  const body = Buffer.from('<img data-src="" src="a.png"><img srcset="b.png 1x, c.png 2x"><img data-src="d.png">');
  expect(imagesOf({ url, type: 'text/html', body })).toEqual([`${url}a.png`, `${url}c.png`, `${url}d.png`]);
});
