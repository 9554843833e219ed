import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { chunksOf, MAX_CHUNKS } from '../../src/core/extract/chunks.ts';
import { CUT_NOTICE, mainContent } from '../../src/core/extract/main-content.ts';
import { stored } from './read.ts';

const URL = 'https://example.com/guide';
const SEEDED = { seed: 13, numRuns: 200 };
const chunks = (html, max = 500) => chunksOf(stored(`<main>${html}</main>`), max, URL);
const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const newIn = (after, before) => after.filter(({ id }) => !before.some((old) => old.id === id));

describe('sections', () => {
  it('have their path of plain headings, and a bare heading joins the next', () => {
    const html =
      '<h1>Guide</h1><h2 id="a">Use <code>a*b</code></h2><p>One</p><h3>Deep</h3><p>Two</p><h2 id="é 1">End</h2><p>Three</p>';
    expect(chunks(html)).toMatchObject([
      { url: `${URL}#a`, headings: ['Guide', 'Use a*b'], markdown: '# Guide\n\n## Use `a*b`\n\nOne' },
      { url: `${URL}#a`, headings: ['Guide', 'Use a*b', 'Deep'] },
      { url: `${URL}#%C3%A9%201`, headings: ['Guide', 'End'] },
    ]);
  });

  it.each([
    [
      'Sphinx',
      '<section id="x"><span id="label"></span><h2>Name<a class="headerlink" href="#x">¶</a></h2><p>Text</p></section>',
    ],
    ['MkDocs', '<h2 id="x">Name<a class="headerlink" href="#x">¶</a></h2><p>Text</p>'],
    ['MediaWiki', '<h2><span id="old"></span><span class="mw-headline" id="x">Name</span></h2><p>Text</p>'],
    ['Docusaurus', '<h2 class="anchor" id="x">Name<a href="#x" class="hash-link">&#8203;</a></h2><p>Text</p>'],
    ['a named link', '<a name="x"></a>\n<h2>Name</h2><p>Text</p>'],
  ])('have the anchor that %s writes', (_, html) => {
    expect(chunks(html)).toMatchObject([{ url: `${URL}#x`, headings: ['Name'] }]);
  });

  it('are found in Markdown, but not in its code or in plain text', () => {
    const body = 'Top\r\n===\r\n\r\n```sh\r\n# comment\r\n```\r\n\r\n## [A](/a) `b_c` *d* {#x}\r\nText\r\n';
    const paths = (type) => chunksOf(stored(body, type), 500, URL).map(({ url, headings }) => [url, headings]);
    expect(paths('text/markdown')).toEqual([
      [URL, ['Top']],
      [`${URL}#x`, ['Top', 'A b_c d']],
    ]);
    expect(paths('text/plain')).toEqual([[URL, []]]);
    expect(paths('image/png')).toEqual([]);
  });

  it('end with a notice when there are too many', () => {
    const all = chunksOf(stored('# a\nb\n'.repeat(MAX_CHUNKS + 5), 'text/markdown'), 500, URL);
    expect([all.length, all.at(-1).markdown]).toEqual([MAX_CHUNKS, CUT_NOTICE]);
  });
});

describe('long blocks', () => {
  it('fences each piece of code again, in a list too', () => {
    const lines = range(60, (i) => `  call(${i});`);
    const code = `<pre class="language-js">${lines.join('\n')}</pre>`;
    for (const html of [`<h2>Code</h2>${code}`, `<ul><li>${code}</li></ul>`]) {
      const tokens = chunks(html, 150).map(({ markdown }) =>
        new MarkdownIt().parse(markdown, {}).find(({ type }) => type === 'fence'),
      );
      expect(new Set(tokens.map(({ info }) => info))).toEqual(new Set(['js']));
      expect(tokens.map(({ content }) => content).join('')).toBe(`${lines.join('\n')}\n`);
    }
  });

  it("repeats a table's header", () => {
    const all = chunks(`<table><tr><th>A<th>B${range(40, (i) => `<tr><td>${i}<td>cell`).join('')}</table>`, 120);
    expect(all.length).toBeGreaterThan(3);
    for (const { markdown } of all) expect(markdown).toMatch(/^\| A \| B \|\n\| --- \| --- \|(\n\| \d+ \| cell \|)+$/);
  });

  it('gives a heading the start of a paragraph that would not fit beside it', () => {
    expect(chunks(`<h2>A long name</h2><p>${'word '.repeat(20)}</p>`, 100)[0].markdown).toContain('name\n\nword');
  });
});

describe('any page', () => {
  const words = (maxLength) =>
    fc
      .array(
        fc.oneof(
          fc.stringMatching(/^[a-z]{1,9}\.?$/),
          fc.nat(70).map((n) => '😀'.repeat(n + 1)),
        ),
        { minLength: 1, maxLength, size: 'max' },
      )
      .map((all) => all.join(' '));
  const several = (each) => fc.array(each, { minLength: 1, maxLength: 12 });
  const leaf = fc.oneof(
    words(40).map((text) => `<p>${text}</p>`),
    several(words(4)).map((lines) => `<pre>${lines.join('\n')}</pre>`),
    several(words(4)).map(
      (rows) => `<table><tr><th>A<th>B${rows.map((row) => `<tr><td>${row}<td>x`).join('')}</table>`,
    ),
  );
  const block = fc.oneof(
    leaf,
    leaf.map((html) => `<blockquote>${html}</blockquote>`),
    several(leaf).map((items) => `<ol><li>${items.slice(0, 3).join('<li>')}</ol>`),
    fc.tuple(fc.integer({ min: 1, max: 4 }), words(3)).map(([level, text]) => `<h${level}>${text}</h${level}>`),
  );
  const size = fc.integer({ min: 100, max: 900 });
  const said = (text) => text.replace(/[^a-z.😀]/gu, '');

  it('keeps every word in order, within the size, with its code and rows whole', async () => {
    const property = fc.property(several(block), size, (blocks, max) => {
      const all = chunks(blocks.join(''), max);
      const whole = mainContent(stored(`<main>${blocks.join('')}</main>`), 'markdown');
      const texts = all.map(({ markdown }) => markdown);
      expect(said(texts.join(''))).toBe(said(whole));
      expect(texts.filter((text) => text.length > max || !text.isWellFormed() || !text.trim())).toEqual([]);
      expect(new Set(all.map(({ id }) => id).filter((id) => /^[\w-]+$/.test(id))).size).toBe(all.length);
      const units = whole.match(/^.*```\n[^`]*```$|^.*\|$/gm) ?? [];
      expect(units.filter((unit) => unit.length <= max && !texts.some((text) => text.includes(unit)))).toEqual([]);
    });
    await fc.assert(property, SEEDED);
  });

  it('holds the size and loses nothing of broken Markdown', async () => {
    const bits = fc.constantFrom(
      '```',
      '~~~~',
      '\n',
      '\n',
      '\r\n',
      '# ',
      '|',
      '|-|',
      '===',
      '> ',
      '- ',
      ' ',
      '😀'.repeat(30),
      '😀',
    );
    const property = fc.property(fc.array(bits, { maxLength: 200, size: 'max' }), (parts) => {
      const texts = chunksOf(stored(parts.join(''), 'text/markdown'), 100, URL).map(({ markdown }) => markdown);
      expect(texts.filter((text) => text.length > 100 || !text.isWellFormed())).toEqual([]);
      expect(said(texts.join('')).length).toBeGreaterThanOrEqual(said(parts.join('')).length);
    });
    await fc.assert(property, { ...SEEDED, numRuns: 2000 });
  });

  it("leaves other sections' ids alone when one is edited", async () => {
    const property = fc.property(several(leaf), leaf, fc.nat(), size, (bodies, added, pick, max) => {
      const edited = pick % bodies.length;
      const others = (extra) =>
        chunks(
          bodies.map((body, i) => `<h2 id="s${i}">S${i}</h2>${i === edited ? extra : ''}${body}`).join(''),
          max,
        ).filter(({ url }) => url !== `${URL}#s${edited}`);
      expect(others(added)).toEqual(others(''));
    });
    await fc.assert(property, SEEDED);
  });
});

describe('ids', () => {
  it.each([
    ['paragraphs', '<p>'],
    ['sentences', ' '],
  ])('mostly stay in a long section of %s', (_, between) => {
    const sentences = range(400, (i) => `Sentence ${i} says a thing or two about ${i * 7919}.`);
    const before = chunks(sentences.join(between));
    const changed = range(
      20,
      (i) =>
        newIn(chunks(sentences.toSpliced(i * 15, 0, 'A new one comes in between the others.').join(between)), before)
          .length,
    );
    expect(before.length).toBeGreaterThan(40);
    expect(changed.reduce((sum, count) => sum + count) / changed.length).toBeLessThan(2.5);
  });

  it('differ between repeats and between pages', () => {
    const page = stored('<h2>A</h2><p>Same</p>'.repeat(3));
    const ids = [URL, `${URL}2`].flatMap((url) => chunksOf(page, 500, url).map(({ id }) => id));
    expect(new Set(ids).size).toBe(6);
  });
});
