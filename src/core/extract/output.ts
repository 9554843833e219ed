import { clip } from '../html/strings.ts';

/** Links, indents and escapes can make the result many times the size of the page. */
export const MAX_OUTPUT_CHARS = 6_000_000;
/** What holding a line costs, beyond its text. */
const LINE_OVERHEAD_CHARS = 12;
const MAX_INDENTS = 12;

interface Indent {
  /** A list marker, until a line has used it. */
  next: string;
  rest: string;
}

/** The lines written so far, and the lists and quotes that the next one is in. */
export class Output {
  readonly #lines: string[] = [];
  readonly #indents: Indent[] = [];
  #room = MAX_OUTPUT_CHARS;
  /** How many indents the blank line before the next line has; null if none is due. */
  #gap: number | null = null;

  get room(): number {
    return this.#room;
  }

  get isIndented(): boolean {
    return this.#indents.length > 0;
  }

  /** Whether the innermost list item already has a line. */
  get inItemText(): boolean {
    const indent = this.#indents.at(-1);
    return indent !== undefined && indent.next === indent.rest;
  }

  lines(text: string): void {
    if (this.#indents.length === 0) this.line(text);
    else {
      for (let start = 0, end = 0; end >= 0 && this.#room > 0; start = end + 1) {
        end = text.indexOf('\n', start);
        this.line(end < 0 ? text.slice(start) : text.slice(start, end));
      }
    }
  }

  line(text: string): void {
    if (this.#room <= 0) return;
    if (this.#gap !== null && this.#lines.length > 0) {
      this.#push(
        this.#indents
          .slice(0, this.#gap)
          .reduce((all, indent) => all + indent.rest, '')
          .trimEnd(),
      );
    }
    this.#gap = null;
    let prefix = '';
    for (const indent of this.#indents) {
      prefix += indent.next;
      indent.next = indent.rest;
    }
    this.#push(text ? prefix + clip(text, Math.max(this.#room, 0)) : prefix.trimEnd());
  }

  gap(): void {
    this.#gap = Math.min(this.#gap ?? MAX_INDENTS, this.#indents.length);
  }

  closeGap(): void {
    this.#gap = null;
  }

  get lineCount(): number {
    return this.#lines.length;
  }

  indented(first: string, rest: string, write: () => void): void {
    const fits = this.#indents.length < MAX_INDENTS;
    if (fits) this.#indents.push({ next: first, rest });
    write();
    if (fits) this.#indents.pop();
    if (this.#gap !== null) this.gap();
  }

  toString(): string {
    return this.#lines.join('\n');
  }

  #push(line: string): void {
    this.#lines.push(line);
    this.#room -= line.length + LINE_OVERHEAD_CHARS;
  }
}
