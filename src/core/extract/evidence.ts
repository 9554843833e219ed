// What a box holds says more about it than its name does.
import { linkShare } from './measure.ts';
import { NAMED } from './names.ts';
import { isControl, isReference } from './roles.ts';
import { type Element, find, HEADINGS, isElement } from './tree.ts';

export const SUBSTANTIAL_PROSE = 500;
const SHORT_LINE = 40;
const NEIGHBOURS = 20;

/** In the content, a name or an `aside` is only a hint. What the box holds must agree. */
export function showsItselfChrome(element: Element, bits: number): boolean {
  const asks = find(element, isControl) !== null;
  if (bits & NAMED.prompt && asks) return element.prose < SUBSTANTIAL_PROSE;
  if (bits & NAMED.advert) return !isSection(element);
  if (bits & NAMED.teaser || find(element, isLinkedHeading)) return element.linkSize > 0;
  return element.prose === 0 && (asks || isMadeOfLinks(element)) && !find(element, isReference) && !isHeaded(element);
}

export const isLinkedHeading = (element: Element): boolean =>
  HEADINGS.has(element.tag) && linkShare(element) > 0.5 && !find(element, isLinkWithin);
const isLinkWithin = ({ tag, attributes }: Element): boolean => tag === 'a' && attributes.href?.[0] === '#';

/** Text under a heading of its own, with nothing to press. */
export function isHeaded(element: Element): boolean {
  const heading = find(element, ({ tag, size }) => HEADINGS.has(tag) && size > 0);
  if (!heading || heading.size === element.size || linkShare(element) >= 0.25) return false;
  return !find(element, (inner) => isControl(inner) || isLinkedHeading(inner));
}

export const isSection = (element: Element): boolean => element.prose > 0 && isHeaded(element);

/** A paragraph or a heading is close by, where a sidebar would have only other boxes. */
export function isAmongText({ parent }: Element): boolean {
  const isText = (node: Element | string): boolean => isElement(node) && (node.tag === 'p' || HEADINGS.has(node.tag));
  return parent?.children.slice(0, NEIGHBOURS).some(isText) ?? false;
}

/** A list of the page's own headings says nothing new. */
export function isOwnContents(element: Element): boolean {
  const leaves = (link: Element): boolean => link.tag === 'a' && link.size > 0 && !isLinkWithin(link);
  return element.prose === 0 && linkShare(element) > 0.25 && !find(element, leaves);
}

export function isMadeOfLinks(element: Element): boolean {
  return element.prose === 0 && linkShare(element) > (element.size < SHORT_LINE ? 0 : 0.25);
}
