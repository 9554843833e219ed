// Text as the index wants it. In scripts without spaces each character is a token, and a word a phrase.

/** Raise it when pages would be indexed differently: each crawl then indexes its pages again, in its next round. */
export const INDEX_VERSION = 2;

/** For a character class: the scripts that are indexed by the character. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ーｰ\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;

const BREAK = '\u200b';
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, 'gu');
/** Far quicker to look for than the scripts themselves. */
const MAYBE_UNSPACED = /[\u0e00-\u1dff\u2e80-\uffff]/;
/** A row may hold 2 MB, and a character takes up to three bytes. */
const MAX_INDEXED_CHARS = 500_000;
const LONGEST_WORD = 100;
/** Normalizing sorts a run of marks, in time by its square. Unicode's stream-safe form has 30 at most. */
const MARK_RUN = /([\p{M}\uFF9E\uFF9F]{30})[\p{M}\uFF9E\uFF9F]+/gu;
/** Where one could be, which is quicker to look for. */
const LONG_RUN = /[\u0300-\u1fff\u20d0-\u4dff\ua000-\uffff]{31,}/g;
/** A text with none of these has no marks, nothing invisible, and no script that needs care. Most pages in Latin letters are so. */
const BEYOND_PLAIN = /[\u0300-\u200f\u20d0-\uffff\u00ad]/;
/** Punctuation is no part of a token, so its width can stay, and most pages then need no second spelling. */
const FOLDABLE_RUN = /[a-zA-Z]?[^\p{ASCII}\p{P}]+/gu;
const USUAL_WIDE_PUNCTUATION = /[…！（），：；？]/g;
const HEBREW_OR_ARABIC = /[\u0591-\u08ff]/;
/** Hebrew points and accents, Arabic vowel and recitation marks, and the tatweel. */
const VOWEL_MARKS = /[[\p{Mn}&&[\u0591-\u05c7\u0610-\u06ed\u0897-\u08ff]]\u0640]+/gv;
/** Letters that writers and keyboards use for one another. */
const PLAIN_LETTERS: Record<string, string> = { آ: 'ا', أ: 'ا', إ: 'ا', ٱ: 'ا', ى: 'ي', ی: 'ي', ک: 'ك' };
const VARIANT_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

// biome-ignore lint/suspicious/noControlCharactersInRegex: a pattern with Unicode properties is slower
const LOOSE_SPACE = /[\s\x00-\x1F\x7F-\x9F]{2,}|[^\S ]|[\x00-\x1F\x7F-\x9F]/g;

/** Half a word would be a word that the page does not have. */
function withinLimit(text: string): string {
  if (text.length <= MAX_INDEXED_CHARS) return text;
  const gap = Math.max(text.lastIndexOf(' ', MAX_INDEXED_CHARS), text.lastIndexOf(BREAK, MAX_INDEXED_CHARS));
  return text.slice(0, gap > MAX_INDEXED_CHARS - LONGEST_WORD ? gap : MAX_INDEXED_CHARS).toWellFormed();
}

/** The page's own spelling, on one line and with nothing invisible. */
export const toReadable = (text: string): string =>
  withinLimit(text)
    .replace(/\u00ad|\u200b/g, '')
    .replace(LONG_RUN, (run) => run.replace(MARK_RUN, '$1'))
    .replace(LOOSE_SPACE, ' ')
    .toWellFormed();

function foldWidth(text: string): string {
  // Most pages have nothing else to fold, and one call that finds so is quicker than one a word.
  const rest = text.replace(USUAL_WIDE_PUNCTUATION, ' ');
  if (rest.normalize('NFKC') === rest) return text;
  return withinLimit(text.replace(FOLDABLE_RUN, (run) => run.normalize('NFKC')));
}

const foldVowels = (text: string): string =>
  HEBREW_OR_ARABIC.test(text)
    ? text.replace(VOWEL_MARKS, '').replace(VARIANT_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter)
    : text;

const breakUp = (text: string): string =>
  MAYBE_UNSPACED.test(text)
    ? withinLimit(text.replace(UNSPACED_RUN, (run) => `${BREAK}${[...run].join(BREAK)}${BREAK}`))
    : text;

/** Of readable text. Case, Latin accents and English endings are left to the tokenizer. */
export const toIndexed = (readable: string): string => breakUp(foldVowels(foldWidth(readable)));

/** As version 1 of the index holds it, until the crawl's next round. */
export const toIndexedWithVowels = (readable: string): string => breakUp(foldWidth(readable));

export const fromIndexed = (text: string): string => text.replaceAll(BREAK, '');

/** `spelling` is null if the readable text can be had back from `indexed`. */
export function storedFormsOf(text: string): { indexed: string; spelling: string | null } {
  const isPlain = !BEYOND_PLAIN.test(text);
  const readable = isPlain ? withinLimit(text).replace(LOOSE_SPACE, ' ') : toReadable(text);
  const narrow = foldWidth(readable);
  if (isPlain && narrow === readable) return { indexed: readable, spelling: null };
  const folded = foldVowels(narrow);
  return { indexed: breakUp(folded), spelling: folded === readable ? null : readable };
}
