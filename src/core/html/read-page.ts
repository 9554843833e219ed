import { hash } from 'node:crypto';
import { keepSpecimen } from '../body/specimens.ts';
import { LinkList } from './links.ts';
import { PageFacts } from './page-facts.ts';
import { PageWalker } from './page-walker.ts';
import { clip, tidy } from './strings.ts';
import { withoutVolatileText } from './volatile-text.ts';

const MAX_TITLE_CHARS = 500;
const MAX_DESCRIPTION_CHARS = 1000;
const MAX_LABEL_CHARS = 200;
const END_CHARS = 2000;
const MAX_BLOCKS = 10_000;
const MAX_BLOCK_TEXT_CHARS = 1_000_000;
const BREAK = 0x0a;
const SPACE = 0x20;

export interface PageReading {
  title: string | null;
  description: string | null;
  language: string | null;
  canonical: string | null;
  generator: string | null;
  keywords: string | null;
  /** Where an instant meta refresh sends the reader. */
  forwardsTo: string | null;
  sitemaps: string[];
  noindex: boolean;
  nofollow: boolean;
  /** Normalized but for repeated slashes, and distinct, in document order. */
  links: string[];
  linksTruncated: boolean;
  /** The main content without relative times, a block element each. Split on first use. */
  readonly blocks: string[];
  /** The same, split only as far as they are read. */
  eachBlock(): Iterable<string>;
  textChars: number;
  linkChars: number;
  /** Headings that link to other pages. */
  teasers: number;
  /** It has an element such as `<div id="root"></div>`, for an application to fill. */
  hasEmptyRoot: boolean;
  /** Of the whole main content, even past the limits on `blocks`. Null when there is none. */
  fingerprint: string | null;
}

/**
 * The fast pass, for links, traps and likely copies. What a page says is for `extract/` to decide.
 * `html` and `encoding` are as `toUtf8` gives them: most of a page is markup, which is never decoded.
 */
export function readPage(
  html: Uint8Array,
  pageUrl: string,
  encoding: string,
  agentToken: string,
  isRendered = false,
): PageReading {
  const links = new LinkList(pageUrl, encoding, isRendered);
  const facts = new PageFacts(links, agentToken);
  const { text: textBytes, linkChars, teasers, hasEmptyRoot } = new PageWalker(html, facts).walk();
  const text = textBytes.toString();
  const mainText = hasVolatileEnds(text) ? withoutVolatileText(text) : text;
  let blocks: string[] | undefined;
  return {
    title: tidy(facts.title, MAX_TITLE_CHARS),
    description: tidy(facts.description ?? facts.socialDescription, MAX_DESCRIPTION_CHARS),
    language: tidy(facts.language || facts.metaLanguage, MAX_LABEL_CHARS),
    canonical: facts.canonical?.trim() ? links.resolveOne(facts.canonical) : null,
    generator: tidy(facts.generator, MAX_LABEL_CHARS),
    keywords: tidy(facts.keywords, MAX_LABEL_CHARS),
    forwardsTo: facts.forwardsTo && links.resolveOne(facts.forwardsTo),
    sitemaps: facts.sitemaps.flatMap((href) => links.resolveOne(href) ?? []),
    noindex: facts.noindex,
    nofollow: facts.nofollow,
    ...links.resolveAll(),
    get blocks() {
      blocks ??= [...blocksOf(mainText)];
      return blocks;
    },
    eachBlock: () => blocksOf(mainText),
    textChars: mainText.length,
    linkChars,
    teasers,
    hasEmptyRoot,
    fingerprint: mainText ? fingerprintOf(mainText === text ? textBytes : new TextEncoder().encode(mainText)) : null,
  };
}

/** A long page that shows times shows one near its start or its end. Missing another only keeps a copy from being suspected. */
function hasVolatileEnds(text: string): boolean {
  if (text.length <= 3 * END_CHARS) return true;
  const ends = `${text.slice(0, END_CHARS)}\n${text.slice(-END_CHARS)}`;
  return withoutVolatileText(ends) !== ends;
}

function* blocksOf(mainText: string): Generator<string> {
  const text = clip(mainText, MAX_BLOCK_TEXT_CHARS);
  for (let [start, count] = [0, 0]; start < text.length && count < MAX_BLOCKS; count++) {
    const end = text.indexOf('\n', start) + 1 || text.length + 1;
    if (end - 1 > start) yield text.slice(start, end - 1);
    start = end;
  }
}

function joinLines(text: Uint8Array): void {
  const { length } = text;
  for (let at = 0; at < length; at++) if (text[at] === BREAK) text[at] = SPACE;
}

/** Where blocks divide is markup, so it does not count. The text is used up. */
function fingerprintOf(text: Uint8Array): string {
  joinLines(text);
  return hash('sha256', text, 'hex').slice(0, 32);
}

keepSpecimen(new PageWalker(new Uint8Array(), new PageFacts(new LinkList('', '', false), '')));
