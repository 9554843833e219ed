import type { Buffer } from 'node:buffer';
import { decodeHTML } from 'entities/decode';
import {
  ATTRIBUTE,
  BLOCK,
  CONTAINER,
  INFORMS,
  LANDMARK,
  RAW,
  TABLE_PART,
  TAG_FLAGS,
  TAG_NAMES,
  tagId,
  VOID,
} from './names.ts';
import { OpenElements } from './open-elements.ts';
import type { PageFacts } from './page-facts.ts';
import { MARKING_ATTRIBUTES, partOf } from './page-parts.ts';
import { PageText } from './page-text.ts';
import { Regions } from './regions.ts';
import { MAX_FACT_CHARS } from './strings.ts';
import { TagScanner } from './tag-scanner.ts';

const A = tagId('a');
const BR = tagId('br');
const DIV = tagId('div');
const H1 = tagId('h1');
const H2 = tagId('h2');
const H3 = tagId('h3');
const HTML = tagId('html');
const BODY = tagId('body');
const SVG = tagId('svg');
const FOREIGN_OBJECT = tagId('foreignobject');
const NOSCRIPT = tagId('noscript');
const TEMPLATE = tagId('template');

const APP_ROOT = /^(?:root|app|__next|__nuxt)$/;
const MAX_ROOT_CHARS = 8;
const MAX_GAP_CHARS = 200;
const ENDS_AT_ONCE = /^\s*<\/div/i;

/** The one pass over a page: tags go to the facts and the regions, text to the text buffer. */
export class PageWalker {
  readonly #facts: PageFacts;
  readonly #scanner: TagScanner;
  readonly #text: PageText;
  readonly #regions: Regions;
  readonly #open: OpenElements;
  readonly #isXhtml: boolean;
  #linkStart = -1;
  #hasEmptyRoot = false;

  constructor(html: Uint8Array, facts: PageFacts) {
    this.#facts = facts;
    this.#scanner = new TagScanner(html);
    this.#text = new PageText(this.#scanner);
    this.#regions = new Regions(this.#text);
    this.#open = new OpenElements(this.#text, this.#regions);
    this.#isXhtml = this.#scanner.slice(0, '<?xml'.length) === '<?xml';
  }

  /** Fills in the facts, and returns the main content with a block a line. */
  walk(): { text: Buffer; linkChars: number; teasers: number; hasEmptyRoot: boolean } {
    const scanner = this.#scanner;
    const text = this.#text;
    const { length } = scanner;
    while (scanner.end < length) {
      const at = text.takeUntilTag(scanner.end);
      if (at >= length) break;
      const markup = scanner.read(at);
      const { tag } = scanner;
      // Most tags are plain inline ones, which matter only inside a marked element of the same name.
      const matters = TAG_FLAGS[tag] !== 0 || this.#open.has(tag);
      if (markup === 'start') {
        if (matters || scanner.attributes & MARKING_ATTRIBUTES || tag === FOREIGN_OBJECT) this.#start(tag);
      } else if (markup === 'end') {
        if (matters) this.#end(tag);
      } else if (markup === 'text') {
        text.append('<');
      }
    }
    this.#open.closeAll();
    const regions = this.#regions;
    return {
      text: regions.mainText(),
      linkChars: regions.mainLinkChars,
      teasers: regions.teasers,
      hasEmptyRoot: this.#hasEmptyRoot,
    };
  }

  #start(tag: number): void {
    const scanner = this.#scanner;
    const open = this.#open;
    const flags = TAG_FLAGS[tag] as number;
    if (flags & INFORMS) this.#facts.note(scanner, open.has(NOSCRIPT));
    if (flags & (BLOCK | TABLE_PART)) this.#startBlock(tag, flags);
    else if (tag === A) this.#startLink();
    else if (tag === BR) this.#text.append(' ');

    if (tag === DIV && scanner.attributes & ATTRIBUTE.id) this.#hasEmptyRoot ||= this.#isEmptyRoot();
    if (flags & VOID || tag === HTML || tag === BODY) return;
    if (scanner.selfClosing && (this.#isXhtml || tag === SVG || open.inSvg)) return;
    if (flags & RAW) this.#takeRawText(TAG_NAMES[tag] as string);
    else if (tag === TEMPLATE) this.#skipTemplate();
    else {
      const mayHavePart = flags & (CONTAINER | LANDMARK) || scanner.attributes & MARKING_ATTRIBUTES;
      const part = mayHavePart && !this.#regions.isFull ? partOf(scanner, this.#regions.insideContent) : null;
      if (part || flags & (BLOCK | TABLE_PART) || open.has(tag) || tag === FOREIGN_OBJECT) open.open(tag, part);
    }
  }

  #isEmptyRoot(): boolean {
    const scanner = this.#scanner;
    return (
      APP_ROOT.test(scanner.value(ATTRIBUTE.id, MAX_ROOT_CHARS) ?? '') &&
      ENDS_AT_ONCE.test(scanner.slice(scanner.end, scanner.length, MAX_GAP_CHARS + '</div'.length))
    );
  }

  #startLink(): void {
    const href = (this.#open.has(H2) || this.#open.has(H3)) && this.#scanner.value(ATTRIBUTE.href, MAX_FACT_CHARS);
    if (href && !href.includes('#') && !this.#regions.insideChrome) this.#regions.teasers++;
    this.#linkStart = this.#text.chars;
  }

  #startBlock(tag: number, flags: number): void {
    this.#open.makeWayFor(tag);
    if (!(flags & TABLE_PART)) this.#text.endBlock();
    else if (flags & BLOCK) this.#text.endRow();
    else this.#text.startCell();
    if (tag === H1) this.#regions.topHeadings++;
  }

  #end(tag: number): void {
    if (tag === A && this.#linkStart >= 0) {
      this.#regions.linkChars += this.#text.chars - this.#linkStart;
      this.#linkStart = -1;
    }
    const flags = TAG_FLAGS[tag] as number;
    this.#open.close(tag, (flags & (BLOCK | TABLE_PART | LANDMARK | CONTAINER)) !== 0);
  }

  #takeRawText(name: string): void {
    const scanner = this.#scanner;
    const start = scanner.end;
    scanner.end = scanner.rawTextEnd(name);
    if (name === 'title' && !this.#open.inSvg) {
      this.#facts.title ??= decodeHTML(scanner.slice(start, scanner.end, MAX_FACT_CHARS));
    } else if (name === 'xmp' || name === 'plaintext') {
      this.#text.endBlock();
      this.#text.append(scanner.slice(start, scanner.end));
    }
  }

  /** A template's content is no part of the document. */
  #skipTemplate(): void {
    const scanner = this.#scanner;
    for (let depth = 1; depth > 0; ) {
      const at = scanner.nextOpen(scanner.end);
      if (at === scanner.length) {
        scanner.end = at;
        return;
      }
      const markup = scanner.read(at);
      const { tag } = scanner;
      if (markup === 'end' && tag === TEMPLATE) depth--;
      if (markup !== 'start') continue;
      if (tag === TEMPLATE) depth++;
      else if ((TAG_FLAGS[tag] as number) & RAW) scanner.end = scanner.rawTextEnd(TAG_NAMES[tag] as string);
    }
  }
}
