// Text and queries as the index wants them. In scripts without spaces each character is a token, and a word a phrase.
import { clip } from '../html/strings.ts';

const BREAK = '\u200b';
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;
const PARTICLE = /^[\p{sc=Hiragana}的和与]$/u;
/** A row may hold 2 MB, and a character takes up to three bytes. */
const MAX_INDEXED_CHARS = 500_000;
const MAX_QUERY_CHARS = 1000;
const MAX_TERMS = 32;
const MAX_TOKENS = 64;
const TOKEN = /[\p{L}\p{N}\p{M}\p{Co}]+/gu;
/** Normalizing sorts a run of marks, in time by its square. Unicode's stream-safe form has 30 at most. */
const MARK_RUN = /([\p{M}\uFF9E\uFF9F]{30})[\p{M}\uFF9E\uFF9F]+/gu;
const MAX_NEEDLE_CHARS = 40;
const STEM_CHARS = 4;
const TERMS_LOOKED_FOR = 3;

export function toIndexed(text: string): string {
  return text
    .slice(0, MAX_INDEXED_CHARS)
    .replace(MARK_RUN, '$1')
    .normalize('NFKC')
    .slice(0, MAX_INDEXED_CHARS)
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

/** Each token is a pass over all its places in a page, also within a phrase. */
function firstTokensOf(query: string): string {
  const text = toIndexed(query.slice(0, MAX_QUERY_CHARS));
  const cutAt = [...text.matchAll(TOKEN)][MAX_TOKENS]?.index;
  if (cutAt === undefined) return query.slice(0, MAX_QUERY_CHARS);
  // The added quote closes a phrase that was cut, and is otherwise ignored.
  return `${fromIndexed(text.slice(0, cutAt))}"`;
}

const termsOf = (query: string): string[] =>
  (firstTokensOf(query).match(/"[^"]*"|[^\s"]+/g) ?? []).filter((term) => /[\p{L}\p{N}]/u.test(term));

/** A repeated term adds nothing but work. */
const allOf = (terms: string[]): string =>
  [...new Set(terms.slice(0, MAX_TERMS).map((term) => `"${toIndexed(term).replaceAll('"', ' ')}"`))].join(' AND ');

const apart = (terms: string[]): string[] => terms.flatMap((term) => (term[0] === '"' ? term : wordsOf(term)));

/** FTS5 expressions to try in turn. Every word must occur, and quoted words together; nothing else is an operator. */
export function expressionsOf(query: string): string[] {
  const terms = termsOf(query);
  return terms.length === 0 ? [] : [...new Set([allOf(terms), allOf(apart(terms))])];
}

/** Text to look for in a page, best first: the query's first terms, then their starts. As SQLite's `lower` spells it. */
export function needlesOf(query: string): string[] {
  const terms = termsOf(query);
  const whole = [terms, apart(terms)]
    .flatMap((each) => each.slice(0, TERMS_LOOKED_FOR))
    .map((term) => toIndexed(term.replaceAll('"', '').trim()).replace(/[A-Z]+/g, (letters) => letters.toLowerCase()));
  const cutTo = (chars: number): string[] => whole.map((term) => clip(term, chars));
  return [...new Set([...cutTo(MAX_NEEDLE_CHARS), ...cutTo(STEM_CHARS)])];
}
