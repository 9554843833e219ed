import { gunzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { jsonLinesOf } from '../../src/client/streams.ts';
import { csvHeader, csvRow } from '../../src/core/export/csv.ts';
import { jsonLineWith } from '../../src/core/export/jsonl.ts';
import { gzipMember, inChunks } from '../../src/core/export/wire.ts';
import { markdownFileOf } from '../../src/laptop/cli/export-folder.ts';

const SEEDED = { seed: 7, numRuns: 300 };
const awkward = fc.string({ unit: fc.constantFrom(...'=+-@＝;,"\'\t\r\n a新#:\\\u0085\u2028\u007f') });
const rowsOf = (csv, delimiter = ',') => Papa.parse(csv, { header: true, delimiter, skipEmptyLines: true }).data;

test.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '  =1', '＝1', '=1\nmore'])('CSV defuses %j', (title) => {
  expect(rowsOf(csvHeader() + csvRow({ url: 'http://a.test/', title }))[0].title).toBe(`'${title}`);
});

test('CSV leaves other text, numbers and empty cells alone', () => {
  const [row] = rowsOf(
    csvHeader() + csvRow({ url: 'http://a.test/?a=-1', title: '新闻, "a"; b', depth: 0, reason: null }),
  );
  expect(row).toMatchObject({ url: 'http://a.test/?a=-1', title: '新闻, "a"; b', depth: '0', reason: '' });
});

test('no cell starts a formula, whether commas or semicolons are taken to part them', async () => {
  const property = fc.property(awkward, awkward, (title, description) => {
    const line = csvRow({ url: 'http://a.test/', title, description });
    const [row, ...more] = rowsOf(csvHeader() + line);
    expect(more).toEqual([]);
    expect(row.title.replaceAll("'", '')).toBe(title.replaceAll("'", ''));
    for (const cell of [...Object.values(row), ...line.split(/[;\r\n]/)]) expect(cell).not.toMatch(/^[=+\-@＝]/);
  });
  await fc.assert(property, SEEDED);
});

test('a long text survives being cut anywhere, and a cut line is an error', async () => {
  const text = `a${'😀"\n'.repeat(200_000)}`.replaceAll('"\n', '').concat('"\n新');
  const pieces = [...jsonLineWith({ url: 'u' }, 'text', text)];
  expect(pieces.length).toBeGreaterThan(3);
  const bytes = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
  const chunks = [bytes.subarray(0, 22), bytes.subarray(22)];
  expect(await Array.fromAsync(jsonLinesOf(chunks))).toEqual([{ url: 'u', text }]);
  await expect(Array.fromAsync(jsonLinesOf([bytes.subarray(0, -1)]))).rejects.toThrow('middle of a line');
});

test.each([0, 10, 3_000_000])('a gzip member holds its %i bytes', async (size) => {
  const pieces = [Buffer.from('head'), Buffer.alloc(size, 'body')];
  const zipped = Buffer.concat(await Array.fromAsync(inChunks(gzipMember(pieces))));
  expect(gunzipSync(zipped).equals(Buffer.concat(pieces))).toBe(true);
});

test('front matter reads back as YAML, whatever the title', async () => {
  const property = fc.property(awkward, (text) => {
    const page = { url: 'http://a.test/#', title: `${text}\n---\n`, language: 'no', noindex: true };
    const [, matter, body] = markdownFileOf({ ...page, fetchedAt: 'now', markdown: '# Hi' }).split(/^---\n/m);
    expect([parseYaml(matter, { version: '1.1' }), body]).toEqual([page, '\n# Hi\n']);
  });
  await fc.assert(property, SEEDED);
});
