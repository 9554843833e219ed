import { Buffer } from 'node:buffer';
import { decodeHTMLAttribute } from 'entities/decode';
import { ATTRIBUTE_BITS, FIRST_OTHER_TAG, IS_LISTED_TAG, OTHER_TAG_COUNT, TRIE, TRIE_ROOT } from './names.ts';

const SPACE = 0x20;
const BANG = 0x21;
const DOUBLE_QUOTE = 0x22;
const SINGLE_QUOTE = 0x27;
const SLASH = 0x2f;
const EQUALS = 0x3d;
const CLOSE = 0x3e;
const QUESTION = 0x3f;

/** Follows the page, so that every loop meets its stop character and none needs to test for the end. */
const SENTINELS = `<"'>`;
const shared = new Uint16Array(256 * 1024);
const valueBounds = new Int32Array(32);
const COMMENT_END = /--!?>/g;
const SCRIPT_MARK = /<!(?=--)|-->|<\/?script[\t\n\f\r />]/gi;
const rawEnds = new Map<string, RegExp>();

const isSpace = (c: number): boolean => c === SPACE || c === 0x0a || c === 0x09 || c === 0x0d || c === 0x0c;
const endsName = (c: number): boolean => c <= CLOSE && (c === CLOSE || c === SLASH || isSpace(c));
const isLetter = (c: number): boolean => (c | 0x20) >= 0x61 && (c | 0x20) <= 0x7a;

/** `other` is a comment, a doctype or a tag that the page's end cut short; `text` is a `<` that opens nothing. */
type Markup = 'start' | 'end' | 'other' | 'text';

/**
 * Reads tags by the HTML Standard's tokenizer rules, and makes no string until one is asked for.
 * Scanners share their buffers, so one must be finished with before the next is made.
 */
export class TagScanner {
  readonly html: string;
  /** The page's code units: V8 reads a typed array much faster than a string. */
  readonly units: Uint16Array;
  /** The index after the markup last read. */
  end = 0;
  tag = 0;
  /** A bit for each attribute of interest that the tag has. */
  attributes = 0;
  selfClosing = false;

  constructor(html: string) {
    const length = html.length + SENTINELS.length;
    this.html = html;
    this.units = length <= shared.length ? shared : new Uint16Array(length);
    const bytes = Buffer.from(this.units.buffer);
    bytes.write(html, 0, 'utf16le');
    for (let i = 0; i < SENTINELS.length; i++) this.units[html.length + i] = SENTINELS.charCodeAt(i);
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
    if (this.end > this.html.length) return 'other';
    return isEnd ? 'end' : 'start';
  }

  /** The decoded value of one of the current tag's attributes, or of its start. */
  value(attribute: number, maxChars = this.html.length): string | null {
    if (!(this.attributes & attribute)) return null;
    const slot = 2 * (31 - Math.clz32(attribute));
    const value = this.html.slice(valueBounds[slot], valueBounds[slot + 1]).slice(0, maxChars);
    return value.includes('&') ? decodeHTMLAttribute(value) : value;
  }

  /** Where the content of the raw text element just opened ends. */
  rawTextEnd(name: string): number {
    if (name === 'script') return this.#scriptEnd();
    if (name === 'plaintext') return this.html.length;
    const pattern = rawEnds.get(name) ?? new RegExp(`</${name}[\\t\\n\\f\\r />]`, 'gi');
    rawEnds.set(name, pattern);
    pattern.lastIndex = this.end;
    return pattern.exec(this.html)?.index ?? this.html.length;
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
        const slot = 2 * (31 - Math.clz32(bit));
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
    const { html } = this;
    const next = this.units[at + 1];
    if (next !== BANG && next !== QUESTION && (next !== SLASH || at + 2 === html.length)) {
      this.end = at + 1;
      return 'text';
    }
    const isComment = html.startsWith('!--', at + 1) && html[at + 4] !== '>' && !html.startsWith('->', at + 4);
    if (isComment) {
      COMMENT_END.lastIndex = at + 4;
      this.end = COMMENT_END.test(html) ? COMMENT_END.lastIndex : html.length;
    } else {
      this.end = html.indexOf('>', at + 2) + 1 || html.length;
    }
    return 'other';
  }

  /** Inside `<!--`, a script may hold a whole `<script></script>` pair, as old `document.write` calls do. */
  #scriptEnd(): number {
    let escaped = false;
    let nested = false;
    SCRIPT_MARK.lastIndex = this.end;
    for (let mark = SCRIPT_MARK.exec(this.html); mark; mark = SCRIPT_MARK.exec(this.html)) {
      if (mark[0] === '<!') escaped = true;
      else if (mark[0] === '-->') escaped = nested = false;
      else if (mark[0][1] !== '/') nested = escaped;
      else if (nested) nested = false;
      else return mark.index;
    }
    return this.html.length;
  }
}
