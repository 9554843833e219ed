// What one cell of a seed file holds.
import { parse } from 'tldts';
import { PRIORITIES, type Priority } from '../crawl/states.ts';

const URL_WORD =
  '(?:ur[li]|link|lien|enlace|seed|loc|href|(?:web ?|home ?)?(?:site|page|seite)|web|domain|host(?:name)?|add?resse?)e?s?';
const URL_HEADING = new RegExp(`^(?:(?:seed|start|page|site|website|web) ?)?${URL_WORD}$|^(?:网址|链接|網址)$`);
const HAS_URL_WORD = new RegExp(`\\b${URL_WORD}\\b`);
const BARE_HOST = /^(?:\/\/)?([\p{L}\p{M}\d_.-]{1,253}|\[[\da-f:.]+\])(:\d+)?(?:[/?#]|$)/iu;
/** Not all that a URL parser takes for an address, which includes 5 and 12.5. */
const ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|\[.*\]|localhost)$/i;
const WRAPPED = /^(?:=?"(.*)"|'(.*)'|[“„](.*)[”“]|‘(.*)’|<(.*)>)$/s;

/** Longer than any URL that can be crawled, however it is escaped. */
export const MAX_CELL_CHARS = 20_000;

/** The cell without what surrounds a pasted URL: space, invisible marks, a bullet, quotes, a formula, a comment. */
export function cleanCell(written = ''): string {
  const cell = written.slice(0, MAX_CELL_CHARS);
  const commentAt = cell.search(/\s#/);
  const text = (commentAt < 0 ? cell : cell.slice(0, commentAt))
    .replace(/[\0\u200B\u200E\u200F\u202A-\u202E\u2060\uFEFF]/g, '')
    .trim()
    .replace(/^[-*•]\s+/, '');
  const inner = /^=HYPERLINK\("([^"]*)"/i.exec(text) ?? WRAPPED.exec(text);
  return inner ? inner.slice(1).join('').trim() : text.replace(/^'/, '');
}

/** How surely the text is a URL: 3 with a scheme, 2 for a real host, 1 for any dotted name, else 0. */
export function urlScore(text: string): number {
  if (/^https?:\/\/\S/i.test(text)) return 3;
  const [, host, port] = BARE_HOST.exec(text) ?? [];
  if (!host) return 0;
  if (ADDRESS.test(host) || (port && /^\p{L}/u.test(host))) return 2;
  if (!/[^.]\.\p{L}[^.]+\.?$/u.test(host)) return 0;
  return parse(host).isIcann ? 2 : 1;
}

/** Whether the text was meant as an address, even a faulty one. */
export const isAttempt = (text: string): boolean => /^\S*(?:\/\/|\S@|\w\.[a-z])|^https?:/i.test(text);

/** 2 for a name of the URL column, 1 for a heading with such a word in it, else 0. */
export function headingScore(text: string): number {
  if (text.length > 100 || isAttempt(text)) return 0;
  const words = text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/\P{L}+/gu, ' ')
    .trim();
  if (/\be ?mail/.test(words)) return 0;
  return URL_HEADING.test(words) ? 2 : Number(HAS_URL_WORD.test(words));
}

export function priorityOf(text: string): Priority | undefined {
  const word = text.normalize('NFKC').toLowerCase().replace(/[.!]$/, '');
  return word === 'medium' ? 'normal' : PRIORITIES.find((priority) => priority === word);
}
