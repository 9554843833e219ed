import { Buffer } from 'node:buffer';
import { decodeHTMLAttribute } from 'entities/decode';
import { asBuffer } from '../body/buffer.ts';
import {
  ATTRIBUTE,
  ATTRIBUTE_BITS,
  FIRST_OTHER_TAG,
  IS_LISTED_TAG,
  OTHER_TAG_COUNT,
  TRIE,
  TRIE_ROOT,
} from './names.ts';
import { stringOf } from './recent-strings.ts';

const SPACE = 0x20;
const BANG = 0x21;
const DOUBLE_QUOTE = 0x22;
const HASH = 0x23;
const AMPERSAND = 0x26;
const SINGLE_QUOTE = 0x27;
const DASH = 0x2d;
const SLASH = 0x2f;
const OPEN = 0x3c;
const EQUALS = 0x3d;
const CLOSE = 0x3e;
const QUESTION = 0x3f;

/** Follows the page, so that every loop meets its stop character and none needs to test for the end. */
const SENTINELS = Buffer.from(`<"'>`);
/** `&nGt;` is five bytes, and its text six. */
const TEXT_GROWTH = 1 / 5;
/** In UTF-8 a UTF-16 code unit takes no more. */
const BYTES_A_CHAR = 3;
const shared = Buffer.alloc(1024 * 1024);
const valueBounds = new Int32Array(32);

const isSpace = (c: number): boolean => c === SPACE || c === 0x0a || c === 0x09 || c === 0x0d || c === 0x0c;
const endsName = (c: number): boolean => c <= CLOSE && (c === CLOSE || c === SLASH || isSpace(c));
const slotOf = (attribute: number): number => 2 * (31 - Math.clz32(attribute));
const isLetter = (c: number): boolean => (c | 0x20) >= 0x61 && (c | 0x20) <= 0x7a;

/** `other` is a comment, a doctype or a tag that the page's end cut short; `text` is a `<` that opens nothing. */
type Markup = 'start' | 'end' | 'other' | 'text';

/**
 * Reads the tags of valid UTF-8 by the HTML Standard's tokenizer rules, and makes no string until one is asked for.
 * Scanners share their buffers, so one must be finished with before the next is made.
 */
export class TagScanner {
  readonly length: number;
  /** A copy of the page, and the sentinels. */
  readonly units: Buffer;
  /** Where the page's text may be written. It overlaps `units`, but the text never catches up with the scanner. */
  readonly textSpace: Buffer;
  /** The index after the markup last read. */
  end = 0;
  tag = 0;
  /** A bit for each attribute of interest that the tag has. */
  attributes = 0;
  selfClosing = false;
  readonly #html: Buffer;

  constructor(html: Uint8Array) {
    const lead = Math.ceil(html.length * TEXT_GROWTH);
    const size = lead + html.length + SENTINELS.length;
    this.length = html.length;
    this.#html = asBuffer(html);
    this.textSpace = size <= shared.length ? shared : Buffer.alloc(size);
    this.units = this.textSpace.subarray(lead, size);
    this.units.set(html);
    this.units.set(SENTINELS, html.length);
  }

  /** The page as written between two indexes, or the start of that. */
  slice(start: number, end: number, maxChars = end - start): string {
    // One character more, since the last may be cut.
    const text = stringOf(this.#html, start, Math.min(end, start + (maxChars + 1) * BYTES_A_CHAR));
    return text.length > maxChars ? text.slice(0, maxChars) : text;
  }

  /** The index of the first `<` from there on, or the page's length. */
  nextOpen(from: number): number {
    const units = this.units;
    let i = from;
    while (units[i] !== OPEN) i++;
    return i;
  }

  /** Reads the markup that starts with the `<` at `at`. */
  read(at: number): Markup {
    const units = this.units;
    const isEnd = units[at + 1] === SLASH;
    const nameStart = isEnd ? at + 2 : at + 1;
    let i = nameStart;
    let c = units[i] as number;
    if (!isLetter(c)) return this.#readOther(at);

    let state = TRIE_ROOT;
    do {
      state = c < 128 ? (TRIE[(state << 7) | c] as number) : 0;
      c = units[++i] as number;
    } while (!endsName(c));
    this.tag = IS_LISTED_TAG[state] ? state : this.#otherTag(nameStart, i);
    this.attributes = 0;
    this.selfClosing = false;
    this.end = (c === CLOSE ? i : this.#readAttributes(i)) + 1;
    if (this.end > this.length) {
      this.end = this.length;
      return 'other';
    }
    return isEnd ? 'end' : 'start';
  }

  /** The decoded value of one of the current tag's attributes, or of its start. */
  value(attribute: number, maxChars = this.length): string | null {
    if (!(this.attributes & attribute)) return null;
    const slot = slotOf(attribute);
    const value = this.slice(valueBounds[slot] as number, valueBounds[slot + 1] as number, maxChars);
    return value.includes('&') ? decodeHTMLAttribute(value) : value;
  }

  /** The value of `href`, less a fragment that is plainly an anchor. Many of a page's hrefs differ in nothing else. */
  hrefWithoutAnchor(maxChars: number): string | null {
    if (!(this.attributes & ATTRIBUTE.href)) return null;
    const html = this.#html;
    const start = valueBounds[slotOf(ATTRIBUTE.href)] as number;
    const end = valueBounds[slotOf(ATTRIBUTE.href) + 1] as number;
    let at = start;
    while (at < end && html[at] !== HASH && html[at] !== AMPERSAND) at++;
    const last = html[at - 1] as number;
    const isAnchor =
      at + 1 < end && html[at] === HASH && last > SPACE && last < 0x7f && isLetter(html[at + 1] as number);
    return isAnchor ? this.slice(start, at, maxChars) : this.value(ATTRIBUTE.href, maxChars);
  }

  /** Where the content of the raw text element just opened ends. */
  rawTextEnd(name: string): number {
    if (name === 'script') return this.#scriptEnd();
    if (name === 'plaintext') return this.length;
    let at = this.nextOpen(this.end);
    while (at < this.length && !(this.units[at + 1] === SLASH && this.isNameAt(at + 2, name)))
      at = this.nextOpen(at + 1);
    return at;
  }

  /** Whether that whole tag name starts there, in any case. `name` is of lower-case letters. */
  isNameAt(at: number, name: string): boolean {
    if (at + name.length >= this.length) return false;
    for (let i = 0; i < name.length; i++)
      if (((this.units[at + i] as number) | 0x20) !== name.charCodeAt(i)) return false;
    return endsName(this.units[at + name.length] as number);
  }

  /** Returns the index of the tag's `>`. */
  #readAttributes(from: number): number {
    const units = this.units;
    let found = 0;
    let i = from;
    let c = units[i] as number;
    while (c !== CLOSE) {
      if (endsName(c)) {
        const wasSlash = c === SLASH;
        c = units[++i] as number;
        if (wasSlash && c === CLOSE) this.selfClosing = true;
        continue;
      }
      let state = TRIE_ROOT;
      do {
        state = c < 128 ? (TRIE[(state << 7) | c] as number) : 0;
        c = units[++i] as number;
      } while (c !== EQUALS && !endsName(c));
      while (c !== EQUALS && isSpace(c)) c = units[++i] as number;

      let start = i;
      let end = i;
      if (c === EQUALS) {
        do c = units[++i] as number;
        while (c <= SPACE && isSpace(c));
        if (c === DOUBLE_QUOTE || c === SINGLE_QUOTE) {
          start = ++i;
          while (units[i] !== c) i++;
          end = i;
          c = units[++i] as number;
        } else {
          start = i;
          while (c !== CLOSE && !isSpace(c)) c = units[++i] as number;
          end = i;
        }
      }
      // Of repeated attributes, the first counts.
      const bit = (ATTRIBUTE_BITS[state] as number) & ~found;
      if (bit) {
        found |= bit;
        const slot = slotOf(bit);
        valueBounds[slot] = start;
        valueBounds[slot + 1] = end;
      }
    }
    this.attributes = found;
    return i;
  }

  #otherTag(start: number, end: number): number {
    let hash = 0;
    for (let i = start; i < end; i++) hash = (hash * 31 + ((this.units[i] as number) | 0x20)) % OTHER_TAG_COUNT;
    return FIRST_OTHER_TAG + hash;
  }

  #readOther(at: number): Markup {
    const { units, length } = this;
    const next = units[at + 1];
    if (next !== BANG && next !== QUESTION && (next !== SLASH || at + 2 === length)) {
      this.end = at + 1;
      return 'text';
    }
    const isComment = this.#opensComment(at);
    let i = at + 2;
    while (i < length && (units[i] !== CLOSE || (isComment && !this.#endsComment(at, i)))) i++;
    this.end = Math.min(i + 1, length);
    return 'other';
  }

  #areDashes(at: number): boolean {
    return this.units[at] === DASH && this.units[at + 1] === DASH;
  }

  #opensComment(at: number): boolean {
    return this.units[at + 1] === BANG && this.#areDashes(at + 2);
  }

  /** The dashes of `-->` may be those that opened the comment, but not those of `--!>`. */
  #endsComment(start: number, close: number): boolean {
    return (
      this.#areDashes(close - 2) || (close >= start + 7 && this.units[close - 1] === BANG && this.#areDashes(close - 3))
    );
  }

  /** Inside `<!--`, a script may hold a whole `<script></script>` pair, as old `document.write` calls do. */
  #scriptEnd(): number {
    const { units, length } = this;
    let escaped = false;
    let nested = false;
    for (let at = this.end; at < length; at++) {
      const c = units[at];
      if (c !== OPEN) {
        if (escaped && c === CLOSE && this.#areDashes(at - 2)) escaped = nested = false;
      } else if (this.#opensComment(at)) escaped = true;
      else if (units[at + 1] !== SLASH) nested ||= escaped && this.isNameAt(at + 1, 'script');
      else if (!this.isNameAt(at + 2, 'script')) continue;
      else if (nested) nested = false;
      else return at;
    }
    return length;
  }
}
