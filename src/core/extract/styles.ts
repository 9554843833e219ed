import type { Style } from './inline.ts';
import { BLOCKS, type Element, find, isBlank, isElement, textOf } from './tree.ts';

const MAX_LABEL_SIZE = 40;
const MAX_FIELD_SIZE = 200;

const STYLES = new Map<string, Style>();
for (const tag of ['b', 'strong', 'dt', 'summary']) STYLES.set(tag, { strong: true });
for (const tag of ['i', 'em', 'dfn', 'var']) STYLES.set(tag, { emphasis: true });
for (const tag of ['s', 'del', 'strike']) STYLES.set(tag, { struck: true });
for (const tag of ['code', 'kbd', 'samp', 'tt']) STYLES.set(tag, { code: true });

const SIGNATURE = /(?:^|\s)sig(?:nature)?(?:\s|$)/;
const NOTE_TITLE = /(?:admonition|alert|callout|aside|sidebar|topic|custom-block)[-_]*(?:title|heading)/i;

/** The style of an element's content. Nothing inside code is emphasized. */
export function styleWithin({ tag, attributes }: Element, outer: Style): Style {
  if (outer.code) return outer;
  if (tag === 'dt' && SIGNATURE.test(attributes.class ?? '')) return { ...outer, code: true };
  const style =
    (tag === 'p' || tag === 'div') && NOTE_TITLE.test(attributes.class ?? '') ? { strong: true } : STYLES.get(tag);
  return style ? { ...outer, ...style } : outer;
}

/** A label and its short value, in two boxes that a style sheet sets side by side: "Status:" and "New". */
export function isFieldRow({ tag, size, children }: Element): boolean {
  if (tag !== 'div' || size > MAX_FIELD_SIZE || children.length > 5) return false;
  const [label, value, more] = children.filter((child) => !isBlank(child));
  if (more || !isElement(label) || !isElement(value) || label.size > MAX_LABEL_SIZE) return false;
  if (label.tag !== 'div' || value.tag !== 'div') return false;
  const holdsBlock = (box: Element): boolean =>
    find(box, (inner) => inner.size > 0 && BLOCKS.has(inner.tag) && inner.tag !== 'p') !== null;
  return !holdsBlock(label) && !holdsBlock(value) && /[:：]$/.test(textOf(label).trimEnd());
}
