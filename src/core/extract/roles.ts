import { type Attributes, type Element, find, isBlank, isElement, type Node, setOf, shortTextOf } from './tree.ts';

const NEVER_SHOWN = setOf(
  'svg template datalist object embed video audio canvas map rp script style title textarea iframe',
);
const CONTROLS = setOf('button input select');
const CHROME_TAGS = setOf('nav footer aside dialog search');
const CHROME_ROLE =
  /^(?:navigation|banner|contentinfo|complementary|search|menu|menubar|toolbar|tablist|tooltip|(?:alert)?dialog)\b/;
const NOTE = /note|admonition|callout|topic|warning|caution|\b(?:tip|hint|important|notice|example)\b|danger/i;
const CALLOUT = /admonition|callout|footnote|(?:^|\s)(?:note|tip|warning|caution|doc-endnotes)(?:\s|$)/i;
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const SCREEN_READER_CLASS =
  /(?:^|[\s_-])(?:sr-?only|visually-?hidden|screen-?reader-?(?:text|only)|off-?screen|element-invisible)(?:[\s_]|$)|^a11y$/i;
/** A bare `hidden` is not among these: scripts use it for tabs and folds that have no other mark. */
const HIDING_CLASS = /(?:^|\s)(?:(?:tw|gt|is|u)-hidden|d-none|print-?(?:only|footer)|visible-print(?:-\w+)?)(?:\s|$)/;
const SHOWN_AT_SOME_WIDTH = /:|(?:^|\s)d-(?:sm|md|lg|x+l)-(?!none)/;
const PANEL_NAME = /(?:^|[\s_-])(?:tab|pane|panel|step|slide|more)(?![a-z])/;
const FOLDED_CLASS = /collaps|accordion|spoiler|tabs?[-_]*(?:pane|content|item)|faq|answer/i;
/** A link to its own heading, or from a footnote back to the text. */
const PERMALINK_TEXT = /^[\s\u200B]*(?:[¶§#⚓🔗↩↑^]|permalink)[\uFE0E\uFE0F]?\d?\s*$/iu;
const SKIP_TEXT = /^\s*(?:skip|jump) to (?:the )?(?:main |primary )?(?:content|navigation|search|sidebar|footer)\s*$/i;
const SKIP_CLASS = /(?:^|\s)(?:skip-?(?:link|nav|to-[\w-]+)|mw-jump-link)(?:\s|$)/i;
const ACTION_CLASS = /(?:^|[\s-])(?:reply|edit)-link(?:\s|$)/;
const ACTION_TEXT = /^\s*(?:reply|quote|edit|delete|report|flag|like|share|permalink|copy link)\s*$/i;
const MAX_ACTION_CHARS = 100;
const MENU_CLASS = /(?:^|\s)(dropdown-)?menu(?:\s|$)/;
const DROPDOWN_CLASS = /(?:^|\s)dropdown(?:\s|$)/;
/** Most classes are none of the above, and one test says so. */
const MAYBE_NOISE = /-link|menu|line|ln|gutter/;
const CONTENT_ID = /^(?:(?:main|page|site|primary|body|doc)[-_]?)?content$|^main$/i;
const ARTICLE_BODY_CLASS = /(?:^|\s)(?:article|entry|post|story|news)[-_]{0,2}(?:body|content|text)(?:\s|$)/i;
export const GUTTER_CLASS = /(?:^|\s)(?:linenos?|line-num(?:ber)?|lnt|ln|(?:rouge-)?gutter)(?:\s|$)/;

/** What no reader takes for content, wherever it is: drawings, permalinks, skip links, closed menus and line numbers. */
export function isNoise(element: Element): boolean {
  const { tag, attributes } = element;
  if (NEVER_SHOWN.has(tag)) return true;
  const names = attributes.class ?? '';
  if (tag === 'a' && attributes.href?.includes('#')) {
    const text = shortTextOf(element) ?? '';
    if (PERMALINK_TEXT.test(text) || SKIP_TEXT.test(text) || SKIP_CLASS.test(names)) return true;
  }
  if (!names || !MAYBE_NOISE.test(names)) return false;
  if (ACTION_CLASS.test(names)) return (shortTextOf(element)?.trim().length ?? Infinity) < MAX_ACTION_CHARS;
  if (tag === 'a') return false;
  return isDropdownMenu(element) || (GUTTER_CLASS.test(names) && /^\s*\d+(?:\s*$|\n)/.test(firstText(element)));
}

/** One that holds tabs has the names of their panels. */
function isDropdownMenu(element: Element): boolean {
  const named = MENU_CLASS.exec(element.attributes.class ?? '');
  if (!named || !(named[1] || DROPDOWN_CLASS.test(element.parent?.attributes.class?.slice(0, 400) ?? ''))) return false;
  return !find(element, ({ attributes }) => attributes.role === 'tab');
}

/** Among comments: a link such as "Reply", unless it is a word of what someone wrote. */
export function isCommentAction(element: Element): boolean {
  if (element.tag !== 'a' || !ACTION_TEXT.test(shortTextOf(element) ?? '')) return false;
  const isWords = (node: Node): boolean => !isElement(node) && /\p{L}/u.test(node);
  return !element.parent?.children.slice(0, 20).some(isWords);
}

function firstText(node: Node): string {
  if (!isElement(node)) return isBlank(node) ? '' : node;
  for (const child of node.children) {
    const text = firstText(child);
    if (text) return text;
  }
  return '';
}

export const isScreenReaderText = ({ attributes }: Element): boolean =>
  attributes.class !== undefined && SCREEN_READER_CLASS.test(attributes.class);

/** Another tab, or a folded section: content that a click shows. */
export const isPanel = ({ attributes }: Element): boolean => attributes.role === 'tabpanel';

export const isNamedFolded = ({ attributes }: Element): boolean => FOLDED_CLASS.test(attributes.class ?? '');

export const isSwitchedOff = ({ attributes }: Element): boolean =>
  (attributes.hidden !== undefined && attributes.hidden !== 'until-found') ||
  attributes['aria-hidden'] === 'true' ||
  (attributes.style !== undefined && HIDING_STYLE.test(attributes.style)) ||
  isHiddenByClass(attributes);

const isHiddenByClass = ({ class: names, id }: Attributes): boolean =>
  names !== undefined &&
  HIDING_CLASS.test(names) &&
  !SHOWN_AT_SOME_WIDTH.test(names) &&
  !PANEL_NAME.test(`${names} ${id}`);

export function isHidden(element: Element): boolean {
  const { tag, size, linkSize } = element;
  if (isSwitchedOff(element)) return !isPanel(element) && !(size > 2 * linkSize && isNamedFolded(element));
  return tag === 'noscript' || isScreenReaderText(element);
}

export const isCallout = ({ attributes }: Element): boolean => CALLOUT.test(`${attributes.role} ${attributes.class}`);

export const isAside = ({ tag, attributes }: Element): boolean =>
  tag === 'aside' || attributes.role === 'complementary';

export function isDeclaredChrome(element: Element): boolean {
  const { tag, attributes, parent } = element;
  if (!CHROME_TAGS.has(tag) && !(attributes.role !== undefined && CHROME_ROLE.test(attributes.role))) return false;
  if (isAside(element)) return !NOTE.test(`${attributes.role} ${attributes.class} ${attributes['aria-label']}`);
  // In a quotation it names the source.
  if (tag === 'footer') return parent?.tag !== 'blockquote' && parent?.tag !== 'figure' && !isCallout(element);
  // An accordion has its panels among its tabs.
  return attributes.role !== 'tablist' || !find(element, isPanel);
}

/** Controls stay in the tree, without their words: a box that has one asks for something. */
export const isControl = ({ tag, attributes }: Element): boolean => CONTROLS.has(tag) && !attributes.tick;

/** Among comments: the place to write one. */
export function isReplyForm(element: Element): boolean {
  if (element.tag !== 'form' && element.attributes.id !== 'respond') return false;
  return !find(element, ({ tag, prose }) => prose > 0 && (tag === 'article' || tag === 'li'));
}

export const isMain = ({ tag, attributes }: Element): boolean => tag === 'main' || attributes.role === 'main';

export const hasContentId = ({ attributes }: Element): boolean =>
  attributes.id !== undefined && CONTENT_ID.test(attributes.id);

export const isArticleBody = ({ attributes }: Element): boolean =>
  attributes.itemprop === 'articleBody' ||
  (attributes.class !== undefined && ARTICLE_BODY_CLASS.test(attributes.class));

/** Code, a formula, or a table with headings: what holds one is rarely furniture, whatever its name. */
export const isReference = ({ tag }: Element): boolean => tag === 'pre' || tag === 'th' || tag === 'math';
