// The words of a query that was typed without spaces, as Chinese and Japanese are.
import { UNSPACED } from './indexed-text.ts';

/** Phrases, one of which a page must have. */
export type Clause = string[];

const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const ONE_CHARACTER = new RegExp(`^[${UNSPACED}]$`, 'u');
const HAN_STEM = /^(\p{sc=Han}+)\p{sc=Hiragana}*$/u;
const HIRAGANA = /^\p{sc=Hiragana}+$/u;
/** Words that hold a question together, and that its answer need not have. */
const PARTICLES = new Set(
  [
    '的 了 和 与 與 及 或 在 是 把 被 吗 嗎 呢 吧 如何 怎么 怎麼 怎样 怎樣 什么 什麼',
    'の は が を に へ と で も や か な し て た だ から まで より など には では とは への での について',
    'する した して します したい され される れる です ます ください',
  ].flatMap((line) => line.split(' ')),
);

const segmentsOf = (text: string): Intl.SegmentData[] => [
  ...new Intl.Segmenter('zh', { granularity: 'word' }).segment(text),
];

/** Null stands where a particle or punctuation parts two words. */
const wordsOf = (term: string): (string | null)[] =>
  segmentsOf(term).map(({ segment, isWordLike }) => (isWordLike && !PARTICLES.has(segment) ? segment : null));

/** The dictionary breaks a word that it lacks into characters, so a lone character must keep one of its neighbours. */
function besideNeighbour(word: string, before?: string | null, after?: string | null): Clause {
  const joined = ONE_CHARACTER.test(word) ? [before && before + word, after && word + after] : [];
  const phrases = joined.filter((phrase) => typeof phrase === 'string');
  return phrases.length > 0 ? phrases : [word];
}

function clausesOf(term: string, clauseOf: (...words: Parameters<typeof besideNeighbour>) => Clause | null): Clause[] {
  const words = HAS_UNSPACED.test(term) ? wordsOf(term) : [];
  const clauses = words.map((word, place) =>
    word === null ? null : clauseOf(word, words[place - 1], words[place + 1]),
  );
  return clauses.some(Boolean) ? clauses.filter((clause) => clause !== null) : [[term]];
}

/** Its words in any order, without the particles. */
export const wordsApart = (term: string): Clause[] => clausesOf(term, besideNeighbour);

/** As `wordsApart`, but a lone Han character is a word of its own, and Japanese endings are dropped. */
export function charactersApart(term: string): Clause[] {
  // Taken apart, two characters would find the other word that they spell backwards.
  const characters = [...term];
  if (characters.length === 2 && segmentsOf(characters.reverse().join('')).length === 1) return wordsApart(term);
  return clausesOf(term, (word, before, after) => {
    const isEnding = HIRAGANA.test(word) && (word.length === 1 || HAN_STEM.test(before ?? ''));
    if (isEnding && !HIRAGANA.test(term)) return null;
    const stem = HAN_STEM.exec(word)?.[1];
    return stem ? [stem] : besideNeighbour(word, before, after);
  });
}
