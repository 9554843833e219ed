import { type Element, find, isBlank, isElement, type Node, setOf, shortTextOf } from './tree.ts';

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
  /(?:^|[\s_-])(?:sr-?only|visually-?hidden|screen-?reader-?(?:text|only)|off-?screen|element-invisible)(?:[\s_]|$)/i;
const FOLDED_CLASS = /collaps|accordion|spoiler|tabs?[-_]*(?:pane|content|item)|faq|answer/i;
/** A link to its own heading, or from a footnote back to the text. */
const PERMALINK_TEXT = /^[\s\u200B]*(?:[¶§#⚓🔗↩↑^]|permalink)[\uFE0E\uFE0F]?\d?\s*$/iu;
const CONTENT_ID = /^(?:(?:main|page|site|primary|body|doc)[-_]?)?content$|^main$/i;
const ARTICLE_BODY_CLASS = /(?:^|\s)(?:article|entry|post|story|news)[-_]{0,2}(?:body|content|text)(?:\s|$)/i;
export const GUTTER_CLASS = /(?:^|\s)(?:linenos?|line-num(?:ber)?|lnt|ln|(?:rouge-)?gutter)(?:\s|$)/;

/** What no reader takes for content, wherever it is: drawings, permalinks and line numbers. */
export function isNoise(element: Element): boolean {
  const { tag, attributes } = element;
  if (NEVER_SHOWN.has(tag)) return true;
  if (tag === 'a') return !!attributes.href?.includes('#') && PERMALINK_TEXT.test(shortTextOf(element) ?? '');
  return (
    attributes.class !== undefined &&
    GUTTER_CLASS.test(attributes.class) &&
    /^\s*\d+(?:\s*$|\n)/.test(firstText(element))
  );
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
  (attributes.style !== undefined && HIDING_STYLE.test(attributes.style));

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
