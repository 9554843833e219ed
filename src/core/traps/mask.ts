// Reduces a page's blocks to what they say beyond their own URL and the calendar.
import { keepSpecimen } from '../body/specimens.ts';
import { pathAndQueryOf } from '../url/parts.ts';
import { isFigure, type Token, tokenize } from './tokens.ts';

/** Names in other languages are few too, and so soon stop being new. */
const CALENDAR_WORDS = new Set<Token | undefined>(
  tokenize(`january february march april may june july august september october november december
  jan feb mar apr jun jul aug sep sept oct nov dec week
  monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun
  januar februar märz mai juni juli oktober dezember kw woche
  montag dienstag mittwoch donnerstag freitag samstag sonntag
  janvier février mars avril juin juillet août septembre octobre novembre décembre semaine
  lundi mardi mercredi jeudi vendredi samedi dimanche
  enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre semana
  lunes martes miércoles jueves viernes sábado domingo 年 月 日`),
);
const DATE =
  /\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}-\d\d)(?:[t ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?|\b)/;
const ROW_RANGE = /\b\d+ ?(?:[-–]|to) ?\d+(?= ?(?:of|von|sur|de|\/) ?\d)/;
const ORDINAL_ENDING = /(?<=\d)(?:st|nd|rd|th)\b/;
const SAYS_NOTHING = new RegExp([DATE, ROW_RANGE, ORDINAL_ENDING].map(({ source }) => source).join('|'), 'g');
const LAST_DAY = 31;
const LAST_WEEK = 53;
const LEAST_RUN = 3;

/** The words and numbers of a URL, which a page may repeat without saying anything. */
export class Echoes {
  readonly #words = new Set<Token>();
  readonly #numbers = new Set<number>();

  constructor(url: string) {
    const text = pathAndQueryOf(url);
    // A return address is escaped once more at each step, and a page may show it at any stage.
    const stages = text.includes('%') ? [text, decoded(text), decoded(text.replace(/%(?:25)+/g, '%'))] : [text];
    for (const stage of stages) {
      for (const token of tokenize(stage.toLowerCase())) {
        if (isFigure(token)) for (const digits of token.split(/[.,]/)) this.#addNumber(digits);
        else this.#words.add(token);
      }
    }
  }

  has(token: Token): boolean {
    return isFigure(token) ? this.#numbers.has(Number(token.replaceAll(',', ''))) : this.#words.has(token);
  }

  #addNumber(digits: string): void {
    const compactDate = /^((?:19|20)\d\d)([01]\d)([0-3]\d)?$/.exec(digits)?.slice(1) ?? [];
    // The neighbours are the pages before and after.
    for (const number of [digits, ...compactDate].map(Number))
      for (const step of [-1, 0, 1]) this.#numbers.add(number + step);
  }
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function tokensOf(block: string): Token[] {
  const text = block.toLowerCase();
  return tokenize(/\d/.test(text) ? text.replace(SAYS_NOTHING, ' ') : text);
}

const isDay = (token: Token): boolean => isFigure(token) && Number(token) <= LAST_DAY;

function isPartOfDate(tokens: Token[], at: number): boolean {
  const isNamed = (place: number): boolean => CALENDAR_WORDS.has(tokens[place]);
  const number = Number(tokens[at]);
  if (!Number.isInteger(number)) return false;
  if (number >= 1000 && number <= 9999) return isNamed(at - 1) || (isNamed(at - 2) && isDay(tokens[at - 1] as Token));
  return number <= LAST_WEEK && (isNamed(at - 1) || isNamed(at + 1));
}

/** Empties the tokens that count up by one: the days of a month, or a pager around the URL's own number. */
function blankCounting(blocks: Token[][], echoes: Echoes): void {
  let run: { tokens: Token[]; at: number }[] = [];
  let last = Number.NaN;
  let hasWords = false;
  let isAfterWord = false;
  const endRun = (): void => {
    const isPager = !hasWords && run.some(({ tokens, at }) => echoes.has(tokens[at] as string));
    if (run.length >= LEAST_RUN && (last <= LAST_DAY || isPager)) for (const { tokens, at } of run) tokens[at] = '';
    run = [];
    hasWords = false;
  };
  for (const tokens of blocks) {
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at] as Token;
      if (!isFigure(token)) {
        isAfterWord = true;
        continue;
      }
      const number = Number(token);
      if (number === last + 1 || (number === 1 && last >= 28 && last <= LAST_DAY)) hasWords ||= isAfterWord;
      else endRun();
      run.push({ tokens, at });
      last = number;
      isAfterWord = false;
    }
  }
  endRun();
}

/** The tokens of each block that are neither an echo of the URL nor part of a date or a count. */
export function mask(blocks: Token[][], echoes: Echoes): Token[][] {
  const counted = blocks.map((tokens) => [...tokens]);
  blankCounting(counted, echoes);
  return counted.map((tokens, block) =>
    tokens.filter((token, at) => {
      if (token === '' || echoes.has(token)) return false;
      return !(isFigure(token) ? isPartOfDate(blocks[block] as Token[], at) : CALENDAR_WORDS.has(token));
    }),
  );
}

keepSpecimen(new Echoes('http://a/'));
