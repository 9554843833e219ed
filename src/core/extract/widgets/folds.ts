// A folded section is content that a click shows, and what is clicked is its title.
import { isMain, isNamedFolded, isSwitchedOff } from '../roles.ts';
import { BLOCKS, type Element, find, HEADINGS, isElement, isWithin, setOf } from '../tree.ts';
import type { Lookup } from './lookup.ts';

const OPENER_CLASS = /accordion|collaps|faq|question|spoiler|disclosure/i;
const MENU = /menu|nav|dropdown|share|sidebar/i;
const PANEL_ROLES = setOf('region group tabpanel');
const SAYS_NOTHING = setOf('a button label nav form');

export function isOpener({ tag, attributes, parent }: Element): boolean {
  if ((attributes['aria-haspopup'] ?? 'false') !== 'false') return false;
  if (attributes['aria-controls'] || attributes['aria-expanded']) return true;
  if ((attributes['data-bs-toggle'] ?? attributes['data-toggle']) === 'collapse') return true;
  return tag === 'button' && OPENER_CLASS.test(`${attributes.class} ${parent?.attributes.class?.slice(0, 200)}`);
}

const canBePanel = ({ attributes }: Element): boolean => PANEL_ROLES.has(attributes.role ?? 'region');

/** Gives a panel the role that no rule takes for hidden. */
export function reveal(panel: Element): void {
  if (canBePanel(panel)) panel.attributes = { ...panel.attributes, role: 'tabpanel' };
}

export function unfold(openers: Element[], lookup: Lookup): void {
  const seen = new Set<Element>();
  for (const opener of openers) {
    const panel = lookup.targetOf(opener) ?? panelAfter(opener, lookup);
    if (!panel || seen.has(panel)) continue;
    seen.add(panel);
    if (!canBePanel(panel) || !(hasOwnWords(panel) || isListOfLinks(panel))) continue;
    reveal(panel);
    if (opener.tag === 'button') opener.tag = BLOCKS.has(panel.tag) && !inTitle(opener) ? 'summary' : 'span';
  }
}

const inTitle = ({ parent }: Element): boolean => HEADINGS.has(parent?.tag ?? '') || parent?.tag === 'p';

/** Next to the opener; or next to its box, if it is marked as folded. */
function panelAfter(opener: Element, lookup: Lookup): Element | undefined {
  const beside = lookup.after(opener);
  const panel = lookup.afterBoxOf(opener);
  return panel && BLOCKS.has(panel.tag) && (beside || isSwitchedOff(panel) || isNamedFolded(panel)) ? panel : undefined;
}

/** In the content, and not named as a menu: downloads, or further reading. */
function isListOfLinks(panel: Element): boolean {
  const { tag, attributes } = panel;
  if (tag === 'nav' || MENU.test(`${attributes.class} ${attributes.id}`) || !isWithin(panel, isMain)) return false;
  return find(panel, (link) => link.tag === 'a' && /^[^#]/.test(link.attributes.href ?? '')) !== null;
}

/** A menu or a form folds too, but has only links and labels. */
function hasOwnWords({ tag, children }: Element): boolean {
  if (SAYS_NOTHING.has(tag)) return false;
  return children.some((child) => (isElement(child) ? hasOwnWords(child) : /[\p{L}\p{N}]/u.test(child)));
}
