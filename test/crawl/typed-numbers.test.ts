import { expect, test } from 'vitest';
import * as inClient from '../../src/client/typed-numbers.ts';
import { settingsSchema } from '../../src/core/apply/resources.ts';
import { readScalars } from '../../src/core/apply/settings.ts';
import { DEFAULT_OPTIONS } from '../../src/core/crawl/options.ts';
import * as inWorker from '../../src/core/crawl/typed-numbers.ts';
import { draftOf, EMPTY_DRAFT, editsBetween } from '../../src/dashboard/views/start/draft.ts';
import { count, number } from '../../src/laptop/cli/parse.ts';
import { parseSettings } from '../../src/laptop/cli/settings-file.ts';

const AMBIGUOUS = /may mean 1 or 1000/;
const inForm = (fields) => editsBetween(EMPTY_DRAFT, { ...EMPTY_DRAFT, ...fields });
const inFile = (text) => parseSettings(Buffer.from(`[crawls.a]\nmaxPages = ${text} # pages`), {}).crawls.a;

function inVariable(text) {
  const table = { maxPages: text, headers: { A: text } };
  readScalars(settingsSchema, table, [['headers', 'A'], ['maxPages']]);
  return table;
}

test.each(['10.000', '1.500', '250.000', '+1.000', ' 1.000 ', '10,000', '1.000.000', '1,048,576'])(
  '%j is refused wherever it is typed',
  (text) => {
    for (const read of [count, inFile]) expect(() => read(text)).toThrow(AMBIGUOUS);
    expect(() => inVariable(text)).toThrow(/^maxPages: .*may mean 1 or 1000/);
    expect(() => inForm({ maxPages: text })).toThrow(/^Page limit: .*may mean 1 or 1000/);
  },
);

test.each(['10000', '10.0', '10.00', '1.0000', '1000.000', '0.500', '1.5', '2.125', '1e3', '1.000e3', '0x10'])(
  '%j has one meaning',
  (text) => {
    const read = [count(text), inFile(text).maxPages, inForm({ maxPages: text }).maxPages];
    expect(read).toEqual(Array(3).fill(Number(text)));
    expect(() => inVariable(text)).not.toThrow();
  },
);

test('a flag for a duration takes three decimals, as programs print them', () => {
  expect(number('1.500')).toBe(1.5);
});

test('the form checks the boxes that it shows, but for the delay, and takes back what it showed', () => {
  expect(() => inForm({ schedule: 'interval', everyMinutes: '1.440' })).toThrow(/^Interval: /);
  expect(() => inForm({ schedule: 'adaptive', fetchesPerDay: '5.000' })).toThrow(/^Fetches a day: /);
  expect(inForm({ fetchesPerDay: '5.000', delaySeconds: '1.500' })).toEqual({ delayMs: 1500 });
  const stored = draftOf({ ...DEFAULT_OPTIONS, maxSeconds: 90 });
  expect(editsBetween(stored, stored)).toEqual({});
});

test('the Worker and the client have the same rule', () => {
  expect(Object.values(inWorker).map(String)).toEqual(Object.values(inClient).map(String));
});
