import { findAppendices, tidyAppendices } from './appendices.ts';
import { findArticle, headlineOf } from './article.ts';
import { removeChrome, removeOuterLinks, removeSiteHeader } from './chrome.ts';
import { measure } from './measure.ts';
import { NAMED, NameReader } from './names.ts';
import { hasContentId, isHidden, isMain } from './roles.ts';
import { tailor } from './tailor.ts';
import {
  type Document,
  type Element,
  find,
  innermost,
  isWithin,
  lettersOf,
  outermost,
  prune,
  withAncestors,
} from './tree.ts';
import { trimArticle } from './trim.ts';
import { rewriteWidgets } from './widgets/rewrite.ts';

/**
 * Picks the elements of a composed page that hold the main content, and removes from them what is no part of it.
 * With `bodyOnly`, an article comes without its headline, its readers' comments and the captions of its pictures.
 */
export function selectContent(document: Document, bodyOnly: boolean): Element[] {
  const { root } = document;
  const names = new NameReader();
  tailor(document);
  rewriteWidgets(document);
  measure(root);

  const landmarks = outermost(root, (element) => isMain(element) && element.size > 0);
  const shown = landmarks.filter((element) => !isHidden(element));
  const mains = shown.length > 0 ? shown : landmarks;

  const after = (box: Element, kinds = NAMED.footnotes | NAMED.comments): Element[] =>
    tidyAppendices(findAppendices(root, box, names, kinds), names);

  const article = findArticle(document, mains, names);
  if (article) {
    const { headline, core, body } = article;
    const comments = findAppendices(root, core, names, NAMED.comments, true);
    const apart = new Set(comments);
    prune(body, (element) => apart.has(element));
    trimArticle(article, names, bodyOnly);
    const story = headline && !(bodyOnly && article.isHeadlineInTitle) ? [headline, body] : [body];
    return [...story, ...after(body, NAMED.footnotes), ...(bodyOnly ? [] : tidyAppendices(comments, names))];
  }

  const last = mains.at(-1);
  if (last) {
    for (const main of mains) removeChrome(main, names, true);
    return [...headlineOutside(document, mains), ...mains, ...after(last)];
  }

  removeChrome(root, names, false);
  const header = removeSiteHeader(document, names);
  const box = contentBox(root);
  if (box === root) removeOuterLinks(root);
  const headers = header?.linkSize === 0 && !withAncestors([header]).has(box) ? [header] : [];
  return [...headers, box, ...after(box)];
}

/** Some pages put their own name in a band above `main`. */
function headlineOutside(document: Document, mains: Element[]): Element[] {
  if (mains.some((main) => find(main, ({ tag }) => tag === 'h1'))) return [];
  const { headline } = headlineOf(document);
  if (headline?.tag !== 'h1' || headline.linkSize > 0) return [];
  // A title ends with the site's name.
  if (!lettersOf(document.title).startsWith(lettersOf(headline))) return [];
  return isWithin(headline, isHidden) ? [] : [headline];
}

/** An id is weak evidence, so it counts only where most of the text is. The innermost is the most exact. */
function contentBox(root: Element): Element {
  const holdsMost = (element: Element): boolean =>
    hasContentId(element) && 2 * element.size > root.size && element.prose >= 0.8 * root.prose;
  return innermost(root, holdsMost);
}
