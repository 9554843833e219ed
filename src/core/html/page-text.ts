import { transcode } from 'node:buffer';
import { decodeHTML } from 'entities/decode';

const BREAK = 0x0a;
const SPACE = 0x20;
const AMPERSAND = 0x26;
const OPEN = 0x3c;
const NO_BREAK_SPACE = 0xa0;
const REFERENCE = /&#?[a-zA-Z0-9]*;?/y;

export type Span = [start: number, end: number];

/**
 * A page's text, with white space collapsed and a line for each block.
 * It is written over the code units that the scanner has passed, since text is never longer than its source.
 */
export class PageText {
  length = 0;
  readonly #html: string;
  readonly #units: Uint16Array;
  /** True at the start, and after a space or a break. */
  #inGap = true;
  #rowStart = 0;
  #cellStart = -1;

  constructor(html: string, units: Uint16Array) {
    this.#html = html;
    this.#units = units;
  }

  /** Takes the text from `from` up to the next `<`, and returns the index of that. */
  takeUntilTag(from: number): number {
    const units = this.#units;
    let length = this.length;
    let inGap = this.#inGap;
    let i = from;
    for (let c = units[i] as number; c !== OPEN; c = units[++i] as number) {
      if (c <= SPACE || c === NO_BREAK_SPACE) {
        if (!inGap) units[length++] = SPACE;
        inGap = true;
      } else if (c !== AMPERSAND) {
        units[length++] = c;
        inGap = false;
      } else {
        this.length = length;
        this.#inGap = inGap;
        i = this.#takeReference(i) - 1;
        length = this.length;
        inGap = this.#inGap;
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
      if (!isGap || !this.#inGap) this.#units[this.length++] = isGap ? SPACE : c;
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

  /** The text of some spans, which are in order and do not overlap. Uses up the buffer. */
  extract(spans: Span[]): string {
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
    // On workerd, the way through UTF-8 takes less than half the time.
    return transcode(new Uint8Array(units.buffer, 0, 2 * length), 'utf16le', 'utf8').toString();
  }

  /** Moves an index back over a gap, so that cutting up to it leaves the words on either side apart. */
  beforeGap(at: number): number {
    return at > 0 && (this.#units[at - 1] as number) <= SPACE ? at - 1 : at;
  }

  #takeReference(at: number): number {
    REFERENCE.lastIndex = at;
    REFERENCE.test(this.#html);
    const end = REFERENCE.lastIndex;
    this.append(decodeHTML(this.#html.slice(at, end)));
    return end;
  }
}
