// What a query asks of a page. Every word must occur, and quoted words together; nothing else is an operator.
import { fromIndexed, toIndexed, toIndexedWithVowels, toReadable } from './indexed-text.ts';
import { stemOf } from './stem.ts';
import { TOKEN, tokensOf } from './tokens.ts';
import { type Clause, charactersApart, wordsApart } from './unspaced-words.ts';

const MAX_QUERY_CHARS = 1000;
const MAX_TERMS = 32;
const MAX_TOKENS = 64;

/** Three readings of a query, each of which finds all that the one before it does. A page must meet every clause. */
export interface Query {
  asTyped: Clause[];
  byWords: Clause[];
  /** Only for when `byWords` finds nothing, since most long pages have any few characters somewhere. */
  byCharacters: Clause[];
}

/** Each token is a pass over all its places in a page, also within a phrase. */
function firstTokensOf(query: string): string {
  const text = toIndexedWithVowels(toReadable(query.slice(0, MAX_QUERY_CHARS)));
  const cutAt = [...text.matchAll(TOKEN)][MAX_TOKENS]?.index;
  // The added quote closes a phrase that was cut, and is otherwise ignored.
  return fromIndexed(cutAt === undefined ? text : `${text.slice(0, cutAt)}"`);
}

const termsOf = (query: string): string[] =>
  (firstTokensOf(query).match(/"[^"]*"|[^\s"]+/g) ?? [])
    .filter((term) => /[\p{L}\p{N}]/u.test(toIndexed(term)))
    .slice(0, MAX_TERMS);

/**
 * Drops each clause that another repeats or begins with, which changes no hit. Ranking lists every place of every
 * phrase in a page, and runs out of memory if many phrases start at each word.
 */
function withoutImplied(clauses: Clause[]): Clause[] {
  const keyOf = (phrase: string): string => `${tokensOf(phrase).map(stemOf).join(' ')} `;
  const keys = clauses.map((clause) => clause.map(keyOf));
  const implies = (one: string[], other: string[]): boolean =>
    one.every((phrase) => other.some((start) => phrase.startsWith(start)));
  const isImplied = (own: string[], place: number): boolean =>
    keys.some((other, at) => implies(other, own) && (at < place || !implies(own, other)));
  return clauses.filter((_, place) => !isImplied(keys[place] ?? [], place));
}

/** Null if it has no words. */
export function parseQuery(query: string): Query | null {
  const terms = termsOf(query);
  if (terms.length === 0) return null;
  const read = (apart: (term: string) => Clause[]): Clause[] =>
    withoutImplied(terms.flatMap((term) => (term[0] === '"' ? [[term.slice(1, -1)]] : apart(term))));
  return { asTyped: read((term) => [[term]]), byWords: read(wordsApart), byCharacters: read(charactersApart) };
}

function anyOf(clause: Clause): string {
  const phrases = new Set(clause.flatMap((phrase) => [toIndexed(phrase), toIndexedWithVowels(phrase)]));
  return `(${[...phrases].map((phrase) => `"${phrase}"`).join(' OR ')})`;
}

/** In FTS5's query language. No phrase holds a double quote. */
export const expressionOf = (clauses: Clause[]): string => clauses.map(anyOf).join(' AND ');
