import { isHeaded, isSection } from './evidence.ts';
import { NAMED, type NameReader } from './names.ts';
import { isArticleBody, isDeclaredChrome, isHidden, isMain } from './roles.ts';
import { offsetOf, Scale, type Weight } from './scale.ts';
import { type Document, type Element, find, isElement, isWithin, lettersOf, outermost, withAncestors } from './tree.ts';

/** With less prose than this, a page is not read as an article, whatever it says. */
const MIN_ARTICLE_PROSE = 150;
/** The body grows to a box around it that adds this share of prose. */
const WORTHWHILE_GAIN = 0.35;
const MAX_HEADLINES_COMPARED = 200;
const BYLINE = /byline|author(?!i[tsz])/i;

export interface Article {
  headline: Element | null;
  isHeadlineInTitle: boolean;
  /** The box with the densest prose, and the one around it that holds the whole article. */
  core: Element;
  body: Element;
}

/** Finds the body of a page that is one piece of writing; null for other pages. */
export function findArticle(document: Document, mains: Element[], names: NameReader): Article | null {
  const root = regionOf(document, mains);
  const marked = outermost(root, (element) => element.prose > 0 && isArticleBody(element));
  if (document.saysThread || !(document.saysArticle || marked.length === 1 || hasSignedStory(root))) return null;
  if (mains.length > 0 && isManual(document, mains)) return null;

  const { headline, isHeadlineInTitle } = headlineOf(document);
  const signs = [...mains, ...(marked.length === 1 ? marked : []), ...(headline ? [headline] : [])];
  const signed = withAncestors([...signs, ...marked.filter(({ attributes }) => attributes.itemprop)]);
  const isDoubtful = (element: Element): boolean => {
    if (signed.has(element) && element.prose > MIN_ARTICLE_PROSE) return false;
    return (
      isHidden(element) ||
      isDeclaredChrome(element) ||
      (names.bitsOf(element) & ~(NAMED.navigation | NAMED.contents | NAMED.footnotes)) !== 0
    );
  };
  const scale = new Scale(isDoubtful, isHeadlineInTitle ? headline : null);
  scale.weigh(root, 1, offsetOf(root));
  const { core } = scale;
  if (!core || core.prose < MIN_ARTICLE_PROSE) return null;

  const inMain = isWithin(core, isMain);
  const isChapter = (element: Element, box: Element): boolean => {
    if (!(isSameKind(element, box) ? isHeaded(element) : inMain && isSection(element))) return false;
    // Another `h1` begins another story.
    return (
      !isDoubtful(element) && !find(element, (inner) => inner.tag === 'h1' || (inner.prose > 0 && isDoubtful(inner)))
    );
  };
  const body = widen(core, scale.weights, isChapter);
  // Some sites call every page an article, their indexes too.
  const { total, clutter } = scale.weights.get(body) as Weight;
  const isIndex = clutter > total && 2 * body.linkSize > body.size;
  return isIndex ? null : { headline, isHeadlineInTitle, core, body };
}

/** Where the page marks its content, nothing outside that has a say: a teaser there may change at each visit. */
function regionOf({ root }: Document, [main, another]: Element[]): Element {
  if (!main || another) return root;
  return main.prose >= MIN_ARTICLE_PROSE || find(main, ({ tag }) => tag === 'h1') ? main : root;
}

/** Manuals, wikis and shops call their pages articles too. They have code, or neither a date nor an author. */
function isManual({ saysPublished }: Document, mains: Element[]): boolean {
  const has = (test: (element: Element) => boolean): boolean => mains.some((main) => find(main, test));
  return has(({ tag }) => tag === 'pre') || !(saysPublished || has(isByline));
}

const isByline = ({ attributes }: Element): boolean => BYLINE.test(attributes.class ?? '');

/** One `article` element with an author, and no other beside it: several would be a thread or a front page. */
function hasSignedStory(root: Element): boolean {
  const [story, next] = outermost(root, ({ tag }) => tag === 'article').sort((a, b) => b.prose - a.prose);
  if (!story || 3 * story.prose < root.prose || (next && next.prose > 0 && next.parent === story.parent)) return false;
  return find(story, isByline) !== null;
}

/** Articles come in several boxes: split by advertisements, by a paywall, or into sections. */
function widen(
  core: Element,
  weights: Map<Element, Weight>,
  isChapter: (element: Element, box: Element) => boolean,
): Element {
  let body = core;
  for (let inner = core; inner.parent && !isMain(inner); inner = inner.parent) {
    const outer = inner.parent;
    if (outer.children.some((other) => isElement(other) && other !== inner && isChapter(other, inner))) {
      body = outer;
      continue;
    }
    if (inner.tag === 'article') break;
    const [inside, around] = [weights.get(body), weights.get(outer)] as [Weight, Weight];
    const gain = around.total - inside.total;
    const cost = around.clutter - inside.clutter;
    const isWorthwhile = gain > WORTHWHILE_GAIN * inside.total && gain > 2 * cost;
    if (isWorthwhile || (gain > cost && outer.children.some((other) => isElement(other) && continues(other, inner)))) {
      body = outer;
    }
  }
  return body;
}

/** Whether an element reads as more of the text in the box beside it: a bare paragraph, or a box of the same kind. */
function continues(other: Element, box: Element): boolean {
  if (other === box || other.prose === 0) return false;
  if (other.tag === 'pre' || (other.tag === 'p' && !other.attributes.class)) return true;
  return isSameKind(other, box);
}

function isSameKind(other: Element, box: Element): boolean {
  const isKind = box.tag === 'section' || box.tag === 'article' || box.attributes.class !== undefined;
  return isKind && other.tag === box.tag && other.attributes.class === box.attributes.class;
}

/** The longest top heading that the page's title repeats; else its only `h1`. */
export function headlineOf({ root, title }: Document): Pick<Article, 'headline' | 'isHeadlineInTitle'> {
  const letters = lettersOf(title);
  const headings = outermost(root, ({ tag, size }) => /^h[123]$/.test(tag) && size > 0);
  const repeated = headings.slice(0, MAX_HEADLINES_COMPARED).filter((heading) => {
    const own = lettersOf(heading);
    return own !== '' && (letters.startsWith(own) || (3 * own.length > letters.length && letters.includes(own)));
  });
  const [best] = repeated.sort((a, b) => b.size - a.size || a.tag.localeCompare(b.tag));
  const tops = headings.filter(({ tag }) => tag === 'h1');
  const only = tops.length === 1 ? tops[0] : undefined;
  return { headline: best ?? only ?? null, isHeadlineInTitle: best !== undefined };
}
