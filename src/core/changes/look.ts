// Whether two URLs show one and the same page, and how much of a page its next version keeps.

import { hash } from 'node:crypto';
import { Echoes, tokensOf } from '../traps/mask.ts';
import { digestOf, type Token } from '../traps/tokens.ts';

const CHARS_READ = 100_000;
/** A notice or a form is no longer than this. */
const SHORT_WORDS = 300;
/** Keeping this many words, and nearly all, is more than a layout could explain. */
const EDIT = { words: 200, share: 0.8 };

const LINK = /!?\[(?:\\.|[^[\]\\]){0,500}\]\((?:\\.|[^()\\\n]){0,8192}\)|https?:\/\/\S+/g;
/** Times of day and ids, which a notice may make anew for each request. */
const STAMP =
  /\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\b|\b(?=[a-f-]{0,40}\d)(?=[\d-]{0,40}[a-f])[\da-f][\da-f-]{7,80}\b|\b\d{10,13}\b/gi;
/** A notice may also number its requests in a way of its own. On other pages such a word may be all the news. */
const REFERENCE = /\b(?=[a-z]{0,40}\d)[a-z\d]{5,40}\b/gi;
const WALL_WORDS =
  /\b(?:(?:sign|log)(?:ged|ed)?[ -]?(?:in|on)|password|session (?:has )?expired|access denied|maintenance|unavailable|be (?:right )?back|anmeld\w+|wartung\w*|connexion|iniciar sesión|mantenimiento)\b|登录|登入|维护|ログイン|メンテナンス/i;

/** A page less its links. */
export interface Look {
  /** Hashes of its words, with and without those of its URL. */
  whole: string;
  masked: string;
  /** Of a short page: its words, and those among them that its URL has too. */
  words?: Token[];
  echoed?: Token[];
}

/** What a fetch has made of a page. */
export interface Sight {
  look: Look;
  /** A hash of the words that it no longer has. Pages that were alike, or had one edit in common, lose the same. */
  loss?: string;
  /** `edited` is plainly the same page still, and `replaced` is short and mostly new. */
  extent?: 'edited' | 'replaced';
  hasShrunk?: boolean;
  hasWallWords?: boolean;
}

export const hasWallWords = (text: string): boolean => WALL_WORDS.test(text);

/** For an answer with no words to compare, such as a redirect. */
export const lookNamed = (name: string): Look => ({ whole: name, masked: name });

const proseOf = (markdown: string): string => markdown.slice(0, CHARS_READ).replace(LINK, ' ').replace(STAMP, ' ');

export function wordsOf(markdown: string): Token[] {
  const words = tokensOf(proseOf(markdown));
  return markdown.length > CHARS_READ ? [...words, hash('sha1', markdown.slice(CHARS_READ))] : words;
}

export function sightOf(all: Token[], url: string, title: string, markdown: string | null): Sight {
  const isShort = all.length <= SHORT_WORDS;
  const isNotice = isShort && hasWallWords(proseOf(`${title}\n${markdown ?? ''}`));
  const words = isNotice && markdown && all.length > 0 ? tokensOf(proseOf(markdown).replace(REFERENCE, ' ')) : all;
  const echoes = new Echoes(url);
  const look = { whole: digestOf(words), masked: digestOf(words.filter((word) => !echoes.has(word))) };
  if (!isShort) return { look };
  const echoed = [...new Set(words.filter((word) => echoes.has(word)))];
  return { look: { ...look, words, echoed }, hasWallWords: isNotice };
}

/** One URL may share a word with the page by chance, as /page/2 does with "this page", so both lose the words of both. */
export function isSameLook(a: Look, b: Look): boolean {
  if (a.whole === b.whole || a.masked === b.masked) return true;
  if (!a.words || !b.words) return false;
  const echoed = new Set([...(a.echoed ?? []), ...(b.echoed ?? [])]);
  const own = (words: Token[]): string => digestOf(words.filter((word) => !echoed.has(word)));
  return own(a.words) === own(b.words);
}

/** What became of the words of one version in the next. */
export function turnOf(before: Token[], after: Token[]): Pick<Sight, 'loss' | 'extent' | 'hasShrunk'> {
  const left = new Map<Token, number>();
  for (const word of after) left.set(word, (left.get(word) ?? 0) + 1);
  const lost = before.filter((word) => {
    const count = left.get(word) ?? 0;
    left.set(word, count - 1);
    return count <= 0;
  });
  const kept = before.length - lost.length;
  const isEdited = kept >= Math.max(EDIT.words, EDIT.share * Math.max(before.length, after.length));
  const isReplaced = after.length <= SHORT_WORDS && kept * 2 < after.length;
  return {
    loss: digestOf(lost.sort()),
    extent: isEdited ? 'edited' : isReplaced ? 'replaced' : undefined,
    hasShrunk: isReplaced && after.length * 2 < before.length,
  };
}
