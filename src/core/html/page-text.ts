import type { Buffer } from 'node:buffer';
import { decodeHTML } from 'entities/decode';
import type { TagScanner } from './tag-scanner.ts';

const BREAK = 0x0a;
const SPACE = 0x20;
const HASH = 0x23;
const AMPERSAND = 0x26;
const SEMICOLON = 0x3b;
const OPEN = 0x3c;
const NO_BREAK_SPACE = 0xa0;
const NO_BREAK_SPACE_LEAD = 0xc2;
const NON_ASCII_RUN = /[^\0-\x7f\xa0]+/y;

const isAlphanumeric = (c: number): boolean => (c >= 0x30 && c <= 0x39) || ((c | 0x20) >= 0x61 && (c | 0x20) <= 0x7a);

export type Span = [start: number, end: number];

/** A page's text in UTF-8, with white space collapsed and a line for each block. */
export class PageText {
  /** In bytes. */
  length = 0;
  readonly #scanner: TagScanner;
  readonly #units: Buffer;
  /** How many more bytes than UTF-16 code units it has. */
  #surplus = 0;
  /** True at the start, and after a space or a break. */
  #inGap = true;
  #rowStart = 0;
  #cellStart = -1;

  constructor(scanner: TagScanner) {
    this.#scanner = scanner;
    this.#units = scanner.textSpace;
  }

  /** Its length as a string, so that text weighs alike in every script. */
  get chars(): number {
    return this.length - this.#surplus;
  }

  /** Takes the text from `from` up to the next `<`, and returns the index of that. */
  takeUntilTag(from: number): number {
    const source = this.#scanner.units;
    const units = this.#units;
    let length = this.length;
    let inGap = this.#inGap;
    let i = from;
    for (let c = source[i] as number; c !== OPEN; c = source[++i] as number) {
      if (c <= SPACE) {
        if (!inGap) units[length++] = SPACE;
        inGap = true;
      } else if (c === AMPERSAND) {
        this.length = length;
        this.#inGap = inGap;
        i = this.#takeReference(i) - 1;
        length = this.length;
        inGap = this.#inGap;
      } else if (c < 0x80) {
        units[length++] = c;
        inGap = false;
      } else if (c === NO_BREAK_SPACE_LEAD && source[i + 1] === NO_BREAK_SPACE) {
        if (!inGap) units[length++] = SPACE;
        inGap = true;
        i++;
      } else {
        units[length++] = c;
        inGap = false;
        // A character's later bytes add no code unit, but one of four bytes is two units.
        this.#surplus += c < 0xc0 ? 1 : c < 0xf0 ? 0 : -1;
      }
    }
    this.length = length;
    this.#inGap = inGap;
    return i;
  }

  append(text: string): void {
    for (let i = 0; i < text.length; i++) {
      const c = text.charCodeAt(i);
      const isGap = c <= SPACE || c === NO_BREAK_SPACE;
      if (c >= 0x80 && !isGap) i = this.#appendNonAscii(text, i) - 1;
      else if (!isGap || !this.#inGap) this.#units[this.length++] = isGap ? SPACE : c;
      this.#inGap = isGap;
    }
  }

  endBlock(): void {
    // A paragraph that opens a cell stays in its row.
    if (this.length === 0 || this.length === this.#cellStart) return;
    if (!this.#inGap) this.length++;
    this.#units[this.length - 1] = BREAK;
    this.#inGap = true;
  }

  endRow(): void {
    this.#cellStart = -1;
    this.endBlock();
    this.#rowStart = this.length;
  }

  startCell(): void {
    this.append(' ');
    if (this.length > this.#rowStart) this.#units[this.length - 1] = SPACE;
    this.#cellStart = this.length;
  }

  /** The text of some spans, which are in order and do not overlap. It uses up the buffer, and lasts until the next page is read. */
  extract(spans: Span[]): Buffer {
    const units = this.#units;
    const isGap = (at: number): boolean => (units[at] as number) <= SPACE;
    let length = 0;
    for (let [start, end] of spans) {
      if (start < end && isGap(start) && (length === 0 || isGap(length - 1))) {
        if (length > 0 && units[start] === BREAK) units[length - 1] = BREAK;
        start++;
      }
      units.copyWithin(length, start, end);
      length += end - start;
    }
    if (length > 0 && isGap(length - 1)) length--;
    return units.subarray(0, length);
  }

  /** Moves an index back over a gap, so that cutting up to it leaves the words on either side apart. */
  beforeGap(at: number): number {
    return at > 0 && (this.#units[at - 1] as number) <= SPACE ? at - 1 : at;
  }

  #appendNonAscii(text: string, at: number): number {
    NON_ASCII_RUN.lastIndex = at;
    NON_ASCII_RUN.test(text);
    const end = NON_ASCII_RUN.lastIndex;
    const bytes = this.#units.write(text.slice(at, end), this.length);
    this.length += bytes;
    this.#surplus += bytes - (end - at);
    return end;
  }

  #takeReference(at: number): number {
    const source = this.#scanner.units;
    let end = source[at + 1] === HASH ? at + 2 : at + 1;
    while (isAlphanumeric(source[end] as number)) end++;
    if (source[end] === SEMICOLON) end++;
    this.append(decodeHTML(this.#scanner.slice(at, end)));
    return end;
  }
}
