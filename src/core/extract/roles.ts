import { type Element, HEADINGS, isBlank, isElement, type Node, setOf, textOf } from './tree.ts';

const NEVER_SHOWN = setOf(`svg template select datalist input object embed video audio canvas map rp annotation
  annotation-xml script style title textarea iframe`);
const CHROME_TAGS = setOf('nav footer aside dialog search');
const CHROME_ROLE =
  /^(?:navigation|banner|contentinfo|complementary|search|menu|menubar|toolbar|tablist|tooltip|(?:alert)?dialog)\b/;
const NOTE = /note|admonition|callout|topic|warning|caution|\btip\b|danger/i;
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const HIDING_CLASS = /(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text|off-?screen|element-invisible)(?:\s|$)/;
const FOLDED_CLASS = /collapse|accordion|spoiler|tab-pane/;
const PERMALINK_TEXT = /^[\s\u200B]*(?:[¶§#⚓🔗]|permalink)\uFE0F?\s*$/iu;
const CONTENT_ID = /^(?:(?:main|page|site|primary|body|doc)[-_]?)?content$|^main$/i;
const ARTICLE_BODY_CLASS = /(?:^|\s)(?:article|entry|post|story|news)[-_]{0,2}(?:body|content|text)(?:\s|$)/i;
export const GUTTER_CLASS = /(?:^|\s)(?:linenos?|line-num(?:ber)?|lnt|ln|(?:rouge-)?gutter)(?:\s|$)/;

/** What no reader takes for content, wherever it is: controls, drawings, permalinks and line numbers. */
export function isNoise(element: Element): boolean {
  const { tag, attributes, parent, size } = element;
  if (NEVER_SHOWN.has(tag)) return true;
  // A button in a heading opens its section, and holds its words.
  if (tag === 'button') return !HEADINGS.has(parent?.tag ?? '') && parent?.tag !== 'dt';
  if (tag === 'a') return size < 12 && !!attributes.href?.includes('#') && PERMALINK_TEXT.test(textOf(element));
  if (tag === 'img') return attributes.width === '1' || attributes.width === '0';
  return attributes.class !== undefined && GUTTER_CLASS.test(attributes.class) && startsWithNumber(element);
}

function startsWithNumber(node: Node | undefined): boolean {
  if (!isElement(node)) return /^\s*\d+(?:\s*$|\n)/.test(node ?? '');
  return startsWithNumber(node.children.find((child) => (isElement(child) ? child.size > 0 : !isBlank(child))));
}

export function isHidden({ tag, attributes, prose }: Element): boolean {
  // Other tabs and folded sections are content that a click shows.
  if (attributes.role === 'tabpanel' || (prose > 0 && FOLDED_CLASS.test(attributes.class ?? ''))) return false;
  if (attributes.hidden !== undefined) return attributes.hidden !== 'until-found';
  if (attributes['aria-hidden'] === 'true' || tag === 'noscript') return true;
  if (attributes.style && HIDING_STYLE.test(attributes.style)) return true;
  return attributes.class !== undefined && HIDING_CLASS.test(attributes.class);
}

export function isDeclaredChrome({ tag, attributes, parent }: Element): boolean {
  if (tag === 'aside' && NOTE.test(`${attributes.role} ${attributes.class}`)) return false;
  // In a quotation it names the source.
  if (tag === 'footer' && parent?.tag === 'blockquote') return false;
  return CHROME_TAGS.has(tag) || (attributes.role !== undefined && CHROME_ROLE.test(attributes.role));
}

export const isMain = ({ tag, attributes }: Element): boolean => tag === 'main' || attributes.role === 'main';

export const hasContentId = ({ attributes }: Element): boolean =>
  attributes.id !== undefined && CONTENT_ID.test(attributes.id);

export const isArticleBody = ({ attributes }: Element): boolean =>
  attributes.itemprop === 'articleBody' ||
  (attributes.class !== undefined && ARTICLE_BODY_CLASS.test(attributes.class));

/** Code, or a table with headings: what holds either is rarely furniture, whatever its name. */
export const isReference = ({ tag }: Element): boolean => tag === 'pre' || tag === 'th';
