import { ATTRIBUTE, CONTAINER, LANDMARK, TAG_FLAGS, TAG_NAMES } from './names.ts';
import type { TagScanner } from './tag-scanner.ts';

/**
 * What an element is to the page.
 * - `main`: declared as the main content. `content`: has a well-known content id. `article`: owns its header.
 * - `chrome`: declared as something else. `suspect`: hidden or named like chrome, yet might wrap the page.
 * - `menu`: navigation if made of links, but a restaurant's if not.
 */
export type Part = 'main' | 'content' | 'article' | 'chrome' | 'suspect' | 'menu';

/** The attributes that can give any element a part. */
export const MARKING_ATTRIBUTES = ATTRIBUTE.role | ATTRIBUTE.hidden | ATTRIBUTE.ariaHidden | ATTRIBUTE.style;

const CHROME_ROLE =
  /^\s*(?:navigation|banner|contentinfo|complementary|search|menu|menubar|toolbar|(?:alert)?dialog)\b/i;
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
/** reveal.js hides every slide but one. */
const OTHER_SLIDE = /(?:^|\s)(?:past|future)(?:\s|$)/;
/** React streams late content in hidden boxes, which a script then moves into place. */
const STREAMED_ID = /^[\w-]{0,40}S:[\da-f]+$/;
const CONTENT_ID = /^(?:(?:main|page|site|primary|body)[-_]?)?content$|^main$/i;

const PLACE = '(?:site|page|main|top|bottom|left|right|side|primary|secondary|global|mobile|sphinx|js)[-_]?';
const WRAPPING = '[-_]{0,2}(?:bar|wrap|wrapper|container|area|block|box|left|right|top|bottom|main|primary|\\d+)';
const CHROME_WORDS = [
  'nav|navigation|menu|sidebar|breadcrumbs?|footer|skip-?links?|ads?|adverts?|advertisements?|adsbygoogle',
  'ad[-_](?:slot|unit|banner)|(?:cookies?|consent|gdpr)[-_]?(?:banner|bar|notice|consent|popup|modal|warning)',
  'onetrust-consent-sdk|cc-window',
].join('|');
// Whole names only: `has-sidebar` and `file-menu-items` describe content.
const CHROME_NAME = new RegExp(`(?:^|\\s)(?:${PLACE})?(?:${CHROME_WORDS})(?:${WRAPPING})?(?:\\s|$)`, 'i');
const PAGE_HEADER_NAME = /(?:^|\s)(?:(?:site|global|top)?[-_]?header|masthead)(?:\s|$)/i;
const BARE_MENU_NAME = /(?:^|\s)menu(?:\s|$)/i;

/** The part played by the element whose start tag the scanner has just read. */
export function partOf(scanner: TagScanner, insideContent: boolean): Part | null {
  const { tag, attributes } = scanner;
  const flags = TAG_FLAGS[tag] as number;
  const name = TAG_NAMES[tag];
  if (attributes & MARKING_ATTRIBUTES) {
    const role = scanner.value(ATTRIBUTE.role)?.trim().toLowerCase() ?? '';
    if (CHROME_ROLE.test(role)) return 'chrome';
    if (isHidden(scanner) && !OTHER_SLIDE.test(scanner.value(ATTRIBUTE.class) ?? ''))
      return STREAMED_ID.test(scanner.value(ATTRIBUTE.id) ?? '') ? 'main' : 'suspect';
    if (role === 'main') return 'main';
    if (name === 'aside' && (role === 'note' || role === 'doc-footnote')) return null;
  }
  if (flags & LANDMARK) {
    if (name === 'main' || name === 'article') return name;
    if (name === 'header') return insideContent ? null : 'chrome';
    if (name === 'dialog' && attributes & ATTRIBUTE.open) return 'suspect';
    return name === 'noscript' ? 'suspect' : 'chrome';
  }
  if (!(flags & CONTAINER)) return null;

  const classes = scanner.value(ATTRIBUTE.class) ?? '';
  const id = scanner.value(ATTRIBUTE.id) ?? '';
  if (CONTENT_ID.test(id)) return 'content';
  // A section's id is usually its heading: a chapter on "Navigation" is no menu.
  const isSection = name === 'section' || classes === 'section';
  const part = partNamed(classes, insideContent) ?? (isSection ? null : partNamed(id, insideContent));
  return part ?? (isSection ? 'article' : null);
}

function partNamed(names: string, insideContent: boolean): Part | null {
  if (!names) return null;
  if (CHROME_NAME.test(names)) return BARE_MENU_NAME.test(names) ? 'menu' : 'suspect';
  return !insideContent && PAGE_HEADER_NAME.test(names) ? 'suspect' : null;
}

function isHidden(scanner: TagScanner): boolean {
  const hidden = scanner.value(ATTRIBUTE.hidden);
  if (hidden !== null) return hidden.toLowerCase() !== 'until-found';
  return scanner.value(ATTRIBUTE.ariaHidden) === 'true' || HIDING_STYLE.test(scanner.value(ATTRIBUTE.style) ?? '');
}
