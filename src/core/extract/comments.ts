import { removeChrome } from './chrome.ts';
import { NAMED, type NameReader } from './names.ts';
import { isDeclaredChrome, isHidden } from './roles.ts';
import { BLOCKS, type Element, find, HEADINGS, isElement, withAncestors } from './tree.ts';

const ELSEWHERE = NAMED.furniture | NAMED.advert | NAMED.aside;

/** The boxes of readers' comments that follow the start of `content`: those inside it too, if `searchesInside`. */
export function findComments(root: Element, content: Element, names: NameReader, searchesInside: boolean): Element[] {
  const around = withAncestors([content]);
  const found: Element[] = [];
  let hasBegun = false;
  const visit = (box: Element): void => {
    for (const child of box.children) {
      if (!isElement(child) || child.size === 0) continue;
      hasBegun ||= child === content;
      if (around.has(child)) {
        if (child !== content || searchesInside) visit(child);
      } else if (hasBegun && !isHidden(child)) {
        const bits = names.bitsOf(child);
        // "Recent comments" in a sidebar belong to other pages.
        if (bits & ELSEWHERE) continue;
        if (bits & NAMED.comments && BLOCKS.has(child.tag)) found.push(child);
        else if (!isDeclaredChrome(child)) visit(child);
      }
    }
  };
  visit(root);
  return found;
}

/** Removes the forms and buttons from comments, and leaves out the boxes that have only a count or an invitation. */
export function tidyComments(boxes: Element[], names: NameReader): Element[] {
  for (const box of boxes) removeChrome(box, names, true);
  const isSaid = ({ tag, size, linkSize }: Element): boolean => size > linkSize && (tag === 'p' || tag === 'li');
  return boxes.filter((box) => !HEADINGS.has(box.tag) && box.tag !== 'form' && (box.prose > 0 || find(box, isSaid)));
}
