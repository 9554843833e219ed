import { describe, expect, test } from 'vitest';
import { index, markdown, prose, text } from './read.ts';

const inMain = (html) =>
  markdown(`<main><p>Start</p>${html}</main>`)
    .replace(/^Start\s*/, '')
    .replaceAll('https://example.com', '');
const reads = (cases) => test.each(cases)('%s', (_, html, expected) => expect(inMain(html)).toBe(expected));
const cell = (html) => inMain(`<table><tr><th>a<th>b<tr><td>c<td>${html}</table>`).split('| c |').at(-1).slice(1, -2);

describe('tabs', () => {
  const named = '**A**\n\none\n\n**B**\n\ntwo';
  const radio = (name) => `<input type=radio id=${name}><label for=${name}>${name}</label>`;
  reads([
    [
      'in order',
      '<ul role=tablist><li role=tab>A<li role=tab>B</ul><div><div role=tabpanel>one</div><div role=tabpanel hidden>two</div></div>',
      named,
    ],
    [
      'by id',
      '<div role=tablist><button role=tab aria-controls=b>B</button><button role=tab aria-controls=a>A</button></div><div id=a>one</div><div id=b hidden>two</div>',
      named,
    ],
    [
      'by id, in another order',
      '<div role=tablist><button role=tab aria-controls=b>B</button><button role=tab aria-controls=a>A</button></div><div role=tabpanel id=a>one</div><div role=tabpanel id=b hidden>two</div>',
      named,
    ],
    [
      'by label',
      '<div role=tablist><a role=tab id=b>B</a><a role=tab id=a>A</a></div><p role=tabpanel aria-labelledby=a>one<p role=tabpanel aria-labelledby=b>two',
      named,
    ],
    [
      'with repeated ids',
      '<div role=tablist><a role=tab id=a aria-controls=x>A</a><a role=tab id=b aria-controls=y>B</a></div><p role=tabpanel id=x>one<p role=tabpanel id=y>two</p>'.repeat(
        2,
      ),
      `${named}\n\n${named}`,
    ],
    [
      'toggled links',
      '<ul class="nav nav-tabs"><li><a data-toggle=tab href=#a>A</a><li><a data-toggle=tab href=#b>B</a></ul><div><div id=a>one</div><div id=b>two</div></div>',
      named,
    ],
    [
      'links to panes',
      '<ul class=tabs><li><a href=#a>A</a><li><a href=#b>B</a></ul><div id=a>one</div><div id=b style="display:none">two</div>',
      named,
    ],
    [
      'labels in a row',
      `<div><div>${radio('A')}${radio('B')}</div><div><div>one</div><div>two</div></div></div>`,
      named,
    ],
    ['labels between panels', `<div>${radio('A')}<div>one</div>${radio('B')}<div>two</div></div>`, named],
    [
      'plain buttons',
      '<div><div class=tab-bar><button>A</button><button>B</button></div><div>one</div><div hidden>two</div></div>',
      named,
    ],
    [
      'an accordion',
      '<div role=tablist><div><h3 role=tab>A</h3><div role=tabpanel>one</div></div><div><h3 role=tab>B</h3><div role=tabpanel>two</div></div></div>',
      named,
    ],
    [
      'one panel sent',
      '<div role=tablist><a role=tab>A</a><a role=tab aria-selected=true>B</a></div><p role=tabpanel>two',
      '**B**\n\ntwo',
    ],
    [
      'nested',
      '<div role=tablist><a role=tab>X</a><a role=tab>B</a></div><div role=tabpanel><div role=tablist><a role=tab>A</a></div><p role=tabpanel>one</div><p role=tabpanel>two',
      `**X**\n\n${named}`,
    ],
    [
      'code, without its label',
      `<div><div>${radio('A')}</div><div><div class=language-sh><button>Copy</button><span class=lang>sh</span><pre>ls</pre></div></div></div>`,
      '**A**\n\n```sh\nls\n```',
    ],
    [
      'custom elements',
      '<x-tabs><x-tab>A</x-tab><x-tab>B</x-tab><x-tab-panel>one</x-tab-panel><x-tab-panel>two</x-tab-panel></x-tabs>',
      named,
    ],
    [
      'spans',
      '<div class=tab-nav><span class=tab>A</span><span class=tab>B</span></div><div>one</div><div hidden>two</div>',
      named,
    ],
    [
      'names that a script would show',
      '<div class=tab data-title=A>one</div><div class=tab data-title=B hidden>two</div>',
      named,
    ],
    ['a form has none', `<form>${radio('A')}${radio('B')}<div>one</div><div>two</div></form>`, 'one\n\ntwo'],
    [
      'links to other pages are none',
      '<div role=tablist><a role=tab href=/a>A</a><a role=tab href=/b>B</a></div><p>one<p>two',
      'one\n\ntwo',
    ],
  ]);
});

describe('folds', () => {
  reads([
    ['details', '<details class=dropdown><summary>Q</summary><a href=/a>A</a></details>', '**Q**\n\n[A](/a)'],
    ['by id', '<button aria-controls=a>Q</button><div id=a hidden>A</div>', '**Q**\n\nA'],
    ['beside the button', '<button aria-expanded=false>Q</button><div style="display:none">A</div>', '**Q**\n\nA'],
    ['from a heading', '<h3><span><button aria-expanded=false>Q</button></span></h3><div hidden>A</div>', '### Q\n\nA'],
    ['a menu is none', '<button aria-controls=a>Menu</button><div id=a class=menu hidden><a href=/a>A</a></div>', ''],
    ['of links', '<button aria-controls=a>Q</button><div id=a hidden><a href=/a>A</a></div>', '**Q**\n\n[A](/a)'],
    ['by its box', '<div class=spoiler><button>Q</button><div hidden>A</div></div>', '**Q**\n\nA'],
    ['a dialog is none', '<button aria-controls=a>Open</button><div id=a role=dialog>A</div>', ''],
    ['a button with no panel', '<div><button class=collapsible>On this page</button></div><div>A</div>', 'A'],
    ['a button in a sentence', '<p>Press <button>Save</button> now', 'Press Save now'],
  ]);
});

describe('ticks', () => {
  reads([
    [
      'tasks',
      '<ul><li><label><input type=checkbox checked></label> a<li><input type=checkbox>b</ul>',
      '- [x] a\n- [ ] b',
    ],
    [
      'tasks as icons',
      '<ul><li><i class="fa fa-check-square"></i> a<li><i class="fa fa-square-o"></i> b</ul>',
      '- [x] a\n- [ ] b',
    ],
    [
      'a plan',
      '<ul><li><svg class=icon-check></svg> a<li><svg aria-label=No></svg> b<li><i class=fa-xmark></i><span class=sr-only>No</span> c</ul>',
      '- ✓ a\n- No b\n- No c',
    ],
    [
      'a price said once',
      '<div><span class=visually-hidden>£4.50</span><span aria-hidden=true>£4<sup>50</sup></span></div>',
      '£4.50',
    ],
    ['a rating', '<div><span role=img aria-label="4 of 5"><svg></svg></span></div>', '4 of 5'],
    ['a hint in a link', '<p><a href=/a>A<span class=sr-only>(opens a window)</span></a>', '[A](/a)'],
  ]);
  test.each([
    ['<svg aria-hidden=true></svg><span class=sr-only>Yes</span>', 'Yes'],
    ['<svg><title>Yes</title></svg><span class=sr-only>Yes</span>', 'Yes'],
    ['<span role=img aria-label=Yes></span>', 'Yes'],
    ['<i aria-hidden=true title=Yes></i>', 'Yes'],
    ['<span aria-label=Yes><svg></svg></span>', 'Yes'],
    ['<span aria-hidden=true>✔</span>', '✔'],
    ['<i class="bi bi-x"></i>', '✗'],
    ['<input type=checkbox disabled>', '[ ]'],
    ['<input type=checkbox name=ids>', ''],
  ])('a cell of %s', (html, expected) => expect(cell(html)).toBe(expected));
});

describe('formulas', () => {
  const half = '<mfrac><mn>1</mn><mn>2</mn></mfrac>';
  reads([
    [
      'MathML',
      `<math>${half}<msup><mn>10</mn><mn>23</mn></msup><msqrt><mi>x</mi></msqrt></math>`,
      '$`\\frac{1}{2} 10^{23} \\sqrt{x}`$',
    ],
    [
      'a power of a sum',
      '<math><msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup></math>',
      '$`{a + b}^2`$',
    ],
    [
      'KaTeX',
      `<span class=katex><math><semantics>${half}<annotation encoding=application/x-tex>1/2</annotation></semantics></math><span>21</span></span>`,
      '$`1/2`$',
    ],
    [
      'MathJax',
      `<mjx-container class=MathJax><svg></svg><math display=block>${half}</math></mjx-container>`,
      '```math\n\\frac{1}{2}\n```',
    ],
    ['a script', '<span class=MathJax_Preview>a</span><script type="math/tex">a<b</script>', '$`a<b`$'],
    [
      'beside its picture',
      '<span class=mwe-math-element><span style="display:none"><math alttext="{\\displaystyle a}"></math></span><img src=a alt=a></span>',
      '$`a`$',
    ],
    [
      'delimited',
      '<span class=arithmatex>\\(a_k\\)</span><div class=math><span>(1)</span>\\[b\\]</div>',
      '$`a_k`$\n\n(1)\n\n```math\nb\n```',
    ],
    ['raised and lowered', 'H<sub>2</sub>O, x<sup>n+1</sup>, 1<sup>st</sup>, A<sup>®</sup>', 'H_2O, x^(n+1), 1st, A®'],
    [
      'footnotes',
      '1990<sup><a href=#n>1</a></sup><ol><li id=n>Note <a href=#r>↩︎</a></ol>',
      '1990\\[[1](/docs/page#n)\\]\n\n1. Note',
    ],
  ]);
  test('plain text has bare TeX, and chemistry as it is typed', () => {
    expect(text(`CO<sub>2</sub> 10<sub>2</sub> <math>${half}</math>`)).toBe('CO2 10_2 \\frac{1}{2}');
  });
});

describe('images', () => {
  test.each([
    '<img alt=A src=/blank.gif data-original=/a.png>',
    '<img alt=A src=/small.png data-lazy-src=/a.png data-lazy=true>',
    '<img alt=A srcset="/s,1.png 100w, /a.png 900w,/m.png 300w">',
    '<img alt=A src="data:," data-srcset="/s.png, /a.png 2x">',
    '<noscript><img alt=A src=/a.png></noscript><img alt=A data-src=/a.png>',
    '<picture><source srcset=/a.png><img alt=A></picture>',
    '<img alt=A src=/spacer.gif><noscript><img alt=A src=/a.png></noscript>',
    '<img alt=A data-src=/a.png><noscript><img alt=A src=/a.png></noscript>',
    '<noscript><img alt=A src=/a.png></noscript><noscript><img src=/track></noscript>',
  ])('%s', (html) => expect(inMain(html)).toBe('![A](/a.png)'));
  test('one with no address has its description', () => {
    for (const read of [markdown, index]) expect(read('<img alt=A src="data:,">')).toBe('A');
  });
});

describe('pages that a browser puts together', () => {
  const pending = (id, fallback) => `<!--$?--><template id="${id}"></template>${fallback}<!--/$-->`;
  test('streamed parts replace their fallbacks', () => {
    const html = `<main>a ${pending('B:0', '<p>Wait</p><!--$-->wait<!--/$-->more')} d ${pending('B:9', 'never')}</main>
      <div hidden id="S:0"><p>b</p><template id="P:1"></template></div><div hidden id="S:1"><p>c</p></div>
      <script>$RS("S:1","P:1");$RC("B:0","S:0")</script>`;
    expect(markdown(html)).toBe('a\n\nb\n\nc\n\nd never');
  });
  test('a shadow tree shows its host’s children in its slots', () => {
    const html = `<x-card><template shadowrootmode=open><style>p{}</style><h2><slot name=t>no</slot></h2><slot></slot><p><slot name=u>c</slot></template>
      <p>b</p><span slot=t>a</span></x-card>`;
    expect(markdown(html)).toBe('## a\n\nb\n\nc');
  });
  test('chains of either cannot nest without end', () => {
    const parts = Array.from(
      { length: 5000 },
      (_, i) =>
        `<div hidden id="S:${i}"><div>x<template id="B:${i + 1}"></template></div></div><script>$RC("B:${i}","S:${i}")</script>`,
    );
    expect(markdown(`<template id="B:0"></template>${parts.join('')}`)).toContain('x');
    const host = `<x-a><template shadowrootmode=open>${'<div>'.repeat(40)}<slot></slot>${'</div>'.repeat(40)}</template>`;
    expect(markdown(`${host.repeat(50)}${prose('deep')}`)).toContain('deep');
  });
});
