// Text and queries as the index wants them. In scripts without spaces each character is a token, and a word a phrase.

const BREAK = '\u200b';
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;
const PARTICLE = /^[\p{sc=Hiragana}的和与]$/u;
/** A row may hold 2 MB, and a character takes up to three bytes. */
const MAX_INDEXED_CHARS = 500_000;
const MAX_QUERY_CHARS = 1000;
const MAX_TERMS = 32;

export function toIndexed(text: string): string {
  return text
    .slice(0, MAX_INDEXED_CHARS)
    .normalize('NFKC')
    .replace(/\u00ad|\u200b/g, '')
    .replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, ' ')
    .replace(UNSPACED, `${BREAK}$&${BREAK}`)
    .replaceAll(BREAK + BREAK, BREAK)
    .slice(0, MAX_INDEXED_CHARS)
    .toWellFormed();
}

export const fromIndexed = (text: string): string => text.replaceAll(BREAK, '');

/** A sentence typed without spaces, as its words. It stays whole if that would leave single characters to match anywhere. */
function wordsOf(term: string): string[] {
  if (term.search(UNSPACED) < 0) return [term];
  const words = [...new Intl.Segmenter('zh', { granularity: 'word' }).segment(term)]
    .filter(({ segment, isWordLike }) => isWordLike && !PARTICLE.test(segment))
    .map(({ segment }) => segment);
  return words.length > 1 && words.every(({ length }) => length > 1) ? words : [term];
}

const allOf = (terms: string[]): string =>
  terms
    .slice(0, MAX_TERMS)
    .map((term) => `"${toIndexed(term).replaceAll('"', ' ')}"`)
    .join(' AND ');

/** FTS5 expressions to try in turn. Every word must occur, and quoted words together; nothing else is an operator. */
export function expressionsOf(query: string): string[] {
  const terms = (query.slice(0, MAX_QUERY_CHARS).match(/"[^"]*"|[^\s"]+/g) ?? []).filter((term) =>
    /[\p{L}\p{N}]/u.test(term),
  );
  if (terms.length === 0) return [];
  return [...new Set([allOf(terms), allOf(terms.flatMap((term) => (term[0] === '"' ? term : wordsOf(term))))])];
}
