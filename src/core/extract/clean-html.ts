// A page as HTML without its head, scripts and styles, and with its addresses made absolute.

import { escapeAttribute, escapeText } from 'entities/escape';
import { type StoredPage, sourceOf } from './main-content.ts';
import { Finder, OutOfSteps } from './selectors.ts';
import { type Element, isElement, type Node, outermost, setOf, VOID } from './tree.ts';
import { UrlResolver } from './urls.ts';
import { parseWhole } from './whole-page.ts';
import { addressOf } from './widgets/images.ts';

const UNSEEN = setOf('script style noscript template meta link base title');
const FURNITURE = setOf('nav header footer aside');
const CONTENT = setOf('main article');
const NAME = /^[a-z][\w:.-]*$/;

function selected(selectors: string[] = [], html: Element): Set<Element> {
  const finder = new Finder();
  try {
    return new Set(selectors.flatMap((css) => finder.select(css, html.parent as Element)));
  } catch (error) {
    if (error instanceof OutOfSteps) return new Set();
    throw error;
  }
}

/** The page's rule chooses the elements. Where it chooses none, `dropsFurniture` leaves out menus, headers and footers. */
export function cleanHtml(page: StoredPage, dropsFurniture: boolean): string {
  const { html, body, baseHref } = parseWhole(sourceOf(page));
  const urls = new UrlResolver(page.url, baseHref);
  const [only, without] = [selected(page.rule?.only, html), selected(page.rule?.without, html)];

  const attributeOf = ([name, given]: [string, string | undefined]): string => {
    const value = name === 'href' || name === 'src' ? urls.link(given) : given;
    return value === undefined || !NAME.test(name) || name.startsWith('on')
      ? ''
      : ` ${name}="${escapeAttribute(value)}"`;
  };
  const write = (node: Node, keepsAll: boolean): string => {
    if (!isElement(node)) return escapeText(node);
    const { tag, attributes, children } = node;
    if (UNSEEN.has(tag) || without.has(node) || (!keepsAll && FURNITURE.has(tag))) return '';
    const inner = children.map((child) => write(child, keepsAll || CONTENT.has(tag))).join('');
    if (!NAME.test(tag)) return inner;
    const start = `<${tag}${Object.entries(attributes).map(attributeOf).join('')}>`;
    return VOID.has(tag) ? start : `${start}${inner}</${tag}>`;
  };

  const chosen = outermost(html, (element) => only.has(element));
  if (chosen.length > 0) return chosen.map((element) => write(element, true)).join('\n');
  return write(body, !dropsFurniture || page.isWhole === true);
}

export function imagesOf(page: StoredPage): string[] {
  const { body, baseHref } = parseWhole(sourceOf(page));
  const urls = new UrlResolver(page.url, baseHref);
  const images = outermost(body, ({ tag }) => tag === 'img');
  return [...new Set(images.flatMap((image) => urls.image(addressOf(image)) ?? []))];
}
