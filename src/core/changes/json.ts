/** Parsed, two bytes of JSON can take a hundred. A larger value is compared as text. */
const MAX_VALUES = 200_000;

const byName = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);

/** Two long ids may round to one number, so their digits are kept. */
function inOrder(_name: string, value: unknown, context?: { source?: string }): unknown {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return [value, context?.source];
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isObject ? Object.fromEntries(Object.entries(value).sort(byName)) : value;
}

/** One spelling for each JSON value, whatever its spacing, escapes and order of keys. Other text stays as it is. */
export function canonicalJson(text: string): string {
  const marks = /[,[{]/g;
  for (let count = 0; marks.test(text); count++) if (count > MAX_VALUES) return text;
  try {
    return JSON.stringify(JSON.parse(text, inOrder));
  } catch {
    return text;
  }
}
