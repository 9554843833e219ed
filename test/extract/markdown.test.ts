import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { markdown, text } from './read.ts';

describe('blocks', () => {
  test.each([
    ['headings', '<h1>One</h1><h3>C<br>#</h3><h2> </h2>', '# One\n\n### C \\#'],
    ['permalinks', '<h2>Use<a href="#use">¶</a></h2><h2><a href="#b">Self</a></h2>', '## Use\n\n## Self'],
    ['breaks', '<p>a<br>b<br><br>c<hr>d', 'a  \nb\n\nc\n\n***\n\nd'],
    ['nested lists', '<ul><li>a<ol><li>b<li>c</ol><li>d</ul>', '- a\n  1. b\n  2. c\n- d'],
    ['a nested list that starts late', '<ul><li>a<ol start=9><li>b<li>c</ol></ul>', '- a\n\n  9. b\n  10. c'],
    ['code in an item', '<ol><li><p>Run<pre>a\n\n b</pre></ol>', '1. Run\n\n   ```\n   a\n\n    b\n   ```'],
    ['quotes', '<p>a<blockquote><p>b<p>c</blockquote>d', 'a\n\n> b\n>\n> c\n\nd'],
    [
      'definitions',
      '<dl><dt>Term<dd>Meaning<dt class="sig">f(<em>x</em>)<dd>Does</dl>',
      '**Term**\n\nMeaning\n\n`f(x)`\n\nDoes',
    ],
    [
      'fields',
      '<div><div>Status:</div><div>New</div></div><div><div>a</div><div>b</div></div>',
      'Status: New\n\na\n\nb',
    ],
    ['emphasis', '<b>a </b><i>b</i> <del>c</del> <b>d:</b>e', '**a** *b* ~~c~~ d:e'],
    ['code spans', '<code>a`b</code> <kbd><b>*</b></kbd>', '`` a`b `` `*`'],
    ['powers', '2<sup>10</sup>, note<sup>1</sup>', '2^10, note^1'],
    [
      'what does not show',
      'a<script>b</script><style>c</style><svg><title>d</title></svg><template><p>e</template>',
      'a',
    ],
    ['terminal escapes', 'a\x1b[31m<pre>b\x1b\x07</pre>', 'a\\[31m\n\n```\nb\n```'],
    ['XHTML', '<?xml version="1.0"?><script src="a"/><p><a id="x"/>b</p>', 'b'],
  ])('%s', (_, html, expected) => expect(markdown(html)).toBe(expected));

  test('text has the same blocks and no markup', () => {
    const html =
      '<h1>A *</h1><ul><li><a href="/b">b</a><img src=c alt=c></ul><pre> d\ne</pre><table><tr><th>f<th>g<tr><td>1<td>2</table>';
    expect(text(html)).toBe('A *\n\n- b\n\n d\ne\n\nf\tg\n1\t2');
  });
});

describe('code blocks', () => {
  test.each([
    ['<pre><code class="language-c++">x</code></pre>', 'c++'],
    [
      '<div class="highlight-python3 notranslate"><div class="highlight"><pre><span class="comment">x</span></pre></div></div>',
      'python',
    ],
    ['<div class="highlight-default"><div class="highlight"><pre>x</pre></div></div>', ''],
    ['<pre><code class="ruby syntaxhl">x</code></pre>', 'ruby'],
    ['<pre><code data-language="SQL">x</code></pre>', 'sql'],
    ['<div class="code-toolbar"><pre class="brush: js">\nx\n</pre><button>Copy</button></div>', 'js'],
    ['<div class="highlight-go"><table><tr><td class="linenos"><pre>1\n2</pre><td><pre>x</pre></table></div>', 'go'],
    ['<pre><span class="linenos">1</span>x</pre>', ''],
    ['<pre data-lang="a`&#10;b">x</pre>', ''],
  ])('%s', (html, language) => expect(markdown(`<p>a</p>${html}`)).toBe(`a\n\n\`\`\`${language}\nx\n\`\`\``));

  test('a fence is longer than any in the code', () => {
    expect(markdown('<pre>```\n&lt;b></pre>')).toBe('````\n```\n<b>\n````');
  });
});

describe('tables', () => {
  test.each([
    [
      'spans',
      '<tr><th>a<th>b<th>c<tr><td rowspan=2>d<td colspan=2>e<tr><td>f<td>g',
      '| a | b | c |\n| --- | --- | --- |\n| d | e |  |\n|  | f | g |',
    ],
    [
      'no header',
      '<caption>T</caption><tr><td>a|b<td><p>c<p>d<tr><td>e<td>f',
      'T\n\n|  |  |\n| --- | --- |\n| a\\|b | c d |\n| e | f |',
    ],
    ['an empty column', '<tr><th><th>a<th>b<tr><td><input><td>c<td>d', '| a | b |\n| --- | --- |\n| c | d |'],
    ['layout', '<tr><td><h2>a</h2><td><ul><li>b</ul><tr><td>c<td>d', '## a\n\n- b\n\nc\n\nd'],
  ])('%s', (_, rows, expected) => expect(markdown(`<table>${rows}</table>`)).toBe(expected));
});

describe('addresses', () => {
  test.each([
    ['<a href="../a b(1)?x=1&amp;y">t</a>', '[t](https://example.com/a%20b\\(1\\)?x=1&y)'],
    [
      '<a href="a"><img src="i.png" alt="[i]"></a><base href="//cdn.example/x/">',
      '[![\\[i\\]](https://cdn.example/x/i.png)](https://cdn.example/x/a)',
    ],
    ['<base href="javascript:1//"><a href="a">t</a>', '[t](https://example.com/docs/a)'],
    ['<a href=" Java&#9;Script:x()">t</a> <a href="data:text/html,x">u</a><img src="data:image/png,x">', 't u'],
    ['<img src="data:,x" data-src="/late.png"><img src="/pixel" width="1">', '![](https://example.com/late.png)'],
    ['Hi!<a href="mailto:a@example.com">t</a>', 'Hi\\![t](mailto:a@example.com)'],
    ['<a href="/a"><h2>t</h2>u</a>', '## [t](https://example.com/a)\n\n[u](https://example.com/a)'],
  ])('%s', (html, expected) => expect(markdown(html)).toBe(expected));
});

describe('read back by a Markdown parser', () => {
  const parser = new MarkdownIt({ html: true });
  const shown = (tokens) =>
    tokens
      .map((token) =>
        token.children ? shown(token.children) : /^(?:text|code_inline|fence)$/.test(token.type) ? token.content : '',
      )
      .join('');
  const bare = (words) => words.replace(/\s/g, '');
  const pieces = [
    '*',
    '**',
    '_',
    '`',
    '```',
    '~~',
    '[',
    ']',
    ']:',
    '(x)',
    '!',
    '\\',
    '|',
    '#',
    '>',
    '-',
    '---',
    '=',
    '+',
    ':',
    '1.',
    '2)',
    ' ',
    'a',
    '字',
    '😀',
    '€',
    '&',
    'lt;',
    '<b>',
    '<!--',
  ];
  const words = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((some) => some.join(''));
  const tags = fc.array(fc.constantFrom('b', 'i', 'del', 'code', 'a href="/x"', 'span', 'br'), { maxLength: 2 });
  const frames = [
    '<p>@',
    '<h2>@</h2>',
    '<ul><li>@</ul>',
    '<blockquote>@',
    '<pre>@',
    '<table><tr><th><th>@<tr><td><td></table>',
  ];

  test('any text in any markup comes back as that text', async () => {
    const property = fc.property(
      fc.constantFrom(...frames),
      fc.array(fc.tuple(tags, words), { maxLength: 6 }),
      (frame, runs) => {
        const inner = runs.map(([names, some]) =>
          names.reduce(
            (html, name) => `<${name}>${html}</${name.split(' ')[0]}>`,
            some.replaceAll('&', '&amp;').replaceAll('<', '&lt;'),
          ),
        );
        const tokens = parser.parse(markdown(frame.replace('@', () => inner.join(''))), {});
        expect(bare(shown(tokens))).toBe(bare(runs.map(([, some]) => some).join('')));
      },
    );
    await fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 2000) });
  });
});
