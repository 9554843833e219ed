// Footnotes and readers' comments belong to the content, but often stand after its box.
import { removeChrome } from './chrome.ts';
import { NAMED, type NameReader } from './names.ts';
import { isDeclaredChrome, isHidden, isReplyForm } from './roles.ts';
import { BLOCKS, type Element, find, isElement, withAncestors } from './tree.ts';

const ELSEWHERE = NAMED.furniture | NAMED.aside;

/** The boxes named as one of `kinds` that come after the start of `content`: inside it too, if `searchesInside`. */
export function findAppendices(
  root: Element,
  content: Element,
  names: NameReader,
  kinds: number,
  searchesInside = false,
): Element[] {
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
        if (bits & kinds && BLOCKS.has(child.tag)) found.push(child);
        else if (!isDeclaredChrome(child)) visit(child);
      }
    }
  };
  visit(root);
  return found;
}

/** Removes their chrome, and leaves out those that have only a count or an invitation to write. */
export function tidyAppendices(boxes: Element[], names: NameReader): Element[] {
  const isSaid = ({ tag, size, linkSize }: Element): boolean => size > linkSize && (tag === 'p' || tag === 'li');
  const isPost = (element: Element): boolean =>
    element.size > element.linkSize &&
    (element.tag === 'li' || element.tag === 'article' || (names.bitsOf(element) & NAMED.comments) !== 0);
  return boxes.filter((box) => {
    if (isReplyForm(box)) return false;
    const invites = find(box, isReplyForm) !== null;
    removeChrome(box, names, true);
    if (invites) return find(box, isPost);
    return box.prose > 0 || names.bitsOf(box) & NAMED.footnotes || find(box, isSaid);
  });
}
