import type { Run, Style } from './inline.ts';
import { inSlices } from './slices.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these could drive a terminal
const UNSEEN = /[\x00-\x08\x0E-\x1F\x7F-\x9F\xAD\u200B\uFEFF]/g;
const LOOSE_SPACE = /\s{2,}|[^\S ]/g;

const MAYBE_LOOSE = /[^ -~]| {2}/;

const collapse = (text: string): string =>
  MAYBE_LOOSE.test(text) ? text.replace(UNSEEN, '').replace(LOOSE_SPACE, ' ') : text;

/** The inline content read since the last block began or ended, with white space collapsed. */
export class Paragraph {
  /** A `br` starts a line. */
  #lines: Run[][] = [];
  #atLineStart = true;
  #afterSpace = true;

  text(source: string, style: Style): void {
    let text = inSlices(source, collapse);
    if (this.#afterSpace && text[0] === ' ') text = text.slice(1);
    if (!text) return;
    this.#add({ text, style });
    this.#afterSpace = text.endsWith(' ');
  }

  image(src: string, alt: string, style: Style): void {
    this.#add({ text: inSlices(alt, collapse).trim(), style, src });
    this.#afterSpace = false;
  }

  /** The character before the next text; a space at the start of a line. */
  get last(): string {
    return this.#afterSpace ? ' ' : (this.#lines.at(-1)?.at(-1)?.text.at(-1) ?? ' ');
  }

  get atLineStart(): boolean {
    return this.#atLineStart;
  }

  endLine(): void {
    this.#atLineStart = this.#afterSpace = true;
  }

  take(): Run[][] {
    const lines = this.#lines;
    if (lines.length > 0) this.#lines = [];
    this.endLine();
    return lines;
  }

  #add(run: Run): void {
    if (this.#atLineStart) this.#lines.push([run]);
    else this.#lines.at(-1)?.push(run);
    this.#atLineStart = false;
  }
}
