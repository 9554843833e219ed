// What the spelling of a URL suggests about the page behind it.
import { pathAndQueryOf, pathOf } from '../url/parts.ts';

const DATE_PARAMETER = /^(?:y|yr|year|m|mo|month|d|day|w|week|date)=/i;
const DATE_IN_PATH = /(?:19|20)\d\d(?:[/_-]\d\d?){1,2}/;
const ADDRESS_VALUE = /^[^=]*=.*(?:\/|%(?:25)*2f)/i;
const TOKEN = /(?<![a-z\d%])(?:[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}|(?=[a-z]*\d)[a-z\d]{10,})/gi;

function parametersOf(url: string): string[] {
  const at = url.indexOf('?');
  return at < 0 ? [] : url.slice(at + 1).split('&');
}

/** It combines choices, or carries another address: such URLs multiply with no new content behind them. */
export function isCombination(url: string): boolean {
  const parameters = parametersOf(url);
  const choices = parameters.filter((each) => !DATE_PARAMETER.test(each));
  return choices.length > 2 || choices.some((each) => ADDRESS_VALUE.test(each));
}

/** It picks one record by a number or a date. */
export function namesOneRecord(url: string): boolean {
  if (isCombination(url)) return false;
  const path = pathOf(url).replace(DATE_IN_PATH, '0');
  if (url.includes('?')) return /\d/.test(pathAndQueryOf(url));
  // The last segment has a digit, and before it there is at most one number, which ends its folder.
  const whole = path.replace(/\/$/, '');
  const leafAt = whole.lastIndexOf('/') + 1;
  return /\d/.test(whole.slice(leafAt)) && /^\D*(?:\d+\/)?$/.test(whole.slice(0, leafAt));
}

/** As a relative link makes it, when a server answers under any path. */
export function repeatsItself(url: string): boolean {
  const words = pathOf(url)
    .split('/')
    .filter((segment) => /\D/.test(segment));
  return new Set(words).size < words.length;
}

/** The path and query without what may be session ids, or null if there are none. */
export function stemOf(url: string): string | null {
  const whole = pathAndQueryOf(url);
  const stem = whole.replace(TOKEN, '*');
  return stem === whole ? null : stem;
}
