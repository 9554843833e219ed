// Markdown has no raised or lowered text, and without a mark 2<sup>10</sup> would read as 210.
import { type Element, find, shortTextOf } from './tree.ts';

/** Ordinals, and signs that are raised by nature or bring their own brackets. */
const NEEDS_NO_MARK = /^(?:st|nd|rd|th|er|re|ère|ème|[ºª]|TM|SM|[^\p{L}\p{N}+−-]*|[[(].*[\])])$/u;
const ONE_TERM = /^[-−+]?(?:\p{N}+|\p{L}+)?$/u;

const isLink = (element: Element | null): boolean => element?.tag === 'a' && element.attributes.href !== undefined;

/** What goes before and after a `sup` or `sub` that follows the character `last`. */
export function marksAround(element: Element, last: string, isMarkdown: boolean): [string, string] | null {
  const text = shortTextOf(element)?.trim();
  if (!text || NEEDS_NO_MARK.test(text)) return null;
  const isRaised = element.tag === 'sup';
  // A footnote's number.
  if (isRaised && (find(element, isLink) || (isLink(element.parent) && element.parent?.size === element.size)))
    return ['[', ']'];
  if (last === ' ') return null;
  // CO2 is how people write it in plain text, and how they search for it.
  if (!isRaised && !isMarkdown && /\p{L}/u.test(last) && /^\d+$/.test(text)) return null;
  const mark = isRaised ? '^' : '_';
  return ONE_TERM.test(text) ? [mark, ''] : [`${mark}(`, ')'];
}
