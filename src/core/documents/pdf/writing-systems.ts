// What the writing systems ask of a reader.

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\u3001-\\u303f\\u30fb\\u30fc\\uff01-\\uff9f';
const SPACE_WITHIN = new RegExp(`(?<=[${UNSPACED}]) +(?=[${UNSPACED}])`, 'gu');
const ENDS_UNSPACED = new RegExp(`[${UNSPACED}]$`, 'u');
const BEGINS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
/** Their glyphs are all one width, which says nothing of code. */
export const SQUARE = /[\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef]/;
const RIGHT_TO_LEFT = /[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff]/g;
/** Ligatures, Arabic's joined forms, and the radicals that fonts give for the characters that look the same. */
const GLYPH_FORMS = /[\u2f00-\u2fdf\ufb00-\ufdff\ufe10-\ufe19\ufe30-\ufe48\ufe70-\ufefc]+/g;
/** Word takes these from its symbol fonts. */
const PRIVATE_BULLET = /^[\uf06c\uf06e\uf076\uf0a7\uf0a8\uf0b7\uf0d8\uf0fc]/;
const UNMAPPED = /[\p{Cc}\p{Co}\p{Cs}\ufffd\uffff]/gu;
const COMBINING: Record<string, string> = { '`': '\u0300', ˆ: '\u0302', ˇ: '\u030c' };
const ACCENT = /[`¨¯´¸ˆˇ˘˙˚˛˜˝]$/;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

export const withBullet = (text: string): string => text.replace(PRIVATE_BULLET, '•');
export const countUnmapped = (text: string): number => count(text, UNMAPPED);

export const cleanText = (text: string): string =>
  text
    .replace(UNMAPPED, '')
    .replace(GLYPH_FORMS, (forms) => forms.normalize('NFKC'))
    .replace(SPACE_WITHIN, '')
    .normalize();

/** Chinese and Japanese have no spaces, whatever room justifying a line has left. */
export const takesSpace = (before: string, after: string): boolean =>
  !(ENDS_UNSPACED.test(before.slice(-2)) && BEGINS_UNSPACED.test(after));

export const hasRightToLeft = (text: string): boolean => text.search(RIGHT_TO_LEFT) >= 0;
export const isRightToLeft = (text: string): boolean =>
  hasRightToLeft(text) && 2 * count(text, RIGHT_TO_LEFT) >= count(text, /\p{L}/gu);

const MIRRORED: Record<string, string> = { '(': ')', ')': '(', '[': ']', ']': '[', '«': '»', '»': '«' };
const FACING_AWAY = /(?<=^|\s)[)\]»](?=[\p{L}\p{N}])|(?<=[\p{L}\p{M}\p{N}.])[([«](?=[\s.,:،؛]|$)/gu;

/** Turning a line round leaves some brackets facing away from their words, and vowel marks after the space. */
export const mendTurned = (text: string): string =>
  text.replace(FACING_AWAY, (bracket) => MIRRORED[bracket] ?? bracket).replace(/ (\p{Mn}+) ?/gu, '$1 ');

/** TeX draws an accent, steps back, and draws its letter. Gives `after` with the accent that `before` ends in. */
export function joinAccent(before: string, after: string): string | undefined {
  const [accent] = ACCENT.exec(before.slice(-1)) ?? [];
  if (!accent || !/^\p{L}/u.test(after)) return undefined;
  const mark = COMBINING[accent] ?? accent.normalize('NFKD').trim();
  return `${after.slice(0, 1).replace('ı', 'i')}${mark}`.normalize() + after.slice(1);
}
