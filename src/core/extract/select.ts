import { findArticle } from './article.ts';
import { removeChrome, removeOuterLinks, removeSiteHeader } from './chrome.ts';
import { measure } from './measure.ts';
import { NameReader } from './names.ts';
import { hasContentId, isHidden, isMain, isNoise } from './roles.ts';
import { type Document, type Element, find, outermost, prune, withAncestors } from './tree.ts';
import { trimArticle } from './trim.ts';

/**
 * Picks the elements that hold the main content, and removes from them what is no part of it.
 * With `bodyOnly`, an article comes without its headline and the captions of its pictures.
 */
export function selectContent(document: Document, bodyOnly: boolean): Element[] {
  const { root } = document;
  const names = new NameReader();
  measure(root);
  prune(root, isNoise);
  measure(root);

  const article = findArticle(document, names);
  if (article) {
    trimArticle(article, names, bodyOnly);
    const { headline, body } = article;
    return headline && !(bodyOnly && article.isHeadlineInTitle) ? [headline, body] : [body];
  }

  const landmarks = outermost(root, (element) => isMain(element) && element.size > 0);
  const shown = landmarks.filter((element) => !isHidden(element));
  const mains = shown.length > 0 ? shown : landmarks;
  for (const main of mains) removeChrome(main, names);
  if (mains.length > 0) return mains;

  removeChrome(root, names);
  const header = removeSiteHeader(document, names);
  const box = contentBox(root);
  if (box === root) removeOuterLinks(root);
  return header?.linkSize === 0 && !withAncestors([header]).has(box) ? [header, box] : [box];
}

/** An id is weak evidence, so it counts only where most of the text is. The innermost is the most exact. */
function contentBox(root: Element): Element {
  const holdsMost = (element: Element): boolean =>
    hasContentId(element) && 2 * element.size > root.size && element.prose >= 0.8 * root.prose;
  let box = root;
  for (let inner = find(box, holdsMost); inner; inner = find(box, holdsMost)) box = inner;
  return box;
}
