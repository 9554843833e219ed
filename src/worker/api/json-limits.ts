// Bounds JSON before anything is built from it: two bytes of text can become a hundred of memory.
import { RequestError } from '../../core/crawl/errors.ts';
import { MAX_SEEDS } from '../../core/crawl/options.ts';

const MAX_DEPTH = 32;
/** Values outside `seeds`, and distinct field names. Every option at its own limit comes to half of this. */
export const MAX_OPTION_VALUES = 5000;
/** A seed with a priority is an object and two strings. */
const MAX_VALUES = 3 * MAX_SEEDS + MAX_OPTION_VALUES;

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,:[]{}');

/** One pass that keeps only counts. Text that is not JSON is left for the parser to refuse. */
export function requireModestJson(text: string, field: string): void {
  const names = new Set<string>();
  let [depth, values, stringStart] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit === QUOTE) {
      stringStart = at;
      for (at++; at < text.length && text.charCodeAt(at) !== QUOTE; at++) if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if (unit === OPEN_LIST || unit === OPEN_OBJECT) {
      values++;
      if (++depth > MAX_DEPTH)
        throw new RequestError('invalid-request', `${field}: nested more than ${MAX_DEPTH} deep`);
    } else if (unit === CLOSE_LIST || unit === CLOSE_OBJECT) depth--;
    else if (unit === COMMA) values++;
    else if (unit === COLON) {
      if (names.add(text.slice(stringStart, at)).size > MAX_OPTION_VALUES)
        throw new RequestError('invalid-request', `${field}: has more than ${MAX_OPTION_VALUES} different field names`);
      stringStart = at;
    }
    if (values > MAX_VALUES) {
      const advice = `A request may hold ${MAX_SEEDS} seeds at most.`;
      throw new RequestError('too-large', `${field}: holds more than ${MAX_VALUES} JSON values. ${advice}`);
    }
  }
}

export function countValues(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 1;
  return Object.values(value).reduce((count: number, inner) => count + countValues(inner), 1);
}
