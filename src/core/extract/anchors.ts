import { hasContentId, isMain } from './roles.ts';
import { type Element, find, HEADINGS, isBlank, isElement, type Node } from './tree.ts';

const MAX_ANCHOR_CHARS = 300;
/** A section's heading may be in a `header` or in a wrapper for its permalink. */
const WRAPPERS_SEARCHED = 2;
const NODES_SEARCHED = 12;

/** Gives each heading the attribute `anchor`. It must run before permalinks are removed as noise. */
export function noteAnchors(box: Element): void {
  let before: Node | undefined;
  for (const child of box.children) {
    if (isElement(child) && HEADINGS.has(child.tag)) {
      const anchor = anchorOf(child, before);
      if (anchor && anchor.length <= MAX_ANCHOR_CHARS) child.attributes = { ...child.attributes, anchor };
    } else if (isElement(child)) noteAnchors(child);
    if (!isBlank(child)) before = child;
  }
}

const nameOf = ({ tag, attributes }: Element): string | undefined =>
  attributes.id || (tag === 'a' ? attributes.name : undefined);

/** An empty element that is there only to be linked to. */
const isTarget = (node: Node | undefined): node is Element =>
  isElement(node) && (node.tag === 'a' || node.tag === 'span') && node.children.length === 0;

function anchorOf(heading: Element, before: Node | undefined): string | undefined {
  if (heading.attributes.id) return heading.attributes.id;
  // MediaWiki puts a span with an older spelling of the id before the one with the words.
  const inner =
    find(heading, (element) => element.tag === 'span' && !!element.attributes.id && !isTarget(element)) ??
    find(heading, (element) => element.tag === 'a' && !!nameOf(element) && !isFootnoteMark(element)) ??
    find(heading, (element) => isTarget(element) && !!nameOf(element));
  return (inner && nameOf(inner)) ?? sectionIdOf(heading) ?? (isTarget(before) ? nameOf(before) : undefined);
}

const isFootnoteMark = ({ parent, attributes }: Element): boolean =>
  parent?.tag === 'sup' || attributes.role === 'doc-noteref';

/** The id of a box that the heading opens. */
function sectionIdOf(heading: Element): string | undefined {
  let inner = heading;
  for (let i = 0; i < WRAPPERS_SEARCHED && inner.parent; i++) {
    const box: Element = inner.parent;
    const first = box.children.slice(0, NODES_SEARCHED).find((node) => !isBlank(node) && !isTarget(node));
    if (first !== inner || isMain(box) || hasContentId(box)) return undefined;
    if (box.attributes.id) return box.attributes.id;
    inner = box;
  }
  return undefined;
}
