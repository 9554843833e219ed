import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { storedFormsOf, toIndexed, toReadable } from '../../src/core/search/indexed-text.ts';

test('a page is indexed as a query is, whatever its letters', async () => {
  const common = fc.constantFrom(...'ab é“—€\n\t\u00a0\u00ad\u200b\u0301²…ﬁ中ע\u05b0');
  const any = fc.integer({ min: 0, max: 0x2200 }).map((code) => String.fromCharCode(code));
  await fc.assert(
    fc.property(fc.string({ unit: fc.oneof(common, any), maxLength: 4 }), (text) => {
      const { indexed, spelling } = storedFormsOf(text);
      expect(indexed).toBe(toIndexed(toReadable(text)));
      expect(spelling ?? indexed.replaceAll('\u200b', '')).toBe(toReadable(text));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
