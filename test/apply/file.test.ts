// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the file's variables
import { expect, test } from 'vitest';
import { vetFileSeeds } from '../../src/core/apply/compare-seeds.ts';
import { DEFAULT_OPTIONS } from '../../src/core/crawl/options.ts';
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
  ['maxPages = 10.000', /line 2, at or after crawls."büro".maxPages: .*1 or 1000/],
  ['a = """\n"#\n"""\nrecrawl = { cron = "#", everySeconds = 86.400 }', /line 5, .*1 or 1000/],
  ['[crawls.docs.example.com]\nseeds = ["a.test"]', /^crawls.docs.example.com.seeds: .*needs quotes/],
  ['[crawl.other]', /^crawl: only/],
])('%s is refused by its key', (text, message) => {
  expect(() => read(text, { EMPTY: '' })).toThrow(message);
  expect(() => read(text, { EMPTY: '' })).not.toThrow(/s3cret/);
});

test('fractions, text and comments are not taken for thousands, nor a field for seeds', () => {
  const text = `a = 1.5 # = 1.000\nb = 0.250\nc = "\\"=1.000"\nd = '''\n'=1.000'''\nfields.seeds = "li"`;
  expect(read(text).crawls.büro).toEqual({ a: 1.5, b: 0.25, c: '"=1.000', d: "'=1.000", fields: { seeds: 'li' } });
});

test('several URLs in one seed are a mistake', () => {
  const vet = (seed) => vetFileSeeds({ seeds: [seed], fromVariables: [] }, DEFAULT_OPTIONS, () => null);
  for (const url of [', ', ',', ' ', '\n'].map((gap) => `https://a.test/${gap}https://b.test/`))
    for (const seed of [url, { url }]) expect(() => vet(seed)).toThrow(/^seeds\[0\]: .*more than one URL/);
  const fromVariable = { seeds: ['https://a.test/ https://b.test/'], fromVariables: [['seeds', 0]] };
  expect(() => vetFileSeeds(fromVariable, DEFAULT_OPTIONS, () => null)).toThrow(/more than one URL/);
  for (const url of [' https://a.test/1,2\n', 'https://a.test/?to=https://b.test/,https://c.test/'])
    expect(vet(url)).toMatchObject([{ url: url.trim() }]);
});
