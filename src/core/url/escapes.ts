const UNRESERVED = /[\w.~-]/;
// An escape, a stray percent sign, or a run of characters that RFC 3986 bars from paths and queries.
const RESPELLABLE = /%[\da-fA-F]{2}|%|[^\w.~!$&'()*+,;=:@/?%-]+/g;

function respell(found: string): string {
  if (found.length !== 3 || found[0] !== '%') return encodeURIComponent(found.toWellFormed());
  const character = String.fromCharCode(Number.parseInt(found.slice(1), 16));
  return UNRESERVED.test(character) ? character : found.toUpperCase();
}

/** One spelling for a path or query. Reserved characters stay as written, since `%2F` and `/` differ in meaning. */
export function normalizeEscapes(text: string): string {
  return text.replace(RESPELLABLE, respell);
}

/** For text that is compared and never requested. URL parsers escape `'` in a query but not in a path. */
export function comparableEscapes(text: string): string {
  return normalizeEscapes(text).replaceAll("'", '%27');
}

/** As `decodeURIComponent`, but a malformed escape is no error. */
export function decodeEscapes(text: string): string {
  return new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? '';
}
