import { describe, expect, test } from 'vitest';
import { decodeText, toUtf8 } from '../../src/core/body/charset.ts';
import { conformanceRows, conformanceTitle, hasConformance } from '../support/conformance.ts';

const bytes = (latin1) => Buffer.from(latin1, 'latin1');

test.each([
  ['a BOM beats the header', '\xEF\xBB\xBF\xC3\xA9', 'text/html; charset=gbk', 'utf-8', /^é$/],
  ['a UTF-16 BOM', '\xFF\xFEh\0i\0', null, 'utf-16le', /^hi$/],
  ['the header beats meta', '<meta charset=utf-8>\xC1', 'text/html;Charset="KOI8-R"', 'koi8-r', /а$/],
  ['an unknown header label yields to meta', '<meta charset=gbk>\xD6\xD0', 'text/html; charset=x', 'gbk', /中$/],
  ['a late meta', `<!--${'-'.repeat(5000)}--><meta charset=gbk>\xD6\xD0`, 'text/html', 'gbk', /中$/],
  ['meta means nothing in plain text', '<meta charset=gbk>\xC3\xA9', 'text/plain', 'utf-8', /é$/],
  ['an XML declaration', '<?xml version="1.0" encoding="windows-1251"?>\xE0', 'text/xml', 'windows-1251', /а$/],
  ['an unknown label', '<meta charset=klingon>\xC3\xA9', 'text/html', 'utf-8', /é$/],
  ['a label that browsers refuse', '<p>hi', 'text/html; charset=iso-2022-kr', 'windows-1252', /hi$/],
  ['UTF-8 cut inside a character', '\xE4\xB8\xAD\xE6\x96', null, 'utf-8', /^中\uFFFD$/],
  ['declared UTF-8 with a bad byte', 'a\xFFb', 'text/html; charset=utf-8', 'utf-8', /^a\uFFFDb$/],
  ['anything else', '\x93a\x94 caf\xE9', null, 'windows-1252', /^“a” café$/],
  ['one accent at the end', 'caf\xE9', null, 'windows-1252', /^café$/],
  ['nothing', '', null, 'windows-1252', /^$/],
])('%s', (_, body, header, encoding, text) => {
  expect(decodeText(bytes(body), header)).toEqual({ encoding, text: expect.stringMatching(text) });
  const recoded = toUtf8(bytes(body), header);
  expect([recoded.encoding, Buffer.from(recoded.utf8)]).toEqual([
    encoding,
    Buffer.from(decodeText(bytes(body), header).text),
  ]);
});

describe.skipIf(!hasConformance)(conformanceTitle('html5lib encoding tests'), () => {
  test('every row agrees, with no exceptions', () => {
    const rows = conformanceRows('encoding.jsonl');
    const found = rows.map(({ id, html_b64 }) => [id, decodeText(Buffer.from(html_b64, 'base64'), null).encoding]);
    expect(rows).toHaveLength(82);
    expect(found).toEqual(rows.map(({ id, encoding }) => [id, encoding.toLowerCase()]));
  });
});
