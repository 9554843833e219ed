// Selectors are matched in the whole page. `parse` then marks the elements that start at the same places in the source.
import { measure } from './measure.ts';
import { parse } from './parse.ts';
import { isHidden } from './roles.ts';
import { Finder, OutOfSteps } from './selectors.ts';
import {
  adopt,
  createElement,
  type Document,
  type Element,
  isElement,
  type Mark,
  NO_ATTRIBUTES,
  outermost,
  prune,
  setOf,
  TABLE_SECTIONS,
} from './tree.ts';
import { parseWhole } from './whole-page.ts';
import { rewriteWidgets } from './widgets/rewrite.ts';

export interface ContentRule {
  only?: string[];
  without?: string[];
}

interface Matches {
  marks: Map<number, Mark>;
  ofBody?: Mark;
  cutAt: number | null;
}

/** The words in these are dropped, unless they are asked for. */
const SILENT = setOf('template noscript button select datalist object video audio canvas svg');

/** Like `parse`, with the attribute `ruled` on each element that the rule names. */
export function parseRuled(source: string, rule: ContentRule): Document {
  const matches = match(source, rule);
  if (!matches) return parse(source);
  const document = parse(source.slice(0, matches.cutAt ?? source.length), matches.marks);
  document.isCut ||= matches.cutAt !== null;
  if (matches.ofBody) document.root.attributes = { ruled: matches.ofBody };
  return document;
}

/** Null if the selectors take too many steps. */
function match(source: string, rule: ContentRule): Matches | null {
  const starts = new Map<Element, number>();
  const { html, body, cutAt } = parseWhole(source, starts);
  const matches: Matches = { marks: new Map(), cutAt };
  const put = (element: Element, mark: Mark): void => {
    const start = starts.get(element);
    if (start !== undefined) matches.marks.set(start, mark);
    else if (element === html || element === body) matches.ofBody = mark;
    else for (const child of element.children) if (isElement(child)) put(child, mark);
  };
  const finder = new Finder();
  try {
    for (const mark of ['only', 'without'] as const) {
      for (const css of rule[mark] ?? []) {
        for (const element of finder.select(css, html.parent as Element)) {
          finder.spend(8);
          put(element, mark);
        }
      }
    }
  } catch (error) {
    if (error instanceof OutOfSteps) return null;
    throw error;
  }
  return matches;
}

const isWanted = ({ attributes }: Element): boolean => attributes.ruled === 'only';

/** Removes what `without` names, and gives what `only` names; null if that leaves the choice open. */
export function applyRule(document: Document): Element[] | null {
  const { root } = document;
  if (root.attributes.ruled === 'without') return [];
  prune(root, ({ attributes }) => attributes.ruled === 'without');
  if (!isWanted(root)) {
    const wanted = outermost(root, isWanted);
    if (wanted.length === 0) return null;
    measure(root);
    root.children = wanted.map(boxed);
  }
  rewriteWidgets(document);
  measure(root);
  prune(root, (element) => !isWanted(element) && isHidden(element));
  measure(root);
  return [root];
}

export function takeWhole(document: Document): Element[] {
  rewriteWidgets(document);
  measure(document.root);
  return [document.root];
}

/** The box keeps the old parent, where a code block's language may be named. */
function boxed(element: Element): Element {
  const box = createElement(TABLE_SECTIONS.has(element.tag) ? 'table' : 'div', NO_ATTRIBUTES, element.parent);
  if (SILENT.has(element.tag)) element.tag = 'div';
  adopt(box, [element]);
  return box;
}
