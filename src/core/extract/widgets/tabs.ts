// Tabs are a row of names and a row of panels. In a text, each name must stand over its own panel.
import { adopt, BLOCKS, createElement, type Element, isElement, NO_ATTRIBUTES, shortTextOf } from '../tree.ts';
import { reveal } from './folds.ts';
import type { Lookup } from './lookup.ts';

const TAB_CLASS = /(?:^|[\s_-])tabs?(?:$|[\s_-])/i;
const PANEL_CLASS = /pane|content|body/i;
const MAX_CLASS_CHARS = 200;
const TAB_TOGGLE = /^(?:tab|pill)$/;

/** Names that belong together, and the elements marked as panels that follow them. */
export interface TabSet {
  tabs: Element[];
  panels: Element[];
}

export function isTab(element: Element): boolean {
  const { tag, attributes } = element;
  if (attributes.role === 'tab') return true;
  if ((tag === 'span' && attributes.class?.includes('tab')) || tag.endsWith('-tab')) return isPlainName(element);
  if (tag !== 'a' && tag !== 'button') return false;
  if (TAB_TOGGLE.test(attributes['data-bs-toggle'] ?? attributes['data-toggle'] ?? '')) return true;
  return !leadsAway(element) && (isNamedTabs(element) || isNamedTabs(rowOf(element)));
}

/** A bare word that only a script makes a tab. */
function isPlainName(element: Element): boolean {
  const { tag, children } = element;
  return (
    children.length === 1 &&
    !isElement(children[0]) &&
    (tag !== 'span' || (isNamedTabs(element) && isNamedTabs(rowOf(element))))
  );
}

/** A panel that carries its name for a script to show. */
export const isTitledPanel = (element: Element): boolean =>
  !!element.attributes['data-title'] && isPanel(element) && TAB_CLASS.test(element.attributes.class ?? '');

const leadsAway = ({ tag, attributes }: Element): boolean => tag === 'a' && attributes.href?.[0] !== '#';

function isNamedTabs(element: Element | null): boolean {
  const classes = element?.attributes.class?.slice(0, MAX_CLASS_CHARS);
  return !!classes && TAB_CLASS.test(classes) && !PANEL_CLASS.test(classes);
}

/** The row that a tab is in. */
export function rowOf({ parent }: Element): Element | null {
  const isItem = parent?.tag === 'li' || (parent?.children.length === 1 && parent.attributes.role !== 'tablist');
  return isItem ? parent.parent : parent;
}

export function isRadioLabel({ attributes, children }: Element, lookup: Lookup): boolean {
  const input = lookup.byId(attributes.for) ?? children.find(isElement);
  return input?.tag === 'input' && input.attributes.type === 'radio';
}

export function nameTabs(sets: TabSet[], titled: Element[], lookup: Lookup): void {
  const named = new Set<Element>();
  for (const set of sets) {
    const inOrder = panelsInOrder(set, lookup);
    const marked = new Set(set.panels);
    const byLabel = new Map(set.panels.map((panel) => [panel.attributes['aria-labelledby'], panel]));
    for (const [i, tab] of set.tabs.entries()) {
      const { id } = tab.attributes;
      const target = lookup.targetOf(tab);
      // Generators repeat ids from one set to the next, so a set's own panels come first.
      const own = (id && byLabel.get(id)) || (target && marked.has(target) ? target : undefined);
      const panel = own ?? (marked.size === set.tabs.length ? set.panels[i] : (target ?? inOrder[i]));
      const name = shortTextOf(tab)?.trim() || tab.attributes['aria-label'];
      if (!panel || !name || named.has(panel)) continue;
      named.add(panel);
      tab.children = [];
      putUnder(name, panel);
    }
  }
  for (const panel of titled) if (!named.has(panel)) putUnder(panel.attributes['data-title'] ?? '', panel);
}

function panelsInOrder({ tabs, panels }: TabSet, lookup: Lookup): (Element | undefined)[] {
  // Only the chosen panel was sent.
  if (panels.length === 1)
    return tabs.map((tab) => (tab.attributes['aria-selected'] === 'true' ? panels[0] : undefined));
  if (panels.length > 0 || tabs.some(leadsAway)) return [];
  const following = tabs.map((tab) => lookup.after(tab));
  if (following.every((next) => isPanel(next) && !isTab(next))) return following;

  const boxes: Element[] = [];
  let box = lookup.afterBoxOf(tabs.at(-1) as Element);
  for (; isPanel(box) && boxes.length <= tabs.length; box = lookup.after(box)) boxes.push(box);
  const inner = boxes[0]?.children.filter(isPanel) ?? [];
  if (boxes.length === tabs.length && tabs.length > 1) return boxes;
  return inner.length === tabs.length ? inner : boxes.length === tabs.length ? boxes : [];
}

const isPanel = (node: Element | string | undefined): node is Element =>
  isElement(node) && (BLOCKS.has(node.tag) || node.tag.includes('-'));

function putUnder(name: string, panel: Element): void {
  const inner = createElement(panel.tag, panel.attributes, panel);
  const title = createElement('summary', NO_ATTRIBUTES, panel);
  adopt(inner, panel.children);
  reveal(inner);
  title.children = [name];
  Object.assign(panel, { tag: 'div', attributes: NO_ATTRIBUTES, children: [title, inner] });
}
