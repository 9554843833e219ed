import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readArticles } from '../../bench/extraction/articles.ts';
import { overall, scorePage } from '../../bench/extraction/shingles.ts';
import { mainContent } from '../../src/core/extract/main-content.ts';
import { conformanceTitle, hasConformance } from '../support/conformance.ts';
import { index, markdown, prose, text } from './read.ts';

const ARTICLE = '<title>Big news - Paper</title><meta property="og:type" content="article">';
const DATED = `${ARTICLE}<meta property="article:published_time" content="2020-01-01">`;
const links = (word, count = 5) => `<ul>${`<li><a href="/x">${word} and its title</a>`.repeat(count)}</ul>`;
const kept = (word, count = 1) => prose(`KEEP${word}`).repeat(count);

// Each page must yield every word that starts with KEEP, and no DROP.
test.each([
  [
    'landmarks',
    `<header>DROP</header><main>${kept(1)}<nav>DROP</nav><aside role="note">KEEP2</aside></main>${prose('DROP')}`,
  ],
  [
    'named chrome',
    `<div id="header"><a href="/">DROP</a></div><div class="cookie-bar">${prose('DROP')}</div>${kept(1)}<div id="siteFooter">DROP</div>`,
  ],
  ['a short page with a long menu', `<nav>${links('DROP', 200)}</nav><p>KEEP1</p>`],
  [
    'a wrapper named like chrome',
    `<div class="content-sidebar"><h1>KEEP1</h1>${kept(2)}<div class="sidebar">DROP</div></div><footer>DROP</footer>`,
  ],
  ['a menu that is never closed', `<div id="top">KEEP0</div><nav>${kept(1, 6)}`],
  ['a page in one form', `<form>${kept(1)}</form><form><label>DROP</label><input></form>`],
  [
    'chapters named like chrome',
    `<main>${kept(1)}<section id="cookies">${kept(2)}</section><div id="footer"><h2>Footer</h2>${kept(3)}</div></main>`,
  ],
  [
    'hidden and folded text',
    `${kept(1)}<p hidden>DROP<div class="collapsed-text" style="display:none">${kept(2)}</div>`,
  ],
  ['a menu of dishes', `${kept(1)}<div class="menu">KEEP2 soup</div><div class="menu">${links('DROP')}</div>`],
  ['an index', `<div class="nav">${links('DROP')}</div><h1>KEEP1</h1>${kept(2)}${links('KEEP3', 50)}`],
  ['a table of contents', `<main><h1>KEEP1</h1><nav>${links('KEEP2', 50)}</nav></main>`],
  [
    "a page's own header",
    `<title>KEEP1</title><div id="header"><h1>KEEP1 manual</h1></div><div id="content">${kept(2)}</div>`,
  ],
  ["the site's name", `<title>Setup - DROP</title><header><h1>DROP</h1></header><h2>KEEP1</h2>${kept(2)}`],
  ['a layout table', `<table><tr><td>${links('DROP')}<td>${kept(1, 8)}${links('KEEP2')}</table>`],
  [
    'an issue with attributes and comments',
    `<div id="main"><div id="sidebar">DROP</div><div id="content"><div class="contextual">DROP</div><p class="author">KEEP1</p>
    <div class="attributes">KEEP2</div><div>${kept(3, 20)}</div><div class="tabs">${links('DROP', 2)}</div><div id="comments">KEEP4</div></div></div>`,
  ],
  [
    'an article',
    `${ARTICLE}<div>${prose('DROP')}${links('DROP')}</div><article><div class="byline">DROP</div>${kept(1, 3)}<p>Advertisement</p>
    <div class="social-embed"><blockquote>KEEP2</blockquote></div><h3>DROP</h3>${links('DROP', 2)}</article>`,
  ],
  [
    'an article in parts',
    `${ARTICLE}<div><div class="part">${kept(1, 9)}</div><div class="ad">DROP</div><div class="part">${kept(2)}</div></div>`,
  ],
  [
    'an article known by its markup',
    `<div class="entry-content">${kept(1, 3)}</div><div class="author-bio">${prose('DROP')}</div>`,
  ],
  [
    'a manual that says it is an article',
    `${ARTICLE}<main>${kept(1)}<section>${kept(2, 9)}<pre>KEEP3</pre></section><section><h2><a href="#a">KEEP4</a></h2>${kept(5)}${links('KEEP6', 2)}</section></main>`,
  ],
  [
    'an article known by its byline',
    `<article><p class="byline">DROP</p>${kept(1, 3)}</article><div>${prose('DROP')}</div>`,
  ],
  [
    'a thread of signed posts',
    `<article><p class="author">KEEP1</p>${kept(2, 5)}</article><article>${kept(3)}</article>`,
  ],
  [
    'a short article far above longer text',
    `${ARTICLE}<h1>Big news</h1><div>${kept(1, 2)}</div>${links('DROP', 400)}<div>${prose('DROP').repeat(3)}</div>`,
  ],
  ['an index that says it is an article', `${ARTICLE}<main>${kept(1, 2)}${links('KEEP2', 50)}</main>`],
  [
    'a thread that says it is an article',
    `${ARTICLE}<div itemtype="https://schema.org/QAPage">${kept(1, 5)}<div class="comment">KEEP2</div></div>`,
  ],
  [
    'sections named like chrome',
    `<main>${kept(1)}<div class="gdpr-rights">${kept(2)}</div><div class="card-footer">KEEP3</div><section id="navigation"><h2>Navigation</h2>${links('KEEP4')}</section></main>`,
  ],
  ['the same with no main', `${kept(1)}<div class="cookie-policy"><h2>KEEP2</h2>${kept(3)}</div>${kept(4, 9)}`],
  [
    'chrome in main',
    `<main>${kept(1)}<div class="cookie-bar">${prose('DROP')}<button>OK</button></div><div class="ad">DROP</div><div class="sidebar">${links('DROP')}</div><div class="tableOfContents"><a href="#a">DROP</a></div></main>`,
  ],
  [
    'asides in main',
    `<main>${kept(1)}<aside>KEEP2</aside><aside class="sidebar"><pre>KEEP3</pre></aside><aside><h3><a href="/x">DROP</a></h3>${prose('DROP')}</aside></main>`,
  ],
  [
    'a callout whose label repeats its title',
    `<main>${kept(1)}<aside aria-label="KEEP2"><p aria-hidden="true">KEEP2</p>KEEP3</aside></main>`,
  ],
  [
    'footnotes after the content',
    `<div id="content">${kept(1, 9)}</div><div id="footnotes"><div>KEEP2</div></div><div id="footer">DROP</div>`,
  ],
  [
    'a name above main',
    `<title>KEEP1 - Shop</title><div><h1>KEEP1</h1></div><main>${kept(2)}<form><label>DROP</label><b>KEEP3</b><button>DROP</button></form></main>`,
  ],
  [
    'an undated page that says it is an article',
    `${ARTICLE}<main><div>${kept(1, 9)}</div><div class="tools">KEEP2</div>${links('KEEP3', 2)}</main>`,
  ],
  [
    'a dated article in several boxes',
    `${DATED}<main><article><div>${kept(1, 9)}</div></article><article><h2>KEEP2</h2>${kept(3)}</article></main>`,
  ],
  [
    'a short last chapter',
    `${DATED}<main><article>${kept(1, 9)}</article><article><h2>KEEP2</h2><p>KEEP3</p></article></main>`,
  ],
  [
    'callouts in an article',
    `${DATED}<article>${kept(1, 5)}<aside>KEEP2</aside><div class="callout banner">KEEP3</div></article>`,
  ],
  [
    'an invitation to comment',
    `${DATED}<article>${kept(1, 3)}</article><div id="comments">${prose('DROP')}<form></form></div><div id="respond">${prose('DROP')}</div>`,
  ],
  [
    'related stories in main',
    `<main>${kept(1)}<div class="related"><h3><a href="/x">DROP</a></h3>${prose('DROP')}</div></main>`,
  ],
  [
    'a heading that links to its contents',
    `<main><h2><a class="toc-backref" href="#id1">KEEP1</a></h2>${kept(2)}</main>`,
  ],
  [
    'comments in a form',
    `<main>${kept(1, 9)}<div class="comments"><form><article>${kept(2)}</article></form></div></main>`,
  ],
  ["the site's name above main", `<title>Setup - DROP manual</title><h1>DROP manual</h1><main>${kept(1)}</main>`],
  [
    "an article's sections named like chrome",
    `${DATED}<main>${kept(1, 9)}<div class="cookie-rules">${kept(2)}</div><div class="tools"><h2>KEEP3</h2>${kept(4)}</div><div class="author-bio"><h2>DROP</h2>${prose('DROP')}</div></main>`,
  ],
  [
    'a short section with a link',
    `<main>${kept(1)}<div class="sidebar"><h2>KEEP2</h2><p>Open daily, see <a href="/m">map</a></p></div></main>`,
  ],
])('%s', (_, html) => {
  const words = (source) => [...new Set(source.match(/KEEP\d/g))].sort();
  for (const content of [text(html), markdown(html)]) {
    expect(words(content)).toEqual(words(html));
    expect(content).not.toMatch(/DROP|Advertisement/);
  }
});

test("an article's Markdown has its headline and captions, and its text only the body", () => {
  const html = `${ARTICLE}<h1>Big news</h1><div><figure><img src="/a.png" alt="A"><figcaption>Photo</figcaption></figure>${kept(1, 3)}</div>`;
  expect(markdown(html)).toMatch(/^# Big news\n\n!\[A]\(https:\/\/example.com\/a.png\)\n\nPhoto\n\nKEEP1/);
  expect(text(html)).toMatch(/^KEEP1/);
  expect(index(html)).toMatch(/^Big news\n\nA\n\nPhoto\n\nKEEP1/);
});

describe("readers' comments", () => {
  const comments = `<div id="comments"><ol><li class="comment"><footer>Ann</footer><p>Agreed.</p></ol>
    <div id="respond"><h3>DROP</h3><form>${prose('DROP')}</form></div></div><aside><ul class="recent-comments"><li>DROP</ul></aside>`;
  test.each([
    ['after an article', `${DATED}<article>${kept(1, 3)}</article>${comments}`, false],
    ['in an article', `${DATED}<article>${kept(1, 3)}${comments.replace(/<aside.*/, '')}</article>`, false],
    ['after main', `<main>${kept(1, 3)}</main>${comments}`, true],
  ])('%s', (_, html, isInText) => {
    for (const read of [markdown, index]) expect(read(html)).toMatch(/more\.\n\n1\. Ann\n\n +Agreed\.$/);
    expect(text(html).includes('Agreed')).toBe(isInText);
  });
});

describe('noise does not change what is selected', () => {
  test('a relative time, in a line of any length', () => {
    for (let length = 10; length < 60; length++) {
      const [before, after] = ['59 minutes ago', 'an hour ago'].map((time) =>
        markdown(
          `<main>${kept(1)}<div class="sidebar"><p>${'x'.repeat(length)} ${time}</p>${links('a', 2)}</div></main>`,
        ).replace(time, ''),
      );
      expect(after).toBe(before);
    }
  });

  test.each([
    ['a page', `<main>${kept(1, 2)}</main>`],
    ['an article', `${DATED}<main><h1>Big news</h1><div>${kept(1, 2)}</div></main>`],
    ['a signed story', `<main><article><p class="byline">Ann</p>${kept(1, 2)}</article></main>`],
  ])('a teaser of any length beside %s', (_, html) => {
    const readings = [0, 1, 5, 40].map((count) => markdown(`${html}<div>${prose('Teaser').repeat(count)}</div>`));
    expect(new Set(readings).size).toBe(1);
  });
});

test('the score counts shared runs of four words, and averages over pages before taking F1', () => {
  expect(scorePage('a b c d e', 'a, b c d')).toEqual({ precision: 0.5, recall: 1 });
  expect(overall([scorePage('a b c d', 'a b c d'), scorePage('', 'a b c d')])).toEqual({
    precision: 1,
    recall: 0.5,
    f1: 2 / 3,
  });
});

describe.skipIf(!hasConformance)(conformanceTitle('labelled articles'), () => {
  test('score F1 0.958 or more', { timeout: 60_000 }, () => {
    const articles = readArticles(join(import.meta.dirname, '../../../shared/conformance/articles'));
    const scores = articles.map(({ page, expected }) => scorePage(mainContent(page, 'text'), expected));
    expect(overall(scores).f1).toBeGreaterThan(0.958);
  });
});
