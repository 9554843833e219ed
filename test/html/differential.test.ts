import * as fc from 'fast-check';
import { Parser } from 'htmlparser2';
import { expect, test } from 'vitest';
import { readPage } from '../../src/core/html/read-page.ts';
import { normalizeLink } from '../../src/core/url/normalize.ts';

const PAGE = 'http://site.test/a/b';
const UNSHOWN = new Set(['script', 'style', 'textarea', 'title']);

function withHtmlparser2(html) {
  const links = new Set();
  let [text, unshown] = ['', false];
  new Parser({
    onopentag(name, { href }) {
      unshown = UNSHOWN.has(name);
      if (name === 'a' && href !== undefined) links.add(normalizeLink(href, PAGE));
    },
    onclosetag: () => (unshown = false),
    ontext: (data) => (text += unshown ? '' : data),
  }).end(html);
  links.delete(null);
  return { links: [...links], text: text.replace(/\s/g, '') };
}

const soup = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));
const TEXT = [
  ' ',
  '\n',
  'x',
  'é',
  '😀',
  'à',
  '\u00a0',
  '&nGt;',
  '&amp;',
  '&copy',
  '&notit;',
  '&#47;',
  '&#x1F600',
  '&',
  ';',
  '=',
  '/',
  '?',
  '#',
];
const MARKUP = [
  '<a ',
  '<A\n',
  '<a href=',
  '<a href="',
  ' href=',
  ' HREF = ',
  ' title=',
  '"',
  "'",
  '>',
  '>',
  '/>',
  '< ',
];
const TAGS = ['</a>', '<p>', '</p>', '<div>', '</div>', '<b>', '<br>', '<x-y>', '<!--', '-->', '<!doctype html>'];
const RAW = [...UNSHOWN].map((name) => `<${name}><a href=/raw></${name}x></${name.toUpperCase()} >`);

test('links and text agree with htmlparser2 on tag soup', async () => {
  const pages = soup([...TEXT, ...MARKUP, ...TAGS, ...RAW], 40);
  const property = fc.property(pages, (body) => {
    // Ends any open tag or comment: at the end of a page, htmlparser2 departs from the standard.
    const html = `${body} "'>"'>-->`;
    const { links, blocks } = readPage(Buffer.from(html), PAGE, 'utf-8', 'edgecrawl');
    expect({ links, text: blocks.join('').replace(/\s/g, '') }).toEqual(withHtmlparser2(html));
  });
  await fc.assert(property, { seed: 1, numRuns: 5000 });
});

test('any nesting, cut anywhere, gives tidy blocks of its own text', async () => {
  const names = ['main', 'nav', 'table', 'tr', 'td', 'p', 'li', 'svg', 'b', 'button', 'div', 'template'];
  const tags = names.flatMap((name) => [`<${name}>`, `</${name}>`, `<${name} hidden>`]);
  const pages = soup([...tags, '<div id=content>', '<br>', ...Array(8).fill(['1', ' ', '&#50;']).flat()], 40);
  const property = fc.property(pages, fc.constantFrom('', '<a', '<a b="', "<a b='", '<a b=', '<!--'), (body, cut) => {
    for (const block of readPage(Buffer.from(body + cut), PAGE, 'utf-8', 'edgecrawl').blocks)
      expect(block).toMatch(/^\d+( \d+)*$/);
  });
  await fc.assert(property, { seed: 2, numRuns: 5000 });
});
