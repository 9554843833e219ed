// One walk that turns widgets into plain markup and removes noise, so that later rules see only text and boxes.
import { isNoise, isScreenReaderText } from '../roles.ts';
import {
  createElement,
  type Document,
  type Element,
  gapFor,
  HEADINGS,
  isBlank,
  isElement,
  NO_ATTRIBUTES,
  type Node,
  setOf,
  shortTextOf,
} from '../tree.ts';
import { isOpener, unfold } from './folds.ts';
import { asFormula } from './formulas.ts';
import { asSpoken, bulletOf, isDrawn, repeatsLabel, saysNothing, signIn } from './icons.ts';
import { asFallbackImage, isAvatar, isPixel } from './images.ts';
import { Lookup } from './lookup.ts';
import { isRadioLabel, isTab, isTitledPanel, nameTabs, rowOf, type TabSet } from './tabs.ts';

/** What an element is inside of. Each is a bit. */
const IN = { text: 1, control: 2, title: 4, form: 8, cell: 16, item: 32 } as const;
const CONTEXTS = new Map<string, number>([
  ['p', IN.text],
  ['dd', IN.text],
  ['li', IN.text | IN.item],
  ['td', IN.text | IN.cell],
  ['th', IN.text | IN.cell | IN.title],
  ['dt', IN.title],
  ['summary', IN.title | IN.control],
  ['a', IN.control],
  ['button', IN.control],
  ['form', IN.form],
  ['fieldset', IN.form],
  ...[...HEADINGS].map((tag): [string, number] => [tag, IN.title | IN.control]),
]);
/** With no attributes, these need no closer look, and they are most of a page. */
const NEVER_WIDGETS = setOf('p li ul ol div span em strong b i code tr br');
const LANGUAGE_LABEL = /(?:^|[\s_-])lang(?:uage)?(?:-label|-name)?(?:\s|$)/;

export function rewriteWidgets(document: Document): void {
  new Rewriter(document).run();
}

class Rewriter {
  readonly #document: Document;
  readonly #lookup: Lookup;
  readonly #openers: Element[] = [];
  readonly #buttons: Element[] = [];
  readonly #tabSets: TabSet[] = [];
  /** The last set begun, outside the panels that have ended. */
  #tabSet: (TabSet & { row: Element | null }) | null = null;
  readonly #titledPanels: Element[] = [];
  readonly #labels: Element[] = [];
  #hasRadios = false;

  constructor(document: Document) {
    this.#document = document;
    this.#lookup = new Lookup(document.root);
  }

  run(): void {
    this.#walk(this.#document.root, 0);
    const radioLabels = this.#labels.filter((label) => this.#hasRadios && isRadioLabel(label, this.#lookup));
    for (const tabs of Map.groupBy(radioLabels, rowOf).values()) this.#tabSets.push({ tabs, panels: [] });
    unfold(this.#openers, this.#lookup);
    nameTabs(this.#tabSets, this.#titledPanels, this.#lookup);
    for (const button of this.#buttons) if (button.tag === 'button') button.children = [];
  }

  #walk(box: Element, within: number): void {
    const { children } = box;
    let before: Element | undefined;
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      if (!isElement(child)) continue;
      if (child.attributes === NO_ATTRIBUTES && NEVER_WIDGETS.has(child.tag)) {
        this.#walk(child, within | (CONTEXTS.get(child.tag) ?? 0));
        before = child;
        continue;
      }
      const standIn = this.#standInFor(child, i, before, within);
      if (standIn === null) this.#enter(child, i, before, within);
      else children[i] = standIn;
      before = child;
    }
  }

  #standInFor(element: Element, index: number, before: Element | undefined, within: number): Node | null {
    const { tag, attributes, parent } = element;
    // In a cell, a face may be all that names someone.
    if (tag === 'img' && isAvatar(element))
      return within & IN.cell && shortTextOf(parent ?? '')?.trim() === '' ? (attributes.alt ?? '') : '';
    if (tag === 'img') return isPixel(element) ? '' : null;
    if (tag === 'noscript') return asFallbackImage(element, before, elementAfter(element, index));
    if (attributes.type === 'checkbox' || attributes.role === 'checkbox') {
      const tick = asTick(element, within);
      if (tick) return tick;
    }
    const formula = asFormula(element, this.#document.hasTexScripts);
    if (formula !== null) return formula;
    if (!(within & IN.control)) {
      const isRead = within & IN.text || attributes.role === 'img';
      const isTwin = (): boolean => isDrawn(before) || isDrawn(elementAfter(element, index));
      const spoken = isRead || (isScreenReaderText(element) && isTwin()) ? asSpoken(element) : null;
      if (spoken) return spoken;
      const tick = within & IN.item && opensBox(element, index) && bulletOf(element);
      if (tick) return createElement('input', { tick }, parent);
    }
    return isNoise(element) ? gapFor(element) : null;
  }

  #enter(element: Element, index: number, before: Element | undefined, within: number): void {
    const { tag, attributes } = element;
    if (tag === 'select') element.children = [];
    else if (tag === 'input') this.#hasRadios ||= attributes.type === 'radio' && !(within & IN.form);
    else if (tag === 'label' && !(within & IN.form)) this.#labels.push(element);
    else if (tag === 'pre' && before && isLanguageLabel(before)) before.children = [];
    else if (tag === 'button' && !(within & IN.title) && !isInSentence(element, index)) this.#buttons.push(element);
    if (repeatsLabel(element)) element.attributes = { ...attributes, 'aria-hidden': undefined };

    if (isTab(element)) this.#addTab(element);
    else if (isTitledPanel(element)) this.#titledPanels.push(element);
    else if (isOpener(element)) this.#openers.push(element);

    const isPanel = attributes.role === 'tabpanel';
    const set = this.#tabSet;
    if (isPanel) {
      set?.panels.push(element);
      this.#tabSet = null;
    }
    const sign = (tag === 'td' || tag === 'dd') && saysNothing(element) ? signIn(element) : undefined;
    if (sign) element.children = [sign];
    else this.#walk(element, within | (CONTEXTS.get(tag) ?? 0));
    if (isPanel) this.#tabSet = set;
  }

  #addTab(tab: Element): void {
    const row = rowOf(tab);
    if (!this.#tabSet || this.#tabSet.row !== row) {
      this.#tabSet = { row, tabs: [], panels: [] };
      this.#tabSets.push(this.#tabSet);
    }
    this.#tabSet.tabs.push(tab);
  }
}

/** A box that records something, unlike one that picks a row, opens a menu or fills in a form. */
function asTick({ attributes, parent, children }: Element, within: number): Element | null {
  const isTicked = attributes.checked !== undefined || attributes['aria-checked'] === 'true';
  const isTask = within & IN.item && (!(within & IN.form) || isTicked) && !/toggle/.test(attributes.class ?? '');
  const isRecord = attributes.disabled !== undefined || isTask || (within & IN.cell && isTicked);
  if (!isRecord || children.some((child) => shortTextOf(child)?.trim() !== '')) return null;
  return createElement('input', { tick: isTicked ? '[x]' : '[ ]' }, parent);
}

const elementAfter = ({ parent }: Element, index: number): Element | undefined =>
  parent?.children.slice(index + 1, index + 3).find(isElement);

/** The fence names the language already. */
function isLanguageLabel(element: Element): boolean {
  return LANGUAGE_LABEL.test(element.attributes.class ?? '') && /^[\w+#-]+$/.test(shortTextOf(element) ?? '');
}

/** With words after it, and none before. An icon that has words for screen readers is read by those. */
function opensBox({ parent }: Element, index: number): boolean {
  if (!parent || index > 1 || (index === 1 && !isBlank(parent.children[0] as Node))) return false;
  const next = parent.children.slice(index + 1, index + 3).find((node) => !isBlank(node));
  return next !== undefined && !(isElement(next) && isScreenReaderText(next));
}

function isInSentence({ parent }: Element, index: number): boolean {
  const isWords = (node: Node | undefined): boolean => typeof node === 'string' && !isBlank(node);
  return isWords(parent?.children[index - 1]) && isWords(parent?.children[index + 1]);
}
