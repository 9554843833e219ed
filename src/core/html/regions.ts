import type { Buffer } from 'node:buffer';
import type { Part } from './page-parts.ts';
import type { PageText, Span } from './page-text.ts';

/** The stretch of a page's text that lies in one element with a part to play. */
interface Region {
  part: Part;
  parent: Region | null;
  /** In bytes of the text. */
  start: number;
  end: number;
  /** The index in the list after its last descendant. */
  next: number;
  /** Text in declared chrome below it; and in anything that is or might be chrome. */
  chromeChars: number;
  markedChars: number;
  /** While it is open these hold the page's running totals at its start; afterwards, its own. */
  chars: number;
  linkChars: number;
  topHeadings: number;
  insideContent: boolean;
  insideChrome: boolean;
}

/** Bounds their memory. Later elements are plain text. */
const MAX_REGIONS = 100_000;

const isChromeLike = (part: Part): boolean => part === 'chrome' || part === 'suspect' || part === 'menu';

/** Notes the parts of a page as they go by, and picks the main content once all of them are known. */
export class Regions {
  linkChars = 0;
  topHeadings = 0;
  /** Headings outside chrome that link to other pages. */
  teasers = 0;
  /** Set by `mainText`. */
  mainLinkChars = 0;
  readonly #text: PageText;
  readonly #list: Region[] = [];
  readonly #page: Region;
  #current: Region;

  constructor(text: PageText) {
    this.#text = text;
    this.#page = this.#current = this.#add('article', null);
  }

  get insideContent(): boolean {
    return this.#current.insideContent;
  }

  get insideChrome(): boolean {
    return this.#current.insideChrome;
  }

  get isFull(): boolean {
    return this.#list.length > MAX_REGIONS;
  }

  open(part: Part): void {
    this.#current = this.#add(part, this.#current);
  }

  /** Closes the innermost region. Chrome that lacks its end tag may have swallowed the content, so is only suspect. */
  close(byOwnEndTag: boolean): void {
    const region = this.#current;
    region.end = this.#text.length;
    region.next = this.#list.length;
    region.chars = this.#text.chars - region.chars;
    region.linkChars = this.linkChars - region.linkChars;
    region.topHeadings = this.topHeadings - region.topHeadings;
    if (region.part === 'chrome' && !byOwnEndTag) region.part = 'suspect';
    if (!region.parent) return;
    region.parent.chromeChars += region.part === 'chrome' ? region.chars : region.chromeChars;
    region.parent.markedChars += isChromeLike(region.part) ? region.chars : region.markedChars;
    this.#current = region.parent;
  }

  /** The main content, a block a line. Every region that was opened must have been closed. */
  mainText(): Buffer {
    this.close(true);
    const spans: Span[] = [];
    for (const root of this.#roots()) this.#collect(root, spans);
    return this.#text.extract(spans);
  }

  #add(part: Part, parent: Region | null): Region {
    const region: Region = {
      part,
      parent,
      start: this.#text.length,
      end: 0,
      next: 0,
      chromeChars: 0,
      markedChars: 0,
      chars: this.#text.chars,
      linkChars: this.linkChars,
      topHeadings: this.topHeadings,
      insideContent: parent !== null && (parent.insideContent || !isChromeLike(part)),
      insideChrome: parent !== null && (parent.insideChrome || isChromeLike(part)),
    };
    this.#list.push(region);
    return region;
  }

  /** The indexes of the regions that hold the main content. */
  #roots(): number[] {
    const mains = this.#outermost((region) => region.part === 'main' && region.chars > region.chromeChars);
    const shown = mains.filter((index) => !this.#list[index]?.insideChrome);
    if (mains.length) return shown.length ? shown : mains;

    // An id is weak evidence, so it counts only where most of the text is. The innermost is the most exact.
    const unmarked = (region: Region): number => region.chars - region.markedChars;
    const content = this.#list.findLastIndex(
      (region) => region.part === 'content' && !region.insideChrome && 2 * unmarked(region) > unmarked(this.#page),
    );
    return [Math.max(content, 0)];
  }

  #outermost(matches: (region: Region) => boolean): number[] {
    const found: number[] = [];
    for (let index = 0, region = this.#list[0]; region; region = this.#list[index]) {
      const matched = matches(region);
      if (matched) found.push(index);
      index = matched ? region.next : index + 1;
    }
    return found;
  }

  #collect(rootIndex: number, spans: Span[]): void {
    const root = this.#list[rootIndex] as Region;
    let start = root.start;
    this.mainLinkChars += root.linkChars;
    for (let index = rootIndex + 1; index < root.next; ) {
      const region = this.#list[index] as Region;
      if (isLeftOut(region, root)) {
        spans.push([start, region.start]);
        this.mainLinkChars -= region.linkChars;
        start = Math.max(region.start, this.#text.beforeGap(region.end));
        index = region.next;
      } else {
        index++;
      }
    }
    spans.push([start, root.end]);
  }
}

function isLeftOut(region: Region, root: Region): boolean {
  if (!isChromeLike(region.part)) return false;
  if (region.part === 'chrome') return true;
  const mostlyLinks = 2 * region.linkChars > region.chars;
  if (region.part === 'menu' && !mostlyLinks) return false;
  const share = (region.chars - region.chromeChars) / (root.chars - root.chromeChars);
  const wrapsContent = (share > 0.5 && region.topHeadings > 0) || (share > 0.9 && !mostlyLinks);
  return !wrapsContent;
}
