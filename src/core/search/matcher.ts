// Finds a query's phrases in a page's own spelling, by the index's rules and in one pass.
import { UNSPACED } from './indexed-text.ts';
import { stemOf } from './stem.ts';
import { tokensOf } from './tokens.ts';
import type { Clause } from './unspaced-words.ts';

/** What folds to tokens by itself: an unspaced character with its marks, or a word with any signs that fold to letters. */
export const WORD = new RegExp(
  String.raw`[${UNSPACED}][\p{M}\uFF9E\uFF9F\u1160-\u11FF]*|[[\p{L}\p{N}\p{M}\p{Co}[\p{S}&&\p{CWKCF}]]--[${UNSPACED}]]+`,
  'gv',
);
const WORDS_REMEMBERED = 20_000;

export interface Range {
  start: number;
  end: number;
}

export interface Match extends Range {
  /** The place of the clause that it meets. */
  clause: number;
}

export class Matcher {
  readonly clauses: number;
  /** By their last stem. */
  readonly #phrases: Map<string | undefined, { stems: string[]; clause: number }[]>;
  readonly #longest: number;
  /** Stemming keeps a word's first letter, so most words of a page need none. */
  readonly #initials: Set<string | undefined>;
  readonly #stemsByWord = new Map<string, string[]>();

  constructor(clauses: Clause[]) {
    const phrases = clauses.flatMap((each, clause) =>
      each.map((text) => ({ stems: tokensOf(text).map(stemOf), clause })),
    );
    this.clauses = clauses.length;
    this.#phrases = Map.groupBy(phrases, ({ stems }) => stems.at(-1));
    this.#longest = Math.max(...phrases.map(({ stems }) => stems.length));
    this.#initials = new Set(phrases.flatMap(({ stems }) => stems.map((stem) => stem[0])));
  }

  /** In the order of their ends. They may overlap. */
  *matchesIn(text: string): Generator<Match> {
    const size = this.#longest;
    // The last few tokens, in a ring.
    const [seen, starts]: [string[], number[]] = [[], []];
    let count = 0;
    for (const { 0: word, index } of text.matchAll(WORD)) {
      for (const stem of this.#stemsOf(word)) {
        seen[count % size] = stem;
        starts[count++ % size] = index;
        for (const { stems, clause } of this.#phrases.get(stem) ?? []) {
          const first = count - stems.length;
          if (first >= 0 && stems.every((wanted, place) => wanted === seen[(first + place) % size]))
            yield { start: starts[first % size] as number, end: index + word.length, clause };
        }
      }
    }
  }

  #stemsOf(word: string): string[] {
    let stems = this.#stemsByWord.get(word);
    if (stems) return stems;
    const tokens = /^[a-zA-Z\d]+$/.test(word) ? [word.toLowerCase()] : tokensOf(word);
    stems = tokens.map((token) => (this.#initials.has(token[0]) ? stemOf(token) : token));
    if (this.#stemsByWord.size < WORDS_REMEMBERED) this.#stemsByWord.set(word, stems);
    return stems;
  }
}
