import type { Article } from './article.ts';
import { isSection, showsItselfChrome } from './evidence.ts';
import { linkShare, measure } from './measure.ts';
import { NAMED, type NameReader } from './names.ts';
import { isAside, isCallout, isDeclaredChrome, isHidden, isMain, isPanel, isReference } from './roles.ts';
import {
  BLOCKS,
  type Element,
  find,
  HEADINGS,
  isBlank,
  isElement,
  isWithin,
  lettersOf,
  outermost,
  prune,
  setOf,
  withAncestors,
} from './tree.ts';

const LINK_BOXES = setOf('div section p ul ol dl center');
const AROUND_ARTICLE = NAMED.furniture | NAMED.header | NAMED.aside;
const NOT_OWN = NAMED.advert | NAMED.teaser | NAMED.byline;
const SWITCHED_OFF = /(?:^|\s)(?:hidden|hide)(?:\s|$)/;
const MAX_LABEL_SIZE = 40;
const ADVERT_LABELS = setOf(
  'advert advertisement advertising anzeige werbung publicité publicidad publicidade pubblicità реклама 广告 広告',
);

/** Removes what publishers put inside an article's box that is no part of the article. */
export function trimArticle({ body, core, headline }: Article, names: NameReader, dropsCaptions: boolean): void {
  const spared = withAncestors([core]);
  const titled = withAncestors(headline ? [headline] : []);
  const quoting = withAncestors(outermost(body, (element) => element.tag === 'blockquote' || isReference(element)));
  const headed = withAncestors(outermost(body, ({ tag }) => HEADINGS.has(tag)));
  const half = body.prose / 2;

  const inMain = isWithin(core, isMain);
  const isOwnSection = (element: Element): boolean => {
    const bits = names.bitsOf(element);
    if (bits & NOT_OWN) return false;
    if (isSection(element)) return inMain || !(bits & NAMED.aside);
    return inMain && !(bits & NAMED.aside) && element.prose > 0 && !showsItselfChrome(element, bits);
  };
  const isOwnText = (element: Element): boolean =>
    find(element, isReference) !== null ||
    isOwnSection(element) ||
    (element.linkSize === 0 && names.bitsOf(element) === 0);
  const isExtra = (element: Element): boolean => {
    const { tag, attributes } = element;
    if (isHidden(element) || tag === 'form') return true;
    if (isDeclaredChrome(element)) return !(isAside(element) && isOwnText(element));
    if (isPanel(element) || isCallout(element)) return false;
    // Beside a class with a colon, it hides at some widths only.
    if (attributes.class && SWITCHED_OFF.test(attributes.class) && !attributes.class.includes(':')) return true;
    if (isAdvertLabel(element)) return true;
    if (tag === 'header') return titled.has(element) || !headed.has(element);
    if (HEADINGS.has(tag) || tag === 'td' || tag === 'th' || tag === 'tr') return false;
    const bits = names.bitsOf(element);
    if (tag === 'figcaption' || bits & NAMED.caption) return dropsCaptions && !quoting.has(element);
    if (!BLOCKS.has(tag)) return (bits & NAMED.furniture) !== 0;
    return (
      (bits & NAMED.comments) !== 0 ||
      ((bits & AROUND_ARTICLE) !== 0 && !quoting.has(element) && !isOwnSection(element))
    );
  };
  prune(body, (element) => element === headline || (!spared.has(element) && element.prose <= half && isExtra(element)));
  measure(body);
  // In technical writing, lists of links are references. Elsewhere they advertise other stories.
  if (!find(body, ({ tag }) => tag === 'pre')) removeLinkBoxes(body, quoting);
}

function removeLinkBoxes(box: Element, quoting: Set<Element>): void {
  const removed = new Set<Element>();
  const visit = ({ children }: Element): void => {
    let label: Element | null = null;
    for (const child of children) {
      if (isBlank(child) || (isElement(child) && child.size === 0)) continue;
      if (isElement(child) && isLinkBox(child) && !quoting.has(child) && child.attributes.kept === undefined) {
        removed.add(child);
        if (label && child.tag !== 'p') removed.add(label);
      } else if (isElement(child) && !['table', 'li', 'blockquote'].includes(child.tag)) {
        visit(child);
      }
      label = isElement(child) && isLabel(child) ? child : null;
    }
  };
  visit(box);
  prune(box, (element) => removed.has(element));
}

function isAdvertLabel(element: Element): boolean {
  const { tag, size } = element;
  return (tag === 'p' || tag === 'div') && size > 0 && size < 20 && ADVERT_LABELS.has(lettersOf(element));
}

function isLinkBox(element: Element): boolean {
  if (!LINK_BOXES.has(element.tag) || element.prose > 0 || linkShare(element) <= 0.6) return false;
  // A heading that links to itself, in a wrapper.
  return !find(
    element,
    ({ tag, size, attributes }) => tag === 'a' && size === element.size && attributes.href?.[0] === '#',
  );
}

/** Such as "More stories", which says nothing once the links under it are gone. */
function isLabel({ tag, size }: Element): boolean {
  return size <= MAX_LABEL_SIZE && (HEADINGS.has(tag) || tag === 'p');
}
