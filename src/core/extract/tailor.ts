// Applies the table of applications to a page that shows itself to be one of them.
import { isTraversal, parse, type Selector, stringify } from 'css-what';
import { APPLICATIONS, type Application } from './applications.ts';
import { Finder, OutOfSteps } from './selectors.ts';
import {
  adopt,
  createElement,
  type Document,
  type Element,
  gapFor,
  HEADINGS,
  isElement,
  NO_ATTRIBUTES,
  outermost,
  textOf,
} from './tree.ts';

const KINDS = ['furniture', 'lists', 'content', 'main', 'shown', 'title', 'listing'] as const;
type Kind = (typeof KINDS)[number];

interface Rule {
  kind: Kind;
  /** Null where having the name is all that it asks. */
  css: string | null;
}

interface Index {
  /** By a name that they need, such as `.toc`, `#top` or `div`; with `>` after it, a class that the parent needs. */
  rules: Map<string, Rule[]>;
  /** Most classes have none of those names, and one test says so. */
  names: RegExp;
}

/** By the set of applications that a page showed signs of. */
const indexes = new Map<string, Index>();

export function tailor({ root, signs }: Document): void {
  const shown = APPLICATIONS.map(({ sign }) => sign.test(signs));
  if (!shown.includes(true)) return;
  const index = indexes.get(shown.join()) ?? buildIndex(APPLICATIONS.filter((_, i) => shown[i]));
  indexes.set(shown.join(), index);

  const found = match(root, index);
  for (const [element, kind] of found) {
    if (kind === 'content') element.attributes = { ...element.attributes, class: undefined, kept: '' };
    else if (kind === 'main') element.tag = 'main';
    else if (kind === 'shown')
      Object.assign(element, { tag: 'div', attributes: { id: element.attributes.id, kept: '' } });
    else if (kind === 'title') giveHeading(element);
    else if (kind === 'listing') makeCodeBlock(element);
  }
  for (const parent of new Set([...found.keys()].map(({ parent }) => parent as Element))) clear(parent, found);
}

function clear(box: Element, found: Map<Element, Kind>): void {
  const elements = box.children.filter(isElement);
  const endsSection = (next: Element | undefined): boolean => !next || HEADINGS.has(next.tag);
  const headsList = ({ tag }: Element, i: number): boolean =>
    tag !== 'h1' &&
    HEADINGS.has(tag) &&
    found.get(elements[i + 1] as Element) === 'lists' &&
    endsSection(elements[i + 2]);
  const gone = new Set(elements.filter((element, i) => isRemoved(found.get(element)) || headsList(element, i)));
  box.children = box.children.map((node) => (isElement(node) && gone.has(node) ? gapFor(node) : node));
}

const isRemoved = (kind: Kind | undefined): boolean => kind === 'furniture' || kind === 'lists';

function buildIndex(applications: Application[]): Index {
  const rules: Index['rules'] = new Map();
  for (const kind of KINDS) {
    for (const tokens of applications.flatMap((application) => parse(application[kind] ?? ''))) {
      const [key, css] = [keyOf(tokens), stringify([tokens])];
      rules.set(key, [...(rules.get(key) ?? []), { kind, css: css === key ? null : css }]);
    }
  }
  const names = [...rules.keys()].filter((key) => key[0] === '.').map((key) => key.replace(/[.>]/g, ''));
  return { rules, names: new RegExp(names.join('|')) };
}

function keyOf(tokens: Selector[]): string {
  const step = tokens.findLastIndex(isTraversal);
  const name = tokens.slice(step + 1).findLast(({ type }) => type === 'attribute' || type === 'tag');
  return name ? stringify([[name]]) : `${keyOf(tokens.slice(0, step))}>`;
}

/** One walk, in which a selector is tried only where its name is. */
function match(root: Element, { rules, names }: Index): Map<Element, Kind> {
  const found = new Map<Element, Kind>();
  const finder = new Finder();
  const rulesOf = (classes: string[], end: string): Rule[] =>
    classes.flatMap((name) => rules.get(`.${name}${end}`) ?? []);
  const kindOf = (element: Element, tried: Rule[] | undefined): Kind | undefined =>
    tried?.find(({ css }) => css === null || finder.matches(css, element))?.kind;
  const visit = (box: Element, inherited: Rule[] | undefined): void => {
    for (const child of box.children) {
      if (!isElement(child)) continue;
      const { id, class: named } = child.attributes;
      const classes = named && names.test(named) ? named.split(/\s+/) : undefined;
      const kind =
        kindOf(child, classes && rulesOf(classes, '')) ??
        kindOf(child, id ? rules.get(`#${id}`) : undefined) ??
        kindOf(child, rules.get(child.tag)) ??
        kindOf(child, inherited);
      if (kind) found.set(child, kind);
      if (!isRemoved(kind)) visit(child, classes && rulesOf(classes, '>'));
    }
  };
  try {
    visit(root, undefined);
  } catch (error) {
    // The general rules read the rest of such a page.
    if (!(error instanceof OutOfSteps)) throw error;
  }
  return found;
}

function giveHeading(box: Element): void {
  const heading = createElement('h1', NO_ATTRIBUTES, box);
  heading.children = box.children.filter((node) => !isElement(node));
  box.children = [heading, ...box.children.filter(isElement)];
}

function makeCodeBlock(table: Element): void {
  const lines = outermost(table, ({ tag }) => tag === 'code').map((line) => textOf(line).replace(/\r?\n$/, ''));
  if (lines.length === 0) return;
  table.tag = 'pre';
  adopt(table, [lines.join('\n')]);
}
