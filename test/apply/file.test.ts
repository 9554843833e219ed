// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the file's variables
import { expect, test } from 'vitest';
import { parseSettings } from '../../src/laptop/cli/settings-file.ts';

const HEAD = '[crawls."büro"]\n';
const read = (text: string, env = {}) => parseSettings(Buffer.from(HEAD + text), env);

test('a variable is text, is put in once, and can be escaped', () => {
  const KEY = '", b = "$& ${OTHER}\\';
  expect(read('headers = { A = "x${KEY}", B = "$${KEY} $5" }', { KEY })).toEqual({
    crawls: { büro: { headers: { A: `x${KEY}`, B: '${KEY} $5' } } },
    fromVariables: [['büro', 'headers', 'A']],
  });
});

test('a file reads the same as Windows saves it', () => {
  const text = `\uFEFF${HEAD}seeds = ["a.test"]\n`.replaceAll('\n', '\r\n');
  for (const bytes of [Buffer.from(text), Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()])
    expect(parseSettings(bytes, {})).toEqual(read('seeds = ["a.test"]'));
  expect(() => parseSettings(Buffer.from(HEAD, 'latin1'), {})).toThrow(/line 1.*UTF-8/);
});

test.each([
  ['seeds = ["${NONE}"]', /^crawls."büro".seeds\[0\]: the variable NONE is not set/],
  ['seeds = ["${toString}"]', /is not set/],
  ['seeds = ["${EMPTY}"]', /EMPTY is empty/],
  ['headers.A = "${s3cret:-x}"', /headers.A: .*literal/],
  ['headers = { A = “s3cret” }', /line 2, at or after crawls."büro".headers: .*curly/],
  ['maxPages = ${EMPTY}', /goes in quotes/],
  ['maxPages = inf', /maxPages: must be a finite/],
  ['login.fields.pass = 2024-01-01', /pass: no option takes a date/],
  ['[crawl.other]', /^crawl: only/],
])('%s is refused by its key', (text, message) => {
  expect(() => read(text, { EMPTY: '' })).toThrow(message);
  expect(() => read(text, { EMPTY: '' })).not.toThrow(/s3cret/);
});
