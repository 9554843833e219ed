// An icon can be all that a cell or an item says. Its words are those that a screen reader would speak.
import { isScreenReaderText } from '../roles.ts';
import { type Element, find, isBlank, isElement, type Node, setOf, shortTextOf, textOf } from '../tree.ts';

const ICON_TAGS = setOf('svg i span em div');
const TICK = /(?:^|[\s_-])(?:check(?:mark|ed)?|tick|yes)(?:$|[\s_-])/;
const CROSS = /(?:\w-(?:times|xmark|cross|close|x)|icon-no)(?:$|[\s_-])/;

const CHECK_BOX = /[-_]square|check-?box/;

const isIcon = (element: Element): boolean =>
  element.tag === 'svg' ||
  ((ICON_TAGS.has(element.tag) || element.tag.includes('-')) && element.children.every(isBlank));

function labelOf(icon: Element): string | undefined {
  const title = icon.children.find((child) => isElement(child) && child.tag === 'title');
  return (icon.attributes['aria-label'] ?? (title ? textOf(title) : icon.attributes.title))?.trim();
}

/** What stands for a labelled icon or for text that only screen readers get; null for anything else. */
export function asSpoken(element: Element): string | null {
  const { tag, attributes, parent } = element;
  if (attributes['aria-hidden'] === 'true' || attributes.hidden !== undefined) return null;
  if (isScreenReaderText(element)) return spaced(shortTextOf(element));
  if (tag !== 'svg' && !attributes['aria-label'] && !attributes.title) return null;
  const label =
    (isIcon(element) || (attributes.role === 'img' && tag !== 'img' && saysNothing(element))) && labelOf(element);
  if (!label) return null;
  const around = parent && parent.children.length < 10 ? parent.children.filter((child) => child !== element) : [];
  return around.some((node) => shortTextOf(node)?.trim() === label) ? null : spaced(label);
}

const spaced = (words: string | null): string | null => words && ` ${words} `;

/** Whether this is drawn for the eye alone, so that the words beside it are its only reading. */
export const isDrawn = (node: Node | undefined): boolean =>
  isElement(node) && (node.attributes['aria-hidden'] === 'true' || node.tag === 'svg');

/** The last resort for a cell whose icon is hidden from screen readers, or has no label: its title, sign or name. */
export function signIn(cell: Element): string | undefined {
  if (shortTextOf(cell) === null || find(cell, ({ tag }) => tag === 'a' || tag === 'button')) return undefined;
  const icon = find(cell, (element) => isIcon(element) || isDrawn(element));
  if (!icon) return undefined;
  const sign = icon.tag === 'svg' ? '' : textOf(icon).trim();
  const name = `${icon.attributes.class} ${icon.parent?.attributes.class}`;
  const label = labelOf(icon) || icon.parent?.attributes['aria-label'] || icon.parent?.attributes.title;
  return label || sign || signNamed(name);
}

const signNamed = (name: string): string | undefined => (TICK.test(name) ? '✓' : CROSS.test(name) ? '✗' : undefined);

/** The mark for an unlabelled icon that opens a list's item, as in a list of tasks or of what a plan includes. */
export function bulletOf(element: Element): string | undefined {
  const name = element.attributes.class;
  if (!name || !isIcon(element) || element.tag === 'div') return undefined;
  const sign = signNamed(name);
  return CHECK_BOX.test(name) && /\bfa\b|icon/.test(name) ? (sign === '✓' ? '[x]' : '[ ]') : sign;
}

/** Hidden from screen readers only because its box's label has said the same. */
export function repeatsLabel(element: Element): boolean {
  const label = element.attributes['aria-hidden'] === 'true' && element.parent?.attributes['aria-label'];
  return !!label && shortTextOf(element)?.trim() === label;
}

/** Whether a cell has no words or picture that will be shown. */
export function saysNothing({ tag, attributes, children }: Element): boolean {
  if (tag === 'svg' || attributes['aria-hidden'] === 'true') return true;
  return tag !== 'img' && children.every((child) => (isElement(child) ? saysNothing(child) : isBlank(child)));
}
