// For pages that are not articles: manuals, trackers, indexes. All is kept but what shows itself to be chrome.
import {
  isAmongText,
  isLinkedHeading,
  isMadeOfLinks,
  isOwnContents,
  isSection,
  SUBSTANTIAL_PROSE,
  showsItselfChrome,
} from './evidence.ts';
import { linkShare, measure } from './measure.ts';
import { NAMED, type NameReader } from './names.ts';
import {
  hasContentId,
  isAside,
  isCallout,
  isCommentAction,
  isDeclaredChrome,
  isHidden,
  isMain,
  isPanel,
  isReference,
  isReplyForm,
} from './roles.ts';
import {
  BLOCKS,
  type Document,
  type Element,
  find,
  gapFor,
  HEADINGS,
  innermost,
  isElement,
  lettersOf,
  outermost,
  prune,
  setOf,
  withAncestors,
} from './tree.ts';

const MAX_FORM_LABELS = 300;
const OWNS_ITS_HEADER = setOf('article section table');

/** `isContent` says that the page has marked the region as its content, where losing text is worse than clutter. */
export function removeChrome(region: Element, names: NameReader, isContent: boolean): void {
  const wrapsContent = wrapperTest(region);
  const holdsCode = withAncestors(outermost(region, ({ tag }) => tag === 'pre'));

  const isChrome = (element: Element, bits: number, inContent: boolean, inComment: boolean): boolean => {
    if (isHidden(element)) return true;
    const { tag } = element;
    if (inComment && (isReplyForm(element) || isCommentAction(element))) return true;
    if (isDeclaredChrome(element)) {
      // A comment's footer has its author.
      if (tag === 'footer') return !inComment && !(inContent && (element.linkSize === 0 || find(element, isCallout)));
      return !(inContent && isAside(element)) || (!holdsCode.has(element) && showsItselfChrome(element, bits));
    }
    if (bits === 0 || holdsCode.has(element) || HEADINGS.has(tag) || isCallout(element)) return false;
    const isBlock = BLOCKS.has(tag);
    if (isBlock && bits & NAMED.contents && isOwnContents(element)) return true;
    if (bits & NAMED.furniture) {
      if (!isBlock && element.parent?.tag !== 'div') return linkShare(element) > 0.5;
      return inContent ? showsItselfChrome(element, bits) : !(isSection(element) && isAmongText(element));
    }
    if (!isBlock || !(bits & NAMED.navigation) || isWritten(element) || find(element, isWritten)) return false;
    return isMadeOfLinks(element) || ((bits & NAMED.teaser) !== 0 && find(element, isLinkedHeading) !== null);
  };
  const thinned: Element[] = [];
  const visit = (parent: Element, inContent: boolean, inComment: boolean): void => {
    const { children } = parent;
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      if (!isElement(child)) continue;
      const bits = names.bitsOf(child);
      if (isChrome(child, bits, inContent, inComment) && !wrapsContent(child)) {
        children[i] = gapFor(child);
        thinned.push(parent);
      } else visit(child, inContent || child.tag === 'article', inComment || (bits & NAMED.comments) !== 0);
    }
  };
  visit(region, isContent, (names.bitsOf(region) & NAMED.comments) !== 0);
  measure(region, false, null, withAncestors(thinned));
  for (const form of outermost(region, isFormOfLabels)) {
    if (!wrapsContent(form)) prune(form, ({ tag }) => tag === 'label' || tag === 'legend');
  }
}

/** No menu has these. */
const isWritten = (element: Element): boolean => isReference(element) || isPanel(element) || element.tag === 'details';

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
  let box = innermost(root, holdsProse);
  // One long paragraph, list or listing belongs with what stands beside it.
  while (box.parent && !['div', 'td', 'article', 'form'].includes(box.tag)) box = box.parent;
  const around = withAncestors([box]);
  const kept = withAncestors(outermost(root, (element) => element.tag === 'h1' || isReference(element)));
  const isMenu = (element: Element): boolean =>
    element.parent !== box && around.has(element.parent as Element) && !around.has(element) && !kept.has(element);
  prune(root, (element) => isMenu(element) && BLOCKS.has(element.tag) && linkShare(element) > 0.6);
}
