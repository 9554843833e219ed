import { describe, expect, test } from 'vitest';
import { APPLICATIONS } from '../../src/core/extract/applications.ts';
import { selectorProblemOf } from '../../src/core/extract/selectors.ts';
import { readPage } from '../../src/core/html/read-page.ts';
import { markdown, prose } from './read.ts';

const read = (html) => markdown(html).replace(/\[([^\]]*)\]\([^)]*\)/g, '$1');
const lines = (html) => read(html).split('\n').filter(Boolean);

describe('any application', () => {
  test.each([
    '<div class="raw tw-hidden">x</div>',
    '<div class="d-none d-print-block">x</div>',
    '<span class="is-hidden">x</span>',
    '<div class="printfooter">Taken from <a href="/old">here</a>, which is the address of this very revision</div>',
    '<a href="#top">Skip to main content</a>',
    '<a class="skip-link" href="#top">Zum Inhalt</a>',
    '<a href="/ann"><img class="user-avatar" src="/ann.png" alt="Ann"></a>',
    '<a class="post-reply-link" href="/reply">Antworten</a>',
    '<div class="dropdown"><div class="menu"><div>Copy</div></div></div>',
    '<a aria-expanded="false"></a><ul class="dropdown-menu"><li>Branches</ul>',
    '<div class="comment"><a href="/reply">Reply</a> <a href="/quote">Quote</a></div>',
  ])('loses %s', (html) => {
    expect(read(`<main><h1>Title</h1>${html}</main>`)).toBe('# Title');
  });

  test.each([
    '<div class="d-none d-md-block">Words</div>',
    '<div class="tw-hidden lg:tw-block">Words</div>',
    '<div class="content-tab is-hidden">Words</div>',
    '<div class="accordion-body d-none">Words</div>',
    '<button aria-controls="a"></button><div id="a" class="d-none">Words</div>',
    '<a href="#words">Jump to the Words</a>',
    '<img src="/avatar.png" alt="Words">',
    '<table><tr><th>Owner<th>Task<tr><td><img class="avatar" src="/a.png" alt="Words"><td>Paint</table>',
    '<div class="menu">Words</div>',
    '<div id="siteSub" class="says file-header">Words</div>',
  ])('keeps %s', (html) => {
    expect(read(`<main><h1>Title</h1>${html}</main>`)).toContain('Words');
  });

  test("keeps a link in a comment's sentence", () => {
    const html = '<main><h1>T</h1><div class="comment"><p>See her <a href="/r">reply</a> first.</div></main>';
    expect(read(html)).toContain('See her reply first.');
  });
});

test('every selector in the table can be used', () => {
  const lists = APPLICATIONS.flatMap(({ sign, ...kinds }) => Object.values(kinds));
  const selectors = lists.flatMap((list) => list.split(/,\n/));
  expect(selectors.map(selectorProblemOf).filter(Boolean)).toEqual([]);
});

test.each(['<meta name="generator" content="MediaWiki 1.43">', '<body class="ltr mediawiki">'])(
  'a wiki with %s',
  (sign) => {
    const html = `${sign}<main><div class="mw-indicators">Help</div><h1>Boilers</h1><div id="siteSub">From the wiki</div>
    <div id="contentSub">(Redirected from <a href="/b">Boiler</a>)</div><p>Bleed them yearly.</p></main>`;
    expect(lines(html)).toEqual(['# Boilers', 'Bleed them yearly.']);
  },
);

describe('Gitea', () => {
  const page = (kind, html) => `<div role="main" class="page-content repository ${kind}">${html}</div>`;
  const field = (name, value) => `<div class="issue-sidebar-combo">
    <div class="ui dropdown"><a>${name}</a><div class="menu">Every choice</div></div>
    <div><span class="empty-list ${value && 'tw-hidden'}">None</span><a href="/v">${value}</a></div></div>`;

  test('an issue', () => {
    const html = `<h1>Leak</h1><a class="ui button" href="/new">New Issue</a><div class="ui label">Open</div>
      <div class="comment"><div>Ann, on Monday</div><div class="comment-header-right">Owner</div>
      <p>It drips.</p><div class="raw-content tw-hidden">It drips.</div></div><div class="ui message">Sign in first</div>
      <div class="issue-content-right">${field('Labels', 'plumbing')}${field('Milestone', '')}<span>2 Participants</span></div>`;
    expect(lines(page('view issue', html))).toEqual([
      '# Leak',
      'Open',
      'Ann, on Monday',
      'It drips.',
      'Labels',
      'plumbing',
    ]);
  });

  test('a folder shows its README, or else the names of its files', () => {
    const files = `<div class="repository-summary">7 Commits</div><div id="repo-files-table">
      <div class="repo-file-line">Last commit</div><div><a href="/a">a.md</a><div class="message">Mend a</div></div></div>`;
    const readme = '<div id="readme"><h4 class="file-header">README.md</h4><h1>House</h1></div>';
    expect(lines(page('file list', files + readme))).toEqual(['# House']);
    expect(lines(page('file list', files))).toEqual(['a.md']);
  });

  test('a source file', () => {
    const rows = ['if x:\n', '\n', '  y()']
      .map((line) => `<tr><td></td> <td><code>${line}</code></td></tr>`)
      .join('\n');
    expect(read(page('file list', `<div class="code-view"><table>${rows}</table></div>`))).toBe(
      '```\nif x:\n\n  y()\n```',
    );
  });

  test('a wiki page', () => {
    const html = `<div class="ui dividing header"><a class="ui button" href="/r">3</a>
      <div>Roof<div class="ui sub header">Ann edited this</div></div></div>
      <p>Slate.</p><div class="wiki-content-sidebar">All our pages</div>`;
    expect(lines(page('wiki view', html))).toEqual(['# Roof', 'Slate.']);
  });
});

describe('WordPress', () => {
  const others = `<h2>More posts</h2><div class="wp-block-query"><h3>Newest</h3>${prose('Another')}</div>`;

  test.each([1, 4])('a post of %i paragraphs', (count) => {
    const html = `<body class="single postid-7"><main><h1>Spring</h1>
      <div class="entry-content">${prose('Sowing').repeat(count)}<ul><li><a href="/s">Seed list</a></ul></div>
      <div class="wp-block-post-navigation-link">Next: <a href="/n">Summer</a></div>
      <ol class="comment-list"><li class="comment"><b>Ann</b> <span class="says">says:</span><p>Lovely.</p>
      <a class="comment-reply-link" href="/r">Reply</a></ol><div>${others}</div>
      <div><h2>Recent</h2><ul class="wp-block-latest-posts"><li><a href="/w">Winter</a></ul></div></main>`;
    expect(read(html)).toMatch(/^# Spring\n\nSowing.*- Seed list.*Ann.*Lovely\.$/s);
    expect(read(html)).not.toMatch(/Summer|says|Reply|More posts|Another|Recent|Winter/);
  });

  test('a list of posts is the content of a front page', () => {
    expect(read(`<meta name="generator" content="WordPress 6.8"><main>${others}</main>`)).toContain('Another');
  });
});

test('a reveal.js deck has every slide, once', () => {
  const html = `<body class="reveal-viewport"><div class="reveal"><div class="slides"><section class="present"><h1>Talk</h1></section>
    <section hidden aria-hidden="true" class="stack future" style="display: none"><section hidden class="future"><p>Later</p></section></section>
    </div><div class="aria-status" aria-live="polite">Talk.</div></div>`;
  expect(lines(html)).toEqual(['# Talk', 'Later']);
  expect(readPage(Buffer.from(html), 'https://a.test/', 'utf-8', '').blocks).toContain('Later');
});

test.each([
  ['with its top bar', '<section class="swagger-ui swagger-container"><header class="topbar">Explore</header>'],
  ['alone', '<div class="swagger-ui">'],
])("Swagger UI %s has the API's description, and the operations that lie in its buttons", (_, start) => {
  const html = `${start}
    <h1 class="title">Ferry API<small><pre class="version">1</pre></small></h1><p>Books crossings.</p><main id="operations">
    <button aria-expanded="false" class="opblock-summary-control"><span>GET</span><div>/boats</div><div>List the boats</div></button></main>`;
  expect(lines(html)).toEqual(['# Ferry API', 'Books crossings.', 'GET', '/boats', 'List the boats']);
});
