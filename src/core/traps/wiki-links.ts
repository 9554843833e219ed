// What a page's links say of it: a wiki page has tabs for its own views, and a history links to versions.
import { originOf, pathOf } from '../url/parts.ts';
import { asKey, isRevision, isViewWord, markersOf, subjectsNaming, termsOf } from './markers.ts';

const EDIT = /\b_?edit\b/i;
const HISTORY = /\b_?(?:history|hist|revisions)\b/i;
const TALK = /talk|discuss|comment/i;
const SHOWS_VERSIONS = /hist|log|rev|version|diff|changes/i;

/** The families of its links to its own views, if those include its editor and its history. */
export function tabsOf(key: string, links: string[]): string[] {
  if (!links.some((link) => link.includes('dit') && EDIT.test(link))) return [];
  const own = links.filter((link) => link.startsWith(`${originOf(key)}/`));
  if (!own.some((link) => HISTORY.test(link))) return [];
  const names = subjectsNaming(key);
  const folder = `${asKey(key)}/`;
  const tabs = new Set<string>();
  let subpages = 0;
  for (const link of own) {
    const tab = markersOf(link).find(({ subjects }) => subjects.some((subject) => names.includes(subject)));
    if (tab && asKey(link) !== asKey(key)) tabs.add(tab.family);
    else if (asKey(link).startsWith(folder)) subpages++;
  }
  const families = [...tabs].filter((family) => !TALK.test(family));
  // A manual's contents may list chapters called "edit" and "history" among others.
  const isWikiPage = subpages < tabs.size && [EDIT, HISTORY].every((word) => families.some((each) => word.test(each)));
  return isWikiPage ? families : [];
}

const numbersIn = (terms: string[]): number => terms.filter(isRevision).length;
const withoutDigits = (key: string): string => key.replace(/\d+/g, '');

/** Of a view's links, those that add a number to its page or to a word such as "diff". A version also links to its neighbours. */
export function versionsLinkedFrom(key: string, family: string, links: string[]): string[] {
  if (!SHOWS_VERSIONS.test(family)) return [];
  const own = termsOf(key);
  const name = own.findLast((term) => !isRevision(term) && !isViewWord(term)) ?? own.find(isRevision);
  return links.filter((link) => {
    const terms = termsOf(link);
    if (originOf(link) !== originOf(key) || numbersIn(terms) === 0) return false;
    if (terms.some(isViewWord) || withoutDigits(link) === withoutDigits(key)) return true;
    return numbersIn(terms) > numbersIn(own) && (name ? terms.includes(name) : pathOf(link) === pathOf(key));
  });
}
