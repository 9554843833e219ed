import { createRoute, OpenAPIHono } from '@hono/zod-openapi';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { chunkSchema, contentSchema, fieldsSchema } from '../../src/core/crawl/reading-options.ts';
import { hideSecrets } from '../../src/core/crawl/secrets.ts';
import { fieldsOf, MAX_FIELDS_CHARS } from '../../src/core/extract/fields.ts';
import { CUT_NOTICE, mainContent } from '../../src/core/extract/main-content.ts';
import { metadataOf } from '../../src/core/extract/metadata.ts';
import { MAX_WHOLE_NODES } from '../../src/core/extract/whole-page.ts';
import { stored } from './read.ts';

const DEEP = `${'<div>'.repeat(80)}<b>Deep</b>`;
const COSTLY = `p ${'div '.repeat(20)}b`;

describe('a content rule', () => {
  const read = (html, rule, form = 'markdown') => mainContent({ ...stored(html), rule }, form);
  const PAGE = `<html lang="en"><body class="shop"><nav><a href="/a">Menu</a></nav><main><p data-live>3 people</p>
    <p>Fee<span hidden>Unseen</span></p></main><div hidden id="h">Hidden <i>box</i></div>`;

  it.each(['markdown', 'text', 'index'])('removes what `without` names from the %s', (form) => {
    expect(read(PAGE, { without: ['html[lang=en] > body.shop [data-live]'] }, form)).toBe('Fee');
  });

  it('reads the outermost matches of `only` in order, whatever they are', () => {
    expect(read(PAGE, { only: ['#h', 'i', 'nav'] }, 'text')).toBe('Menu\n\nHidden box');
    expect(read(PAGE, { only: ['body'], without: ['[data-live]'] }, 'text')).toBe('Menu\n\nFee');
    expect(read('<p>No</p><noscript>Yes</noscript>', { only: ['noscript'] })).toBe('Yes');
  });

  it('reads as usual where `only` matches nothing that is left', () => {
    expect(read(PAGE, { only: ['.absent', 'i'], without: ['#h'] })).toBe(read(PAGE, null));
    expect(read(PAGE, { without: ['body'] })).toBe('');
  });

  it('reaches the spans in code, and keeps its language', () => {
    const html =
      '<p>No</p><div class="highlight-sh"><pre><span class="gp"><span>$</span> </span><span>ls</span></pre></div>';
    expect(read(html, { only: ['pre'], without: ['.gp'] })).toBe('```sh\nls\n```');
  });

  it('is ignored on a page where it takes too many steps', () => {
    expect(read(DEEP, { without: ['b', COSTLY] }, 'text')).toBe('Deep');
  });

  it('leaves out what lies past the elements that it could see', () => {
    const html = `<pre>a${'<span></span>'.repeat(MAX_WHOLE_NODES)}</pre><p class="x">Late</p>`;
    expect(read(html, { without: ['.x'] }, 'text')).toBe(`a\n\n${CUT_NOTICE}`);
  });
});

describe('fields', () => {
  const PAGE =
    stored(`<title>A &amp; B</title><base href="/shop/"><link rel="canonical" href="here"><script id="s">a&amp;b</script>
    <a class="item" href="k/1" data-sku="K1"><h2>Kettle</h2><b>5&nbsp;€</b><script>no</script></a>
    <a class="item" href="k/2"><h2>Po<i>t</i></h2></a>
    <dl><dt>Size<dd>2 l<dt>Colour<dd>Red</dl><table><tr><td>1<td>2<tr><td>3<td>4</table>`);

  it.each([
    ['head > title', 'A & B'],
    ['#s', 'a&amp;b'],
    ['.item', 'Kettle 5 €'],
    ['.item:not(:has(> b)) h2', 'Pot'],
    ['dt:contains(Colour) + dd', 'Red'],
    [':root > body > table > tbody > tr:nth-child(2) > td:last-child', '4'],
    ['dd:last-of-type', 'Red'],
    ['dl > :nth-child(2 of dt)', 'Colour'],
    ['[constructor]', null],
    [{ css: '.absent', all: true }, []],
    [{ css: 'link', attribute: 'HREF' }, 'https://example.com/shop/here'],
    [{ css: '.item', attribute: 'data-sku', all: true }, ['K1', null]],
    [
      { css: 'dt', all: true, fields: { name: ':scope', value: '+ dd' } },
      [
        { name: 'Size', value: '2 l' },
        { name: 'Colour', value: 'Red' },
      ],
    ],
    [
      { css: '.item', all: true, fields: { price: '> b', name: 'h2' } },
      [
        { price: '5 €', name: 'Kettle' },
        { price: null, name: 'Pot' },
      ],
    ],
  ])('reads %j', (field, value) => {
    expect(fieldsOf(PAGE, fieldsSchema.parse({ field }))).toEqual({ field: value });
  });

  it('takes any name, and gives nulls for a page that is not HTML', () => {
    expect(JSON.stringify(fieldsOf(PAGE, JSON.parse('{"__proto__":"h2"}')))).toBe('{"__proto__":"Kettle"}');
    expect(fieldsOf(stored('<b>x</b>', 'text/plain'), { a: 'b', all: { css: 'b', all: true } })).toEqual({
      a: null,
      all: null,
    });
  });

  it('gives null for a costly field, and reads the next', () => {
    expect(fieldsOf(stored(DEEP), { costly: { css: COSTLY, all: true }, next: 'b' })).toEqual({
      costly: null,
      next: 'Deep',
    });
  });

  it('can count the rows of a long table', () => {
    const page = stored(`<table>${'<tr><td>a'.repeat(20_000)}<tr><td>z</table>`);
    expect(fieldsOf(page, { a: 'tr:nth-child(20001)', b: 'tr:last-child' })).toEqual({ a: 'z', b: 'z' });
  });

  it('bounds what it gives', () => {
    const { all } = fieldsOf(stored('<div>'.repeat(50) + 'word '.repeat(30_000)), { all: { css: 'div', all: true } });
    expect(all.length).toBeGreaterThan(5);
    expect(all.join('').length).toBeLessThanOrEqual(MAX_FIELDS_CHARS);
  });
});

describe('metadata', () => {
  it('keeps the first of each name', () => {
    const html = `<meta charset="utf-8"><meta name="Author" property="og:a" content=" A &amp; B "><meta name="author" content="C">
      <p><meta itemprop="datePublished" content="2020"><meta name="__proto__" content="x">`;
    expect(JSON.stringify(metadataOf(stored(html)).meta)).toBe(
      '{"author":"A & B","og:a":"A & B","datePublished":"2020","__proto__":"x"}',
    );
  });

  it.each([
    ['[{"a":1},[{"a":2}],3,null]', [{ a: 1 }, { a: 2 }]],
    ['//<![CDATA[\n{"a":"http://x/*"};\n//]]>', [{ a: 'http://x/*' }]],
    ['/*<![CDATA[*/{"a":1}/*]]>*/', [{ a: 1 }]],
    ['<!-- {"a":[1,2,], // note\n} -->', [{ a: [1, 2] }]],
    ['{"a":"x\ny \\"z\\" it\\\'s"},{"a":"&amp;"}', [{ a: 'x\ny "z" it\'s' }, { a: '&amp;' }]],
    ['{&quot;a&quot;:1}', [{ a: 1 }]],
    ['{"a":oops}', []],
    ['{"a":{"b":1}', []],
    [`${'{"a":'.repeat(40)}1${'}'.repeat(40)}`, []],
  ])('reads the JSON-LD %j', (block, values) => {
    const html = [block, '{"last":true}'].map((text) => `<script type="Application/LD+JSON">${text}</script>`).join('');
    expect(metadataOf(stored(html)).jsonLd).toEqual([...values, { last: true }]);
  });
});

describe('the options', () => {
  it.each([
    'b[',
    '',
    'a >',
    'a,',
    'a::before',
    ':nope',
    ':constructor',
    ':nth-child(x)',
    'a < b',
    `${':not('.repeat(5)}a${')'.repeat(5)}`,
  ])('refuse %j, and say where', (css) => {
    const issueAt = (...path) => [{ path, message: expect.stringContaining(`"${css}"`) }];
    expect(contentSchema.safeParse({ only: ['a', css] }).error.issues).toMatchObject(issueAt('only', 1));
    expect(fieldsSchema.safeParse({ price: css }).error.issues).toMatchObject(issueAt('price'));
    const nested = fieldsSchema.safeParse({ items: { css: 'a', fields: { price: { css } } } });
    expect(nested.error.issues).toMatchObject(issueAt('items', 'fields', 'price', 'css'));
  });

  it('bound the length, number and depth of fields', () => {
    const nest = (depth) => ({ a: depth === 1 ? 'b' : { css: 'a', fields: nest(depth - 1) } });
    const many = Object.fromEntries(Array.from({ length: 101 }, (_, i) => [`f${i}`, 'a']));
    const given = [nest(3), nest(4), many, { a: 'a'.repeat(501) }, { a: { css: 'a', attribute: 'b', fields: {} } }];
    expect(given.map((fields) => fieldsSchema.safeParse(fields).success)).toEqual([true, false, false, false, false]);
    expect(hideSecrets(fieldsSchema, nest(3))).toEqual(nest(3));
  });

  it('have an OpenAPI description', () => {
    const schema = z.object({ content: contentSchema.nullable(), fields: fieldsSchema.nullable(), chunk: chunkSchema });
    const app = new OpenAPIHono();
    const responses = { 200: { description: '', content: { 'application/json': { schema } } } };
    app.openAPIRegistry.registerPath(createRoute({ method: 'get', path: '/', responses }));
    const document = app.getOpenAPI31Document({ openapi: '3.1.0', info: { title: '', version: '' } });
    expect(JSON.stringify(document).match(/"attribute":/g)).toHaveLength(3);
  });
});
