export type Node = Element | string;
export type Attributes = Readonly<Record<string, string | undefined>>;

export interface Element {
  tag: string;
  attributes: Attributes;
  parent: Element | null;
  children: Node[];
  /** How much text it holds; how much of that is in links; how much reads as sentences. Set by `measure`. */
  size: number;
  linkSize: number;
  prose: number;
}

/** The part of a content rule that names an element. */
export type Mark = 'only' | 'without';

export interface Document {
  root: Element;
  title: string;
  baseHref: string | null;
  /** What may tell which program made it: its `generator`, and the classes of its body and its main box. */
  signs: string;
  /** Its metadata says that it is an article or a post. */
  saysArticle: boolean;
  /** More than that: it gives the day that it came out, or calls itself news or a blog's post. */
  saysPublished: boolean;
  /** Or a discussion, whose replies are content. */
  saysThread: boolean;
  /** By the id of a placeholder: the id of the box that was streamed for it. */
  streamed: Map<string, string>;
  hasShadowRoots: boolean;
  hasTexScripts: boolean;
  /** The page passed a limit, and the rest was not read. */
  isCut: boolean;
}

export const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

export const HEADINGS = setOf('h1 h2 h3 h4 h5 h6');
export const LISTS = setOf('ul ol menu dir');
export const TABLE_SECTIONS = setOf('thead tbody tfoot');
export const VOID = setOf('area base basefont br col embed frame hr img input keygen link meta param source track wbr');
export const BLOCKS = setOf(`address article aside blockquote caption center dd details dialog dir div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre search section
  summary table tbody td tfoot th thead tr ul`);

const MAX_LABEL_NODES = 24;
const MAX_LABEL_CHARS = 400;

/** With the usual names in place, nearly all elements share one shape, and reading an attribute is quick. */
export const newAttributes = (): Record<string, string | undefined> => ({
  id: undefined,
  class: undefined,
  href: undefined,
  title: undefined,
  role: undefined,
});

export const NO_ATTRIBUTES: Attributes = newAttributes();

export function createElement(tag: string, attributes: Attributes, parent: Element | null): Element {
  return { tag, attributes, parent, children: [], size: 0, linkSize: 0, prose: 0 };
}

export const isElement = (node: Node | undefined): node is Element => typeof node === 'object';
export const isBlank = (node: Node): boolean => typeof node === 'string' && !/\S/.test(node);

// The parser limits depth, so all of these may recurse.

/** The descendants that match, in document order, without looking inside a match. */
export function outermost(root: Element, matches: (element: Element) => boolean, found: Element[] = []): Element[] {
  for (const child of root.children) {
    if (!isElement(child)) continue;
    if (matches(child)) found.push(child);
    else outermost(child, matches, found);
  }
  return found;
}

export function find(root: Element, matches: (element: Element) => boolean): Element | null {
  for (const child of root.children) {
    const found = isElement(child) && (matches(child) ? child : find(child, matches));
    if (found) return found;
  }
  return null;
}

/** The last of the first matches that lie one within another; `root` if none does. */
export function innermost(root: Element, matches: (element: Element) => boolean): Element {
  const inner = find(root, matches);
  return inner ? innermost(inner, matches) : root;
}

/** Whether the element, or one that holds it, matches. */
export const isWithin = (element: Element | null, matches: (element: Element) => boolean): boolean =>
  element !== null && (matches(element) || isWithin(element.parent, matches));

/** Removes the descendants that match. */
export function prune(root: Element, matches: (element: Element) => boolean): void {
  const { children } = root;
  for (let i = 0; i < children.length; i++) {
    const child = children[i];
    if (!isElement(child)) continue;
    if (!matches(child)) prune(child, matches);
    else children[i] = gapFor(child);
  }
}

/** What is left of a removed element: the text on either side of a block must not run together. */
export const gapFor = ({ tag, parent }: Element): Node =>
  BLOCKS.has(tag) ? createElement('div', NO_ATTRIBUTES, parent) : '';

export function adopt(parent: Element, children: Node[]): void {
  parent.children = children;
  for (const child of children) if (isElement(child)) child.parent = parent;
}

/** The text of a label, at a bounded cost; null for anything larger. */
export function shortTextOf(node: Node): string | null {
  let text = '';
  let room = MAX_LABEL_NODES;
  const add = (part: Node): boolean => {
    if (--room < 0) return false;
    if (isElement(part)) return part.tag === 'svg' || part.children.every(add);
    text += part;
    return text.length <= MAX_LABEL_CHARS;
  };
  return add(node) ? text : null;
}

export function textOf(node: Node): string {
  if (!isElement(node)) return node;
  let text = '';
  for (const child of node.children) text += textOf(child);
  return text;
}

/** These elements and all that hold them. */
export function withAncestors(elements: Iterable<Element>): Set<Element> {
  const found = new Set<Element>();
  for (const element of elements) {
    for (let at: Element | null = element; at && !found.has(at); at = at.parent) found.add(at);
  }
  return found;
}

/** The start of some text, reduced to lower-case letters and digits for comparing. */
export function lettersOf(node: Node): string {
  return textOf(node)
    .slice(0, 1000)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}
