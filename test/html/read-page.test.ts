import { hash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { MAX_LINKS_PER_PAGE } from '../../src/core/html/links.ts';
import { readPage } from '../../src/core/html/read-page.ts';

const read = (html, url = 'http://site.test/a/b', encoding = 'utf-8') =>
  readPage(Buffer.from(html), url, encoding, 'edgecrawl');
const paths = (...args) => read(...args).links.map((url) => url.replace('http://site.test', ''));
const many = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join('');

describe('links', () => {
  test.each([
    ['<A HREF=/x><area href=y><frame src="/f"><iframe src=/i><a href=/no></iframe>', ['/x', '/a/y', '/f', '/i']],
    ['<a href=x></a><base target=_top><base href=/docs/><base href=/no/>', ['/docs/x']],
    ['<base href="javascript:1"><a href=x>', ['/a/x']],
    ['<a href="?a=1&amp;b=2&copy=3"><a href="&#47;help#top">', ['/a/b?a=1&b=2&copy=3', '/help']],
    ['<a href="\n /x \n"><a href=/x#1><a href=/./x><a href=#1><a href=#2><a name=n>', ['/x', '/a/b']],
    ['<a href="/x\u00a0#top"><a href="/y\u3000#top"><a href="/é#top">', ['/x%C2%A0', '/y%E3%80%80', '/%C3%A9']],
    ['<a href="http://[bad]/"><a href=mailto:a@b><a rel=nofollow href=/ok href=/no>', ['/ok']],
    [`<meta content="0; URL='/moved'" http-equiv=Refresh>`, ['/moved']],
    ['<!-- <a href=/no> --><!--><a href=/1><!-- --!><a href=/2><a href="/cut', ['/1', '/2']],
    ['<script><!-- <script></script><a href=/no> --></script><a href=/1>', ['/1']],
    ['<template><template></template><a href=/no></template><textarea><a href=/no></textarea><a href=/1>', ['/1']],
    ['<svg><title/><style/></svg><noscript><a href=/1></noscript><nav hidden><a href=/2>', ['/1', '/2']],
    ['<?xml version="1.0"?><script src=a.js /><a href=/1>', ['/1']],
  ])('%s', (html, expected) => expect(paths(html)).toEqual(expected));

  test('a query is in the encoding of the page, also when the href was seen before', () => {
    const html = '<a href="/é?q=é中#x">';
    expect(paths(html)).toEqual(['/%C3%A9?q=%C3%A9%E4%B8%AD']);
    expect(paths(html, undefined, 'windows-1252')).toEqual(['/%C3%A9?q=%E9%26%2320013%3B']);
  });

  test('the same hrefs mean other links on other pages', () => {
    const html = '<a href=x><a href=?q><a href=/r><a href=//cdn.test/>';
    expect(paths(html, 'http://site.test/1/p?u=/v')).toEqual(['/1/x', '/1/p?q', '/r', 'http://cdn.test/']);
    expect(paths(html, 'http://site.test/1/q')).toEqual(['/1/x', '/1/q?q', '/r', 'http://cdn.test/']);
    expect(read(html, 'https://b.test/').links.join(' ')).toBe(
      'https://b.test/x https://b.test/?q https://b.test/r https://cdn.test/',
    );
  });

  test('hrefs that are alike as bytes and as characters stay apart', () => {
    const hrefs = Array.from({ length: 5000 }, (_, i) => [`/é${i}`, `/Ã©${i}`, `/e${i}`]).flat();
    expect(paths(hrefs.map((href) => `<a href="${href}#top">`).join(''))).toEqual(hrefs.map(encodeURI));
  });

  test('the caps show only when they bite', () => {
    const links = (count) => many(count, (i) => `<a href=${i}>x</a>`);
    expect(read(links(MAX_LINKS_PER_PAGE)).linksTruncated).toBe(false);
    const over = read(links(100_000));
    expect([over.links.length, over.linksTruncated]).toEqual([MAX_LINKS_PER_PAGE, true]);
    expect(read(`<base href=/${'x'.repeat(4000)}/>${links(10_000)}`).linksTruncated).toBe(true);
  });
});

describe('facts', () => {
  test('are read from the first tag of each kind', () => {
    const html = `<html lang=de><svg><title>Icon</title></svg><title> A &amp;\n <b> </title><title>B</title>
      <meta name=Description content="Redmine"><meta name=generator content=Hugo><link rel=canonical href=../c#x>`;
    expect(read(html)).toMatchObject({
      title: 'A & <b>',
      description: 'Redmine',
      language: 'de',
      generator: 'Hugo',
      canonical: 'http://site.test/c',
      fingerprint: null,
      blocks: [],
    });
  });

  test('are capped between characters', () => {
    const page = read(`<title>a${'😀'.repeat(999)}</title><meta name=description content=${'d'.repeat(5000)}>`);
    expect([page.title.length, page.title.isWellFormed(), page.description.length]).toEqual([499, true, 1000]);
  });

  test.each([
    ['<meta name=ROBOTS content=NoFollow>', false, true],
    ['<meta name=robots content=index><meta name=EdgeCrawl content=none>', true, true],
    ['<meta name=otherbot content=none><meta name=robots content="max-image-preview:none">', false, false],
  ])('%s', (html, noindex, nofollow) => expect(read(html)).toMatchObject({ noindex, nofollow }));
});

describe('main content', () => {
  test.each([
    ['<h1>A</h1><p>b <b>c</b>d<br>e&nbsp; &lt;f<ul><li>g<li>h</ul>1 < 2', ['A', 'b cd e <f', 'g', 'h', '1 < 2']],
    ['<table><tr><th>a<td><p>b</p><td><td>c<tr><td>d</table>e', ['a b c', 'd', 'e']],
    ['out<main><header>in</header><nav>x</nav>text<aside>x</aside><footer>x</footer></main>out', ['in', 'text']],
    ['<main hidden>x</main><div role=main>in</div>out', ['in']],
    ['<p>out<div id=main><div id=sidebar>xx</div><div id=content>the text</div></div>', ['the text']],
    ['<div id=content>a</div><p>most of the text', ['a', 'most of the text']],
    ['<header>x</header><article><header>a</header>b</article>', ['a', 'b']],
    ['<p>a <span hidden><span>x</span>x </span> b<button>x</button><select><option>x</select>', ['a b']],
    ['<p hidden>x<p>a<ul><li style="display: none">x<li>b</ul><my-ad aria-hidden=true>x</my-ad>', ['a', 'b']],
    ['<div class="x cookie-banner">We use cookies</div><ol class=breadcrumb><li>x</ol>text', ['text']],
    ['<body class=sidebar><form><div class=has-sidebar>text</div></form>', ['text']],
    ['<a href=#c>Skip</a><div class=sidebar><h1>Title</h1>text<nav>x</nav></div>', ['Skip', 'Title', 'text']],
    ['<nav><h1>Never closed</h1>text', ['Never closed', 'text']],
    ['<div class=menu><a href=/>Home</a></div><div class=menu>Soup 4</div>Open daily', ['Soup 4', 'Open daily']],
    ['<section id=navigation>By the stars</section>At sea', ['By the stars', 'At sea']],
    ['<div class=ad><table><tr><td></div>x</table></div>a<svg><text>x</text></svg>', ['a']],
  ])('%s', (html, blocks) => expect(read(html).blocks).toEqual(blocks));

  test.each(['<div>', '<div class=nav>', '<main>', '<b hidden>', '<table><td>', '</p>', '<!x>', '<', '&'])(
    '100,000 of %s hide no link',
    (piece) => expect(paths(`${piece.repeat(100_000)} text<a href=/end>`)).toEqual(['/end']),
  );

  test('text is weighed in characters, not bytes', () => {
    const page = read('<p>é日😀&mdash;\u00a0<a href=/x>語&#x1F600;</a>');
    expect(page).toMatchObject({ blocks: ['é日😀— 語😀'], textChars: 9, linkChars: 3 });
    expect(read('<div id=content>日本語</div><p>longer').blocks).toEqual(['日本語', 'longer']);
  });

  test('references that are longer as text do not overwrite what follows', () => {
    const page = read(`${'&nGt;'.repeat(1000)}<a href=/end>end</a>`);
    expect(page).toMatchObject({ blocks: [`${'\u226b\u20d2'.repeat(1000)}end`], links: ['http://site.test/end'] });
  });

  test('blocks are bounded, and the fingerprint is not', () => {
    const [one, two] = [1, 2].map((n) => read(`${'<p>filler'.repeat(20_000)}<p>${n}`));
    expect(one.blocks.length).toBe(10_000);
    expect(one.fingerprint).not.toBe(two.fingerprint);
  });
});

describe('fingerprint', () => {
  test.each([
    ['characters of each size', 'aé日😀'.repeat(40_000)],
    ['more than the shared buffer holds', '日本語'.repeat(200_000)],
    ['half a pair', 'a\ud83d b'],
  ])('is the hash of the UTF-8 text, as stored pages have it: %s', (_, text) => {
    expect(read(`<p>${text}<p>end`).fingerprint).toBe(hash('sha256', `${text} end`).slice(0, 32));
  });

  test.each([
    ['<p>a</p><p>b</p>', '<nav>x</nav><div class=c>a<br><i>b</i><input value=token></div>'],
    ['Added by <a>X</a> <a title=t>9 minutes</a> ago.', 'Added by <a>X</a> <a>about 1 hour</a> ago.'],
    ['Updated less than a minute ago', 'Updated just now'],
    ['Posted yesterday.', 'Posted 2 days ago.'],
    ['<p>a<p>Yesterday<p>b', '<p>a<p>1 hour, 5 mins ago<p>b'],
    ['Ann, today at 10:30', 'Ann, 3h ago'],
    ['Due in 3 days (1 March)', '2 days late (1 March)'],
    ['Sprint (Due in 1 day)', 'Sprint (2 days late)'],
    ['Page generated in 0.013 seconds', 'Page generated in 26 ms'],
    ['Oops. Request ID: 8f14e45fceea167a', 'Oops. Request ID: c9f0f895fb98ab91'],
    ['CSRF token: 8f14e45fceea167a End', 'CSRF token: c9f0f895fb98ab91 End'],
    ['Modifié hier.', "Modifié aujourd'hui."],
    ['Vor etwa 1 Stunde aktualisiert', 'gerade eben aktualisiert'],
    ["Ajouté il y a moins d'une minute", 'Ajouté il y a 3 jours'],
    ['Añadido hace alrededor de 1 hora', 'Añadido hace 2 días'],
    ['更新于 <a>大约 1 小时</a> 之前', '更新于 刚刚'],
    ['Xが約1時間前に追加', 'Xが3日前に追加'],
  ])('%s equals %s', (before, after) => {
    expect(read(before).fingerprint).toMatch(/^[0-9a-f]{32}$/);
    expect(read(after).fingerprint).toBe(read(before).fingerprint);
    expect(read(`<h1>Top</h1>${after}<p>End`).blocks.join(' ')).toBe(`Top ${read(before).blocks.join(' ')} End`);
  });

  test.each([
    ['The fee is 20 euros, 5 minutes ago', 'The fee is 25 euros, 5 minutes ago'],
    ['Due 2026-03-01', 'Due 2026-03-02'],
    ['Bake for 20 minutes', 'Bake for 25 minutes'],
    ['Valid within 30 days', 'Valid within 60 days'],
    ['Refunds are paid in 3 days.', 'Refunds are paid in 30 days.'],
    ['Payment is due in 3 days', 'Payment is due in 30 days'],
    ['Sold in 3 sizes', 'Sold in 4 sizes'],
    ['The shop is closed today only', 'The shop is closed yesterday only'],
    ['请在3月5日前提交', '请在3月6日前提交'],
    ['2025年前完成', '2026年前完成'],
  ])('%s differs from %s', (before, after) => {
    expect(read(after).fingerprint).not.toBe(read(before).fingerprint);
  });
});
