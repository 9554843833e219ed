import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { copyPrintOf, digestOf } from '../../src/core/changes/digest.ts';
import { isNotFoundPage } from '../../src/core/changes/not-found.ts';
import { mainContent } from '../../src/core/extract/main-content.ts';

const stored = (text, type = 'text/html', url = 'https://a.test/docs/page') => ({ url, type, body: Buffer.from(text) });
const digest = (text, type) => digestOf(stored(text, type), 'Title', ['view']).digest;
const inMain = (html) => `<!doctype html><title>Title</title><main><h1>Guide</h1><p>Read this first.</p>${html}</main>`;

const PLACES = [
  (text) => `<p>${text}</p>`,
  (text) => `<h2>${text}</h2>`,
  (text) => `<ul><li>One<li><b>${text}</b></ul>`,
  (text) => `<table><tr><th>Plan<th>Terms<tr><td>Team<td>${text}</table>`,
  (text) => `<pre><code>${text}</code></pre>`,
  (text) => `<details><summary>More</summary><p>${text}</p></details>`,
  (text) => `<blockquote>${text}</blockquote>`,
  (text) => `<aside role="note"><p>${text}</p></aside>`,
  (text) => `<div role="tabpanel" hidden><p>${text}</p></div>`,
  (text) => `<p><a href="/next">${text}</a>, updated 5 minutes ago</p>`,
  (text) => `<p><a href="/files/${encodeURIComponent(text)}?utm_source=feed">The file</a></p>`,
  (text) => `<p><img src="/a.png" alt="${text}"></p>`,
  (text) => `<nav>${text}</nav>`,
];
const NOISES = [
  (n) => `<p>Updated ${n + 2} minutes ago by Support.</p>`,
  (n) => `<p>Added <a href="/activity">${n + 2} hours</a> ago.</p>`,
  (n) => `<ul><li><em>${n + 2} days</em> ago</li></ul>`,
  (n) => `<p>Page generated in 0.${n} seconds</p>`,
  (n) => `<p><a href="/a?id=4&amp;utm_campaign=c${n}&amp;PHPSESSID=s${n}">Offers</a></p>`,
  (n) => `<p><a href="/a;jsessionid=A${n}?view=${n}">Basket</a></p>`,
  (n) => `<p><a href="/watch?_wpnonce=abcdef${n}&amp;csrf_token=abcdef${n}">Watch</a></p>`,
  (n) => `<p><img alt="Plan" src="/p.png?X-Amz-Date=${n}&amp;X-Amz-Signature=0123456789abcdef${n}"></p>`,
  (n) => `<p><img alt="Chart" src="/c.png?_=${1_700_000_000_000 + n}"></p>`,
  (n) =>
    `<p><a href="/cdn-cgi/l/email-protection#${Buffer.from([n, 0x61 ^ n, 0x40 ^ n]).toString('hex')}">Mail</a></p>`,
  (n) => `<form><input type="hidden" value="${n}"></form><script nonce="${n}"></script>`,
];
const WORDS = ['paid', 'in', '3', '30', 'days', 'due', 'minutes', 'Ochre', 'ochre', 'not', '€5', '防火墙', 'late'];
const phrase = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 6 }).map((words) => words.join(' '));
const blocks = fc.array(fc.tuple(fc.constantFrom(...PLACES), phrase, fc.constantFrom(...NOISES)), {
  minLength: 1,
  maxLength: 6,
});
const pageOf = (parts, visit) => inMain(parts.map(([place, text, noise]) => place(text) + noise(visit)).join(''));
const visit = fc.integer({ min: 0, max: 99 });

test('an edit to any text that the Markdown shows is a change, and noise alone is none', async () => {
  let shown = 0;
  const holds = (parts, at, text, first, second) => {
    const edited = parts.map((part, place) => (place === at % parts.length ? [part[0], text, part[2]] : part));
    const markdown = (each) => mainContent(stored(pageOf(each, first)), 'markdown');
    const isShown = markdown(parts) !== markdown(edited);
    shown += Number(isShown);
    expect(digest(pageOf(parts, second))).toBe(digest(pageOf(parts, first)));
    expect(digest(pageOf(edited, second)) !== digest(pageOf(parts, first))).toBe(isShown);
  };
  await fc.assert(fc.property(blocks, fc.nat(), phrase, visit, visit, holds), { seed: 12, numRuns: 400 });
  expect(shown).toBeGreaterThan(300);
});

test('JSON counts by its value, and a file with no text by its bytes', () => {
  const json = (text) => digest(text, 'application/ld+json');
  expect(json('{"a":[1,{"x":1,"y":"é"}],"b":1.0}')).toBe(json('{ "b": 1, "a": [1, {"y":"\\u00e9","x":1}] }\n'));
  expect(json('[1,2]')).not.toBe(json('[2,1]'));
  expect(json('{"id":"1"}')).not.toBe(json('{"id":1}'));
  expect(json('['.repeat(150_000))).not.toBe(json('['.repeat(300_000)));
  expect(digest('5 minutes ago', 'image/png')).not.toBe(digest('6 minutes ago', 'image/png'));
});

test.each([
  ['text/html', 'キャンセルは出発の7日前まで無料です', '7', '30'],
  ['text/html', 'Open today 9:00 am to 5 pm', '9:00', '11:00'],
  ['text/html', '<a href="/?id_annonce=123456">Flat</a>', '123456', '999999'],
  ['text/csv', 'https://a.test/?utm_source=feed,19.99', '19.99', '24.99'],
  ['application/json', '["5 minutes ago",[1],[2,3]]', '[1],[2,3]', '[1,2],[3]'],
])('in %s, an edit of %s is no noise', (type, text, from, to) => {
  expect(digest(text.replace(from, to), type)).not.toBe(digest(text, type));
});

test('copies may lie in other folders, but may not differ in a picture or a download', () => {
  const print = (html, url) => copyPrintOf(stored(inMain(html), 'text/html', url), 'Title', []);
  const links = '<p><a href="forms/leave.pdf">Form</a> <a href="#top">Top</a> <a href="../">Up</a></p>';
  expect(print(links, 'https://a.test/hr/')).toBe(print(links, 'https://a.test/old/HR/index.html?x=1'));
  expect(print(links)).not.toBe(print(links.replace('leave', 'travel')));
  expect(print('<img alt="Photo" src="/1.jpg">')).not.toBe(print('<img alt="Photo" src="/2.jpg">'));
});

test.each([
  [true, 'Page not found', 'This page does not exist.'],
  [true, '404 Not Found', 'nginx'],
  [true, '404', '404'],
  [true, 'Acme', 'Oops! That page can’t be found.', 'It looks like nothing was found at this location.'],
  [true, 'Fehler 404 – Acme', 'Seite nicht gefunden'],
  [true, '页面不存在 | 文档', '返回首页'],
  [true, 'Not found | Acme', `Sorry, we lost it. ${'Try one of these. '.repeat(40)}`],
  [false, 'Bug #12: Page not found after the upgrade', 'Since Monday this page is gone.'],
  [
    false,
    '404 Not Found - HTTP | Docs',
    '404 Not Found',
    `The server cannot find the requested resource. ${'More. '.repeat(40)}`,
  ],
  [false, 'sh: 1: node: not found - Forum', 'Sorry if this was asked before.'],
  [false, 'Error: File not found | Help', 'Check the path.', 'Was this article helpful?'],
  [false, 'Room 404', 'Second floor, twelve seats.'],
  [false, '404 | Rooms', 'Fourth floor, twelve seats, one projector.'],
  [false, '404 Not Found - HTTP', 'The status says that the server has no such resource. '.repeat(8)],
  [false, 'Page not found', 'How to design this page. '.repeat(100)],
])('"not found" is %s of "%s"', (expected, title, ...text) => {
  expect(isNotFoundPage(title, text.join('\n').length, () => text)).toBe(expected);
});

test('with * in ignoreParams, no parameter of a link is a change', () => {
  const of = (href, ignored) => digestOf(stored(inMain(`<p>See <a href="${href}">this</a>.</p>`)), '', ignored).digest;
  expect(of('/a?x=1', ['*'])).toBe(of('/a?y=2', ['*']));
  expect(of('/a?x=1', ['*'])).not.toBe(of('/b?x=1', ['*']));
  expect(of('/a?x=1', [])).not.toBe(of('/a?y=2', []));
});
