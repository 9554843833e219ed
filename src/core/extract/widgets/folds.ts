// A folded section is content that a click shows, and what is clicked is its title.
import { isNamedFolded, isSwitchedOff } from '../roles.ts';
import { BLOCKS, type Element, HEADINGS, isElement, setOf } from '../tree.ts';
import type { Lookup } from './lookup.ts';

const OPENER_CLASS = /accordion|collaps|faq|question|spoiler|disclosure/i;
const PANEL_ROLES = setOf('region group tabpanel');
const SAYS_NOTHING = setOf('a button label nav form');

export function isOpener({ tag, attributes }: Element): boolean {
  if ((attributes['aria-haspopup'] ?? 'false') !== 'false') return false;
  if (attributes['aria-controls'] || attributes['aria-expanded']) return true;
  if ((attributes['data-bs-toggle'] ?? attributes['data-toggle']) === 'collapse') return true;
  return tag === 'button' && OPENER_CLASS.test(attributes.class ?? '');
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
    if (!canBePanel(panel) || !hasOwnWords(panel)) continue;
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

/** A menu or a form folds too, but has only links and labels. */
function hasOwnWords({ tag, children }: Element): boolean {
  if (SAYS_NOTHING.has(tag)) return false;
  return children.some((child) => (isElement(child) ? hasOwnWords(child) : /[\p{L}\p{N}]/u.test(child)));
}
