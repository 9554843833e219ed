// CSS selectors are user input, so every step that the library takes through a page is counted.
import { compile, type Options } from 'css-select';
import { isTraversal, parse, type Selector } from 'css-what';
import nthCheck from 'nth-check';
import { createElement, type Element, isElement, NO_ATTRIBUTES, type Node } from './tree.ts';

export const MAX_SELECTOR_CHARS = 500;
/** For one reading of one page. */
const MAX_STEPS = 20_000_000;
/** Brackets cost time but no steps. */
const MAX_NESTING = 4;
const CHARS_PER_STEP = 16;
const STEPS_PER_LANGUAGE = 50;
const STEPS_PER_PLACE = 4;

type Settings = Options<Node, Element>;

export class OutOfSteps extends Error {}

/** Where an element stands among the elements of its parent. */
interface Place {
  siblings: Element[];
  index: number;
  indexOfType: number;
  countsByTag: Map<string, number>;
}

/** The document has no parent, and is not an element to selectors. */
const isTag = (node: Node): node is Element => isElement(node) && node.parent !== null;

/** Finds elements in one page. Throws `OutOfSteps` once `steps` are used up. */
export class Finder {
  steps = MAX_STEPS;
  readonly #places = new Map<Element, Place>();
  readonly #compiled = new Map<string, { matches: (element: Element) => boolean; looksAhead: boolean }>();
  /** What `:scope` means. The library reads this at each test, so a selector is compiled only once. */
  readonly #scope: [Element] = [createElement('', NO_ATTRIBUTES, null)];

  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps < 0) throw new OutOfSteps();
  }

  /** The first `limit` matches in `scope`, in document order. `+ dd` and the like look after it instead. */
  select(css: string, scope: Element, limit = Number.POSITIVE_INFINITY): Element[] {
    if (css.trim() === ':scope') return [scope];
    const { matches, looksAhead } = this.#compile(css);
    this.#scope[0] = scope;
    const found: Element[] = [];
    const visit = (nodes: Node[], from: number): void => {
      for (let i = from; i < nodes.length && found.length < limit; i++) {
        const node = nodes[i];
        this.spend(1);
        if (!isElement(node)) continue;
        if (matches(node)) found.push(node);
        visit(node.children, 0);
      }
    };
    visit(scope.children, 0);
    if (looksAhead && scope.parent) visit(this.#placeOf(scope).siblings, this.#placeOf(scope).index + 1);
    return found;
  }

  matches(css: string, element: Element): boolean {
    return this.#compile(css).matches(element);
  }

  #compile(css: string): { matches: (element: Element) => boolean; looksAhead: boolean } {
    let compiled = this.#compiled.get(css);
    if (compiled) return compiled;
    const selectors = parse(css);
    const looksAhead = selectors.some((tokens) => /^(?:adjacent|sibling)$/.test(firstStepOf(tokens)?.type ?? ''));
    // Only the library knows `:nth-child(2 of .a)`.
    const pseudos = /\sof\s/i.test(css) ? {} : this.#positions();
    const settings = { adapter: this.#adapter(css), pseudos, cacheResults: false };
    // With a parent, the scope would be put before every selector.
    this.#scope[0] = createElement('', NO_ATTRIBUTES, null);
    compiled = { matches: compile<Node, Element>(selectors, settings, this.#scope), looksAhead };
    this.#compiled.set(css, compiled);
    return compiled;
  }

  #adapter(css: string): NonNullable<Settings['adapter']> {
    const step = <Value>(value: Value, steps = 1): Value => {
      this.spend(steps);
      return value;
    };
    // At worst, a search for part of a text takes the product of the two lengths.
    const stepsPerChar = (/\*=|contains/i.test(css) ? 1 + css.length / 4 : 1) / CHARS_PER_STEP;
    const stepsFor = (text: string): number => 1 + Math.ceil(text.length * stepsPerChar);
    const getText = (node: Node): string =>
      isElement(node) ? step(node.children, 8).map(getText).join('') : step(node, stepsFor(node));
    return {
      isTag: (node): node is Element => step(isTag(node)),
      equals: (a, b) => step(a === b),
      getName: (element) => step(element.tag),
      getParent: (element) => step(element.parent),
      getChildren: (node) => step(isElement(node) ? node.children : [], 8),
      getSiblings: (node) => {
        const siblings = (isElement(node) && node.parent?.children) || [node];
        return step(siblings, 4 + (siblings.length >> 4));
      },
      prevElementSibling: (node) => {
        const place = isTag(node) ? this.#placeOf(node) : null;
        return place?.siblings[place.index - 1] ?? null;
      },
      hasAttrib: (element, name) => step(attributeOf(element, name) !== undefined, 2),
      getAttributeValue: (element, name) => {
        const value = attributeOf(element, name);
        if (value === undefined) return step(value, 2);
        return step(value, name.endsWith('lang') ? STEPS_PER_LANGUAGE * (1 + value.length) : 2 + stepsFor(value));
      },
      getText,
      removeSubsets: (nodes) => nodes,
    };
  }

  /** The library counts siblings anew for each element, which a table of some thousand rows cannot afford. */
  #positions(): Settings['pseudos'] {
    const checks = new Map<string, (index: number) => boolean>();
    const nth =
      (indexOf: (place: Place, element: Element) => number) =>
      (element: Element, formula?: string | null): boolean => {
        let check = checks.get(formula ?? '');
        if (!check) {
          check = nthCheck(formula ?? '');
          checks.set(formula ?? '', check);
        }
        return check(indexOf(this.#placeOf(element), element));
      };
    return {
      'nth-child': nth(({ index }) => index),
      'nth-last-child': nth(({ index, siblings }) => siblings.length - 1 - index),
      'nth-of-type': nth(({ indexOfType }) => indexOfType),
      'nth-last-of-type': nth(({ indexOfType, countsByTag }, { tag }) => (countsByTag.get(tag) ?? 0) - 1 - indexOfType),
      'last-child': ':nth-last-child(1)',
      'first-of-type': ':nth-of-type(1)',
      'last-of-type': ':nth-last-of-type(1)',
    };
  }

  #placeOf(element: Element): Place {
    this.spend(STEPS_PER_PLACE);
    const known = this.#places.get(element);
    if (known) return known;
    const siblings = element.parent?.children.filter(isElement) ?? [element];
    const countsByTag = new Map<string, number>();
    const placeFor = ({ tag }: Element, index: number): Place => {
      const indexOfType = countsByTag.get(tag) ?? 0;
      countsByTag.set(tag, indexOfType + 1);
      return { siblings, index, indexOfType, countsByTag };
    };
    // Only children are the commonest, and not worth the memory.
    if (siblings.length === 1) {
      this.spend(4 * STEPS_PER_PLACE);
      return placeFor(element, 0);
    }
    for (const [index, sibling] of siblings.entries()) this.#places.set(sibling, placeFor(sibling, index));
    return this.#places.get(element) as Place;
  }
}

export const attributeOf = ({ attributes }: Element, name: string): string | undefined =>
  Object.hasOwn(attributes, name) ? attributes[name] : undefined;

const firstStepOf = ([first, second]: Selector[]): Selector | undefined =>
  first?.type === 'pseudo' && first.name === 'scope' ? second : first;

function check(selectors: Selector[][], depth: number): void {
  if (depth > MAX_NESTING) throw new Error(`it nests more than ${MAX_NESTING} deep`);
  if (selectors.length === 0) throw new Error('it is empty');
  for (const tokens of selectors) {
    const last = tokens.at(-1);
    if (!last || isTraversal(last)) throw new Error('it ends too soon');
    for (const token of tokens) {
      if (token.type === 'parent') throw new Error('"<" is not CSS');
      if (token.type !== 'pseudo') continue;
      if (token.name in Object.prototype) throw new Error(`Unknown pseudo-class :${token.name}`);
      if (Array.isArray(token.data)) check(token.data, depth + 1);
      const among = token.name.startsWith('nth-') && /\sof\s(.*)/is.exec(String(token.data))?.[1];
      if (among) check(parse(among), depth + 1);
    }
  }
}

/** Why a selector cannot be used; null if it can. */
export function selectorProblemOf(css: string): string | null {
  if (css.length > MAX_SELECTOR_CHARS) return `it is over ${MAX_SELECTOR_CHARS} characters`;
  try {
    check(parse(css), 0);
    compile(css);
    return null;
  } catch (error) {
    return error instanceof Error ? error.message.trim() : 'it cannot be read';
  }
}

export interface Field {
  css: string;
  attribute?: string;
  all?: boolean;
  fields?: Fields;
}
export type Fields = Record<string, string | Field>;
