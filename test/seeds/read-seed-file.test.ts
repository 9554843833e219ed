import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { MAX_SEEDS } from '../../src/core/crawl/options.ts';
import { vetSeeds } from '../../src/core/crawl/seeds.ts';
import { readSeedFile } from '../../src/core/seeds/read-seed-file.ts';

const read = (file, isTable = false) => vetSeeds(readSeedFile(Buffer.from(file), { isTable }));
const urlsOf = (file, isTable?) => read(file, isTable).seeds.map(({ url }) => url);
const [a, b] = ['https://a.test/café', 'https://b.test/'];

describe.each([false, true])('sent as a table: %s', (isTable) => {
  it.each([
    ['BOM, CRLF, comments and blanks', `\uFEFF# seeds\r\n\r\n  ${a}  # ours\r\n \r\n${b}`],
    ['CR', `${a}\r${b}\r`],
    ['UTF-16', Buffer.from(`\uFEFF${a}\r\n${b}\r\n`, 'utf16le')],
    ['UTF-16 with no BOM', Buffer.from(`名称\t网址\r\n甲\t${a}\r\n乙\t${b}\r\n`, 'utf16le')],
    ['UTF-16BE with no BOM', Buffer.from(`${a}\n${b}`, 'utf16le').swap16()],
    ['UTF-8 joined to Windows-1252', Buffer.concat([Buffer.from(`${a}\n`), Buffer.from(`# déjà vu\n${b}`, 'latin1')])],
    ['Windows-1252', Buffer.from(`Société;Lien\nx;${a}\ny;${b}`, 'latin1')],
    ['quotes and pasted marks', `“${a}”\n\u200B- <${b}>\u00A0`],
    ['bare hosts', 'a.test/café\nB.TEST'],
    ['a heading alone', `URL\n"${a}"\n${b}`],
    ['a title over a list', `Reading for Monday\n\n${a}\n${b}`],
    ['a title over a table', `Sites to index;\n;\nName;URL\n"Docs; old";${a}\nBlog;"${b}"\n;\n`],
    ['a sep line', `sep=|\nurl|note\n${a}|x,y\n${b}|z`],
    ['no header', `Docs,${a}\nBlog,${b}`],
    ['no header, URL first', `${a},Our docs\nb.test,Blog`],
    ['an unknown header', `Nimi,Osoite\nDocs,${a}\nBlog,${b}`],
    ['emails and names', 'jo@a.test,jo.doe,a.test/café\nal@b.test,al.roe,https://b.test'],
    ['a named column among other URLs', `Logo URL,Website\n${b}1.png,a.test/café\n${b}2.png,b.test`],
    ['a cell of several lines', `note,url\n"one\n# two\n\nhttps://c.test/",${a}\n5" disk,${b}`],
    ['spaces around cells', `name , url\n "Docs, old", "${a}"\nBlog , ${b} `],
    ['trailing commas', `${a},\n${b},`],
    ['joined files', `name,url\nx,${a}\n\uFEFFname,url\ny,${b}`],
    ['formulas', `url,n\n"=HYPERLINK(""${a}"",""x"")",1\n'${b},2`],
    ['numbers before bare hosts', '1,a.test/café,12.5\n2,b.test,3'],
    ['decimal commas', 'a.test/café;Our docs;12,5\nb.test;Blog;3,25'],
    ['NUL padding', `Docs\0\0,${a}\0\nBlog\0,${b}`],
    ['a Markdown fence', `\`\`\`csv\nname,url\nx,${a}\ny,${b}\n\`\`\``],
    ['one row', `${a}, ${b}`],
  ])('equals the clean list: %s', (_, file) => expect(read(file, isTable)).toEqual(vetSeeds([a, b])));

  it('keeps the commas and semicolons of URLs in one column', () => {
    const urls = [`${b}map/1,2`, `${b}x;v=1`, `${b}?ll=3,4`];
    expect(urlsOf(`url\n${urls.join('\n')}`, isTable)).toEqual(urls);
  });
});

it('lets the type settle whether a comma is part of the URL', () => {
  const file = `${b}x,1\n${b}y,2`;
  expect(urlsOf(file)).toEqual(file.split('\n'));
  expect(urlsOf(file, true)).toEqual([`${b}x`, `${b}y`]);
});

it('reads priorities, by header or content', () => {
  const levels = (file) => read(file).seeds.map(({ level }) => level);
  expect(levels(`Priority,URL\nHigh,${a}\n,${b}\nlow,c.test`)).toEqual([0, 1, 2]);
  expect(levels(`${a},low\n${b},high`)).toEqual([2, 0]);
  expect(levels(`url,priority\n${a},Low.\n${b},ｈｉｇｈ`)).toEqual([2, 0]);
  expect(levels(`url,risk,priority\n${a},high,0.8`)).toEqual([1]);
});

it('reports each unusable line by its number, and keeps the rest', () => {
  const rows = ['"two\nlines",ftp://x.test,', `ok,${a},low`, 'none,,', 'later,TBD,', `odd,${b},urgent`];
  const { seeds, rejected } = read(['name,url,priority', ...rows, `x,"${b},`, `ok,${b},`].join('\n'));
  expect(seeds).toHaveLength(2);
  expect(rejected.map(({ message }) => message)).toEqual(
    [/^line 2: .*ftp/, /^line 5: Column 2/, /^line 6: .*not a URL/, /^line 7: .*urgent/, /^line 8: .*quote/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  );
  expect(read(`intranet\n${a}\n${a} ${b}\nn/a`).rejected.map(({ line }) => line)).toEqual([1, 3, 4]);
});

it.each([
  ['xlsx', 'PK\x03\x04\x14\0\x06\0'],
  ['xls', Buffer.from('d0cf11e0a1b11ae1', 'hex')],
  ['gzip', gzipSync(a)],
  ['HTML', '<!DOCTYPE html><table>'],
  ['JSON', `["${a}"]`],
])('says to save %s as CSV', (_, file) => expect(() => read(file)).toThrow(/save it as CSV/i));

it('refuses no seeds, and too many', () => {
  expect(() => read('# none\n')).toThrow('no seed');
  expect(() => read('a.test\n'.repeat(MAX_SEEDS + 1))).toThrow(`${MAX_SEEDS} seeds`);
});

it('takes a stated charset, and names the line that is not in it', () => {
  const wide = Buffer.from(`名称\t网址\r\n甲\t${a}\r\n乙\t${b}\r\n`, 'utf16le');
  expect(vetSeeds(readSeedFile(wide, { contentType: 'text/csv; charset=utf-16le' }))).toEqual(vetSeeds([a, b]));
  const mislabelled = readSeedFile(Buffer.from(`${a}\n${b}`, 'latin1'), { contentType: 'text/plain; charset=utf-8' });
  expect(vetSeeds(mislabelled).rejected).toMatchObject([{ line: 1, message: expect.stringContaining('charset') }]);
});

it('takes the empty rows of a whole sheet, and refuses more lines than that', () => {
  expect(urlsOf(`url,note\r\n${b},x\r\n${'"",""\r\n'.repeat(1_048_574)}`, true)).toEqual([b]);
  expect(() => read(`${'\n'.repeat(2e6)}${b}`)).toThrow('1100000 lines');
});

it('names a giant cell, and quotes that never close', () => {
  expect(read(`${b}\n${'a'.repeat(1e6)}`).rejected[0].message).toContain('20000 characters');
  expect(() => read(`sep=,\n${`${'a'.repeat(1000)}","x\n`.repeat(1000)}`)).toThrow('quotes are left open');
});

it('refuses a mistyped scheme, and does not take it for a host', () => {
  const { seeds, rejected } = read(`htp//oops\n${b}`);
  expect(seeds.map(({ url }) => url)).toEqual([b]);
  expect(rejected).toMatchObject([{ seed: 'htp//oops', message: expect.stringMatching(/^line 1: .*mistyped/) }]);
});
