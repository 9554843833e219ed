import { describe, expect, test } from 'vitest';
import { dedupeKey } from '../../src/core/url/key.ts';
import { normalizeUrl } from '../../src/core/url/normalize.ts';
import { conformanceRows, conformanceTitle, hasConformance } from '../support/conformance.ts';

const NO_HOST = 'A URL without a host cannot be fetched, so it is refused.';
const NAMELESS = 'A value without a name reaches the server and may select a page, so the key keeps it.';
const EXCEPTIONS = {
  'cc/L138': NO_HOST,
  'cc/L139': NO_HOST,
  'cc/L210': NAMELESS,
  'cc/L211': NAMELESS,
  'nutch/L183': NO_HOST,
  'nutch/L184': NO_HOST,
  'nutch/L185': NO_HOST,
};

function keyOf(input) {
  const { url } = normalizeUrl(input);
  return url && dedupeKey(url, { ignoreScheme: false, ignoreTrailingSlash: false, ignoreParams: [] });
}

describe.skipIf(!hasConformance)(conformanceTitle('URL rows of crawler-commons and Nutch'), () => {
  const rows = conformanceRows<{ id: string; input: string; expected: string }>('normalize.jsonl');
  const isHttp = ({ input }) => /^\s*https?:/i.test(input);

  test('http(s) rows give the expected URL or its key, but for the listed exceptions', () => {
    const http = rows.filter(isHttp);
    const failed = http.filter(({ input, expected }) => keyOf(input) === null || keyOf(input) !== keyOf(expected));
    expect(failed.map((row) => row.id)).toEqual(Object.keys(EXCEPTIONS));
    expect(1 - failed.length / http.length).toBeGreaterThanOrEqual(0.95);
  });

  test('rows with another scheme, or none, are refused', () => {
    expect(new Set(rows.filter((row) => !isHttp(row)).map((row) => keyOf(row.input)))).toEqual(new Set([null]));
  });
});
