// For pages that are not articles: manuals, trackers, indexes. All is kept but what shows itself to be chrome.
import { linkShare, measure } from './measure.ts';
import { NAMED, type NameReader } from './names.ts';
import { hasContentId, isAside, isCallout, isDeclaredChrome, isHidden, isMain, isPanel, isReference } from './roles.ts';
import {
  BLOCKS,
  type Document,
  type Element,
  find,
  gapFor,
  HEADINGS,
  isElement,
  lettersOf,
  outermost,
  prune,
  setOf,
  withAncestors,
} from './tree.ts';
import { CONTROLS } from './widgets/rewrite.ts';

const SUBSTANTIAL_PROSE = 500;
const SHORT_LINE = 40;
const MAX_FORM_LABELS = 300;
const NEIGHBOURS = 20;
const OWNS_ITS_HEADER = setOf('article section table');

/** `isContent` says that the page has marked the region as its content, where losing text is worse than clutter. */
export function removeChrome(region: Element, names: NameReader, isContent: boolean): void {
  const wrapsContent = wrapperTest(region);
  const holdsCode = withAncestors(outermost(region, ({ tag }) => tag === 'pre'));
  const holdsText = withAncestors(outermost(region, (element) => isPanel(element) || element.tag === 'details'));

  const isChrome = (element: Element, inContent: boolean, inComment: boolean): boolean => {
    if (isHidden(element)) return true;
    const { tag } = element;
    const bits = names.bitsOf(element);
    if (isDeclaredChrome(element)) {
      // A comment's footer has its author.
      if (tag === 'footer') return !inComment && !(inContent && (element.linkSize === 0 || find(element, isCallout)));
      return !(inContent && isAside(element)) || (!holdsCode.has(element) && showsItselfChrome(element, bits));
    }
    if (bits === 0 || holdsCode.has(element) || HEADINGS.has(tag) || isCallout(element)) return false;
    if (bits & NAMED.contents && isOwnContents(element)) return true;
    const isBlock = BLOCKS.has(tag);
    if (bits & NAMED.furniture) {
      if (!isBlock && element.parent?.tag !== 'div') return linkShare(element) > 0.5;
      return inContent ? showsItselfChrome(element, bits) : !(isSection(element) && isAmongText(element));
    }
    if (!isBlock || holdsText.has(element) || find(element, isReference)) return false;
    return (bits & NAMED.navigation) !== 0 && isMadeOfLinks(element);
  };
  const visit = ({ children }: Element, inContent: boolean, inComment: boolean): void => {
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      if (!isElement(child)) continue;
      if (isChrome(child, inContent, inComment) && !wrapsContent(child)) children[i] = gapFor(child);
      else
        visit(child, inContent || child.tag === 'article', inComment || (names.bitsOf(child) & NAMED.comments) !== 0);
    }
  };
  visit(region, isContent, (names.bitsOf(region) & NAMED.comments) !== 0);
  measure(region);
  for (const form of outermost(region, isFormOfLabels)) {
    if (!wrapsContent(form)) prune(form, ({ tag }) => tag === 'label' || tag === 'legend');
  }
}

/** In the content, a name or an `aside` is only a hint. What the box holds must agree. */
function showsItselfChrome(element: Element, bits: number): boolean {
  const asks = find(element, ({ tag, attributes }) => CONTROLS.has(tag) && !attributes.tick) !== null;
  if (bits & NAMED.prompt && asks) return element.prose < SUBSTANTIAL_PROSE;
  if (bits & NAMED.advert) return !isSection(element);
  if (bits & NAMED.teaser || find(element, isLinkedHeading)) return element.linkSize > 0;
  return element.prose === 0 && !find(element, isReference) && (asks || isMadeOfLinks(element));
}

const isLinkedHeading = (element: Element): boolean =>
  HEADINGS.has(element.tag) && linkShare(element) > 0.5 && !find(element, isLinkWithin);
const isLinkWithin = ({ tag, attributes }: Element): boolean => tag === 'a' && attributes.href?.[0] === '#';

/** Sentences under a heading of their own, with nothing to press. */
export function isSection(element: Element): boolean {
  if (element.prose === 0 || !find(element, ({ tag, size }) => HEADINGS.has(tag) && size > 0)) return false;
  return !find(element, (inner) => CONTROLS.has(inner.tag) || isLinkedHeading(inner)) && linkShare(element) < 0.25;
}

/** A paragraph or a heading is close by, where a sidebar would have only other boxes. */
function isAmongText({ parent }: Element): boolean {
  const isText = (node: Element | string): boolean => isElement(node) && (node.tag === 'p' || HEADINGS.has(node.tag));
  return parent?.children.slice(0, NEIGHBOURS).some(isText) ?? false;
}

/** A list of the page's own headings says nothing new. */
function isOwnContents(element: Element): boolean {
  const leaves = (link: Element): boolean => link.tag === 'a' && link.size > 0 && !isLinkWithin(link);
  return element.prose === 0 && linkShare(element) > 0.25 && !find(element, leaves);
}

function isMadeOfLinks(element: Element): boolean {
  return element.prose === 0 && linkShare(element) > (element.size < SHORT_LINE ? 0 : 0.25);
}

/** Once its controls are gone, the labels of such a form say nothing. */
function isFormOfLabels({ tag, prose, linkSize, size }: Element): boolean {
  return tag === 'form' && prose === 0 && linkSize === 0 && size < MAX_FORM_LABELS;
}

/** Tells chrome from a wrapper that is only named like it, or whose end tag is missing. */
function wrapperTest(region: Element): (element: Element) => boolean {
  const isSign = (element: Element): boolean =>
    element.tag === 'h1' || element.tag === 'article' || hasContentId(element);
  const signed = withAncestors(outermost(region, isSign));
  const { size, prose } = region;
  return (element) => {
    if (signed.has(element) && (element.size > 0.5 * size || element.prose > 0.5 * prose)) return true;
    // A table of contents, in a main region that has little else.
    if (isMain(region) && prose === 0 && element.size > 0.8 * size && element.size > SUBSTANTIAL_PROSE) return true;
    if (element.prose > SUBSTANTIAL_PROSE && element.prose > 0.8 * prose) return true;
    return element.size === size && size > 0;
  };
}

/** Removes the header that opens the page, unless it is this page's own: that one is returned. */
export function removeSiteHeader({ root, title }: Document, names: NameReader): Element | null {
  const ownsHeader = (element: Element): boolean => OWNS_ITS_HEADER.has(element.tag) || hasContentId(element);
  const isHeader = (element: Element): boolean =>
    element.tag === 'header' || (element.tag === 'div' && (names.bitsOf(element) & NAMED.header) !== 0);
  const header = outermost(root, (element) => ownsHeader(element) || isHeader(element)).find(isHeader);
  if (!header || wrapperTest(root)(header)) return null;
  // After the first paragraph, a header belongs to a comment or a card.
  if (find(root, (element) => element === header || (element.tag === 'p' && element.prose > 0)) !== header) return null;

  const [heading, ...others] = outermost(root, ({ tag }) => tag === 'h1');
  if (heading && others.length === 0 && heading.linkSize === 0 && withAncestors([heading]).has(header)) {
    const [named, titled] = [lettersOf(heading), lettersOf(title)];
    if (named.startsWith(titled) || titled.startsWith(named)) return header;
  }
  prune(root, (element) => element === header);
  measure(root);
  return null;
}

/** On a page of prose that marks nothing, blocks of links outside the prose's own box are its menus. */
export function removeOuterLinks(root: Element): void {
  if (root.prose < SUBSTANTIAL_PROSE || root.prose < 0.4 * root.size) return;
  const holdsProse = (element: Element): boolean => element.prose >= 0.85 * root.prose;
  let box = root;
  for (let inner = find(box, holdsProse); inner; inner = find(box, holdsProse)) box = inner;
  // One long paragraph, list or listing belongs with what stands beside it.
  while (box.parent && !['div', 'td', 'article', 'form'].includes(box.tag)) box = box.parent;
  const around = withAncestors([box]);
  const kept = withAncestors(outermost(root, (element) => element.tag === 'h1' || isReference(element)));
  const isMenu = (element: Element): boolean =>
    element.parent !== box && around.has(element.parent as Element) && !around.has(element) && !kept.has(element);
  prune(root, (element) => isMenu(element) && BLOCKS.has(element.tag) && linkShare(element) > 0.6);
}
