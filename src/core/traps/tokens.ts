// A block of text as words and figures. Every page goes through this, so a word is a number and makes no string.

/** A figure is its text. A word is a hash of its letters, with its length, up to seven, in the lowest bits. */
export type Token = string | number;

const LENGTH_BITS = 3;
const LONGEST = (1 << LENGTH_BITS) - 1;
/** V8 holds integers below this without allocating. */
const SMALL_INTEGERS = 2 ** 30 - 1;
const FNV_START = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;

const [UNKNOWN, LETTER, OTHER] = [0, 1, 2];
const kinds = new Uint8Array(0x10000);
const FIGURE = /\d+(?:[.,]\d+)*/y;

function isLetter(unit: number): boolean {
  // Most of what takes two code units is an ideograph or an emoji, and either says something.
  if (kinds[unit] === UNKNOWN) kinds[unit] = /[\p{L}\p{M}\p{Cs}]/u.test(String.fromCharCode(unit)) ? LETTER : OTHER;
  return kinds[unit] === LETTER;
}

export const isFigure = (token: Token): token is string => typeof token === 'string';

/** `text` is in lower case. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; ) {
    const start = at;
    let unit = text.charCodeAt(at);
    if (isLetter(unit)) {
      let hash = FNV_START;
      do {
        hash = Math.imul(hash ^ unit, FNV_PRIME);
        unit = ++at < text.length ? text.charCodeAt(at) : 0;
      } while (isLetter(unit));
      tokens.push((((hash >>> 5) << LENGTH_BITS) | Math.min(at - start, LONGEST)) & SMALL_INTEGERS);
    } else if (unit >= 0x30 && unit <= 0x39) {
      FIGURE.lastIndex = at;
      FIGURE.test(text);
      at = FIGURE.lastIndex;
      tokens.push(text.slice(start, at));
    } else at++;
  }
  return tokens;
}

/** At least this many characters were in the word. */
export const lettersIn = (word: number): number => word & LONGEST;

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, FNV_PRIME);
  return product ^ (product >>> 15);
}

/** Equal for equal rows of tokens. */
export function digestOf(tokens: Token[]): string {
  let hash = FNV_START;
  for (const token of tokens) {
    if (isFigure(token)) for (let at = 0; at < token.length; at++) hash = mix(hash, token.charCodeAt(at));
    hash = mix(hash, isFigure(token) ? -1 : token);
  }
  return String(hash);
}
