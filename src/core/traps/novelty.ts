// Whether a page says anything that its site has not said before.
import { isNamedLikeList, isRecentChanges } from './markers.ts';
import { Echoes, mask, tokensOf } from './mask.ts';
import type { SeenFilter } from './seen-filter.ts';
import { digestOf, isFigure, lettersIn, type Token } from './tokens.ts';
import { namesOneRecord } from './url-traits.ts';

/** Most pages show themselves new at once, so a page is read a part at a time, and no further than the first new part. */
const PART_CHARS = 3000;
const PART_BLOCKS = 150;
/** Tokens take a hundred times the memory of their text, and a block may be a whole page. */
const MAX_BLOCK_CHARS = 100_000;
const LEAST_ROWS = 3;
const LEAST_NAME_CHARS = 4;
const LIST_LINK_SHARE = 0.4;
/** A row of recent changes has a short link and a longer summary. */
const RECENT_LINK_SHARE = 0.05;
const LEAST_TEASERS = 3;
const MOST_CHARS_A_TEASER = 700;
const OWN_SHARE = 1 / 3;
const OWN_CHARS = 200;
/** A row of a history says when. */
const DATED_ROW = /\b\d\d?:\d\d\b|\b\d{4}[-/.]\d\d?[-/.]\d\d?\b|\b\d\d?[-/.]\d\d?[-/.]\d{4}\b/;
const LONGEST_ROW_CHARS = 200;

export interface PageText {
  url: string;
  fingerprint: string;
  /** The title and the main content. Null if the body is not HTML. */
  blocks: Iterable<string> | null;
  /** How the main content is made up, if it is HTML. */
  makeUp?: MakeUp;
}

interface MakeUp {
  textChars: number;
  linkChars: number;
  /** Headings that link to other pages. */
  teasers: number;
}

function* partsOf(blocks: Iterable<string>): Generator<string[]> {
  let [part, chars] = [[] as string[], 0];
  for (const block of blocks) {
    part.push(block);
    chars += block.length;
    if (chars < PART_CHARS && part.length < PART_BLOCKS) continue;
    yield part;
    [part, chars] = [[], 0];
  }
  if (part.length > 0) yield part;
}

const wordsIn = (tokens: Token[]): number[] => tokens.filter((token) => !isFigure(token));
const wordsOf = (tokens: Token[]): string => wordsIn(tokens).join(' ');
const hasName = (tokens: Token[]): boolean =>
  wordsIn(tokens).reduce((chars, word) => chars + 1 + lettersIn(word), -1) >= LEAST_NAME_CHARS;

/** Rows such as "Product 17" differ in their figures, yet another choice of them is only another view of one list. */
function listsNumberedRows(blocks: Token[][]): boolean {
  const rows = Map.groupBy(
    blocks.filter((tokens) => tokens.some(isFigure) && hasName(tokens)),
    wordsOf,
  );
  return rows.values().some(({ length }) => length >= LEAST_ROWS);
}

/** Each reading of a weather station has been seen before, but not all of them together. */
function hasNewFigures(seen: SeenFilter, url: string, blocks: Token[][]): boolean {
  const isNewWording = seen.addFirmly(`wording ${blocks.map(wordsOf).filter(Boolean)}`);
  const isNewWhole = seen.add(`whole ${blocks.filter(({ length }) => length > 0)}`);
  return isNewWhole && !isNewWording && (namesOneRecord(url) || !listsNumberedRows(blocks));
}

/** Notes the page in `seen`, and answers whether any of it was new. */
export function isNovel(seen: SeenFilter, { url, fingerprint, blocks }: PageText): boolean {
  const [title] = blocks ?? [];
  const isCopy = !seen.add(`page ${fingerprint} ${title}`);
  if (isCopy || !blocks) return !isCopy;
  const echoes = new Echoes(url);
  const whole: Token[][] = [];
  for (const part of partsOf(blocks)) {
    const plain = part.map((block) => tokensOf(block.slice(0, MAX_BLOCK_CHARS)));
    const masked = mask(plain, echoes);
    let isNew = false;
    for (const [at, tokens] of masked.entries()) {
      if (tokens.length === 0) continue;
      const own = plain[at] as Token[];
      // A row that happens to hold a word of this URL is still the row that other pages show.
      const isNewAsWritten = own.length === tokens.length || seen.add(digestOf(own));
      if (seen.add(digestOf(tokens)) && isNewAsWritten) isNew = true;
    }
    if (isNew) return true;
    whole.push(...masked);
  }
  return hasNewFigures(seen, url, whole);
}

/** It is made of links, or of the beginnings of other pages. */
export function isListLike({ makeUp }: Pick<PageText, 'makeUp'>): boolean {
  if (!makeUp || makeUp.textChars === 0) return false;
  const { textChars, linkChars, teasers } = makeUp;
  return (
    linkChars >= LIST_LINK_SHARE * textChars || (teasers >= LEAST_TEASERS && textChars <= MOST_CHARS_A_TEASER * teasers)
  );
}

/** Both its URL and its content say so. */
export function isList({ key, makeUp }: Pick<PageText, 'makeUp'> & { key: string }): boolean {
  if (isListLike({ makeUp })) return isNamedLikeList(key);
  if (!makeUp || !isRecentChanges(key)) return false;
  return makeUp.linkChars > RECENT_LINK_SHARE * makeUp.textChars || key.includes('RecentChanges');
}

/** Whether it begins with more than other pages' text and a log of dates. It notes nothing in `seen`. */
export function hasTextOfItsOwn(seen: SeenFilter, { url, blocks }: PageText): boolean {
  if (!blocks) return true;
  const [part = []] = partsOf(Iterator.from(blocks).drop(1));
  const plain = part.map((block) => tokensOf(block.slice(0, MAX_BLOCK_CHARS)));
  let [own, all] = [0, 0];
  for (const [at, tokens] of mask(plain, new Echoes(url)).entries()) {
    const block = part[at] as string;
    all += block.length;
    const isRow = block.length <= LONGEST_ROW_CHARS && DATED_ROW.test(block);
    const isSeen = [tokens, plain[at] as Token[]].some((each) => seen.has(digestOf(each)));
    if (tokens.length > 0 && !isRow && !isSeen) own += block.length;
  }
  return own >= OWN_CHARS || own > OWN_SHARE * all;
}
