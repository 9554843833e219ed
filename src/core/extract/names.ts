import { BLOCKS, type Element, HEADINGS, isBlank, isElement, lettersOf, setOf } from './tree.ts';

/** What an element's class and id suggest. Each is a bit. */
export const NAMED = {
  /** Not content, unless what it holds says otherwise. */
  furniture: 1,
  /** Not content if it is made of links. */
  navigation: 2,
  /** The site's header, unless it is inside the content. */
  header: 4,
  /** Stands around an article, but is content on a tracker, a forum or a front page. */
  aside: 8,
  comments: 16,
  caption: 32,
  advert: 64,
  /** Furniture that asks for something, in sentences that read like content. */
  prompt: 128,
  /** Points to other pages, and may change at each visit. */
  teaser: 256,
  contents: 512,
  footnotes: 1024,
  byline: 2048,
} as const;

const WORDS: [bit: number, words: string][] = [
  [
    NAMED.furniture,
    `sidebar sphinxsidebar footer navheader navfooter breadcrumb breadcrumbs sharing sharedaddy addthis sharethis
    editsection noprint toolbar contextual pagination pager paginator`,
  ],
  [NAMED.furniture | NAMED.advert, 'ad ads advert adverts advertisement advertising adsbygoogle dfp outbrain taboola'],
  [NAMED.furniture | NAMED.prompt, 'cookie cookies consent gdpr onetrust newsletter popup modal flyout'],
  [NAMED.teaser, 'related relatedposts promo promos sponsored recommended recommendations popular trending teaser'],
  [NAMED.byline, 'byline bio'],
  [NAMED.footnotes, 'footnotes endnotes'],
  [NAMED.contents, 'toc'],
  [
    NAMED.navigation,
    'nav navbar navigation menu mainmenu submenu menubar tabs related share social actions buttons formats skip dropdown',
  ],
  [NAMED.header, 'header masthead banner topbar'],
  [
    NAMED.aside,
    `related relatedposts share social promo promos sponsor sponsored subscribe subscription signup recommended
    recommendations popular trending widget byline author authors bio meta metadata tags date dateline timestamp teaser
    cta rail prev next disclaimer login rating nocontent print toolbox tools categories gallery slideshow carousel`,
  ],
  [NAMED.comments, 'comment comments commentlist disqus respond replies'],
  [NAMED.caption, 'caption credit credits copyright'],
];
const BITS = new Map<string, number>();
for (const [bit, words] of WORDS) for (const word of setOf(words)) BITS.set(word, (BITS.get(word) ?? 0) | bit);

/** Such a class tells the state or subject of what it is on, not what it is. */
const DESCRIBES =
  /^(?:has|with|no|is|tag|category|topic|project|language|highlight)[-_]|[-_](?:has|with|without|no)[-_]|[[:]/i;
const SECTION_CLASS = /^(?:section|(?:ref)?sect\d|chapter)(?:\s|$)/;
const TABLE_OF_CONTENTS = /table-?of-?contents/i;
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const MAX_NAME_CHARS = 400;
const MAX_REMEMBERED = 5000;
const UNNAMED = setOf('code pre dt');

/** Reads names, remembering each, since a page repeats them. */
export class NameReader {
  readonly #known = new Map<string, number>();

  bitsOf(element: Element): number {
    const { tag, attributes, parent } = element;
    if (UNNAMED.has(tag) || parent?.tag === 'pre' || parent?.tag === 'code') return 0;
    const byClass = attributes.class ? this.#read(attributes.class) : 0;
    const byId = attributes.id && BLOCKS.has(tag) ? this.#read(attributes.id) : 0;
    return byId && !isIdFromText(element, byId) ? byClass | byId : byClass;
  }

  #read(attribute: string): number {
    const names = attribute.slice(0, MAX_NAME_CHARS);
    let bits = this.#known.get(names);
    if (bits !== undefined) return bits;
    bits = 0;
    for (const name of names.split(/\s+/)) {
      if (DESCRIBES.test(name)) continue;
      if (TABLE_OF_CONTENTS.test(name)) bits |= NAMED.contents;
      for (const word of name.match(WORD) ?? []) bits |= BITS.get(word.toLowerCase()) ?? 0;
    }
    if (this.#known.size < MAX_REMEMBERED) this.#known.set(names, bits);
    return bits;
  }
}

/** The id of a section or a heading is made from its words: a chapter on cookies is no banner. */
function isIdFromText({ tag, attributes, children, prose }: Element, bits: number): boolean {
  if (HEADINGS.has(tag) || SECTION_CLASS.test(attributes.class ?? '')) return true;
  if (bits & (NAMED.comments | NAMED.contents | NAMED.footnotes) || (prose === 0 && tag !== 'section')) return false;
  if (tag === 'section' && !attributes.class && prose > 0) return true;
  const first = children.find((child) => (isElement(child) ? child.size > 0 : !isBlank(child)));
  return isElement(first) && HEADINGS.has(first.tag) && lettersOf(first) === lettersOf(attributes.id ?? '');
}
