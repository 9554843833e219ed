// Finds the blocks of Markdown that matter when it is cut. A full parser would hold many times the text in memory.

interface Span {
  /** The white space between it and the block before. */
  gap: string;
  text: string;
}

export type Block = Span &
  (
    | { kind: 'prose' | 'table' }
    | { kind: 'heading'; level: number; title: string }
    /** `open` and `close` are the lines that fence a piece of it. */
    | { kind: 'code'; open: string; close: string }
  );

const MAX_GAP_CHARS = 40;
const MAX_MARKUP_LINE_CHARS = 20_000;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)$/s;
const UNDERLINE = /^(?:={3,}|-{3,})\s*$/;
/** In a list or a quote, markers come before the fence. */
const FENCE = /^((?:[ \t>]|[-*+] |\d{1,9}[.)] ){0,150})(`{3,}(?!`)(?=[^`]*$)|~{3,})(.*)$/s;
const CLOSING_FENCE = /^([ \t>]*)(`+|~+)\s*$/;

const isRule = (line: string): boolean => /^[ \t>|:-]+\s?$/.test(line) && line.includes('|') && line.includes('-');

/** The same indent, for a later line of the same list item. */
export const continued = (markers: string): string => markers.replace(/[^\t>]/g, ' ');

class Lines {
  readonly #text: string;
  start = 0;
  /** Where the last line that was passed ends. */
  passed = 0;
  line = '';

  constructor(text: string) {
    this.#text = text;
    this.line = this.#at(0);
  }

  get isDone(): boolean {
    return this.start >= this.#text.length;
  }

  get isBlank(): boolean {
    return !/\S/.test(this.line);
  }

  get next(): string {
    return this.#at(this.start + this.line.length + 1);
  }

  get fence(): RegExpExecArray | null {
    return this.line.length > MAX_MARKUP_LINE_CHARS ? null : FENCE.exec(this.line);
  }

  get opensTable(): boolean {
    return this.line.includes('|') && this.next.length <= MAX_MARKUP_LINE_CHARS && isRule(this.next);
  }

  pass(): void {
    this.passed = this.start + this.line.length;
    this.start = this.passed + 1;
    this.line = this.#at(this.start);
  }

  #at(start: number): string {
    const end = this.#text.indexOf('\n', start);
    return this.#text.slice(start, end < 0 ? undefined : end);
  }
}

/** Without `isMarkdown`, every block is a paragraph. */
export function* blocksOf(text: string, isMarkdown: boolean): Generator<Block> {
  const lines = new Lines(text);
  for (let end = 0; ; end = lines.passed) {
    while (!lines.isDone && lines.isBlank) lines.pass();
    if (lines.isDone) return;
    const { start, line } = lines;
    const gap = start - end > MAX_GAP_CHARS ? '\n\n' : text.slice(end, start);
    const span = (): Span => ({ gap, text: text.slice(start, lines.passed) });
    const fence = isMarkdown && lines.fence;
    const heading = isMarkdown && HEADING.exec(line);
    const opensTable = isMarkdown && lines.opensTable;
    lines.pass();
    if (fence) {
      const [, markers = '', ticks = '', info = ''] = fence;
      passCode(lines, markers.length, ticks);
      const close = continued(markers) + ticks;
      yield { ...span(), kind: 'code', open: close + info.trimEnd(), close };
    } else if (heading) {
      yield { ...span(), kind: 'heading', level: heading[1]?.length ?? 1, title: heading[2] ?? '' };
    } else if (opensTable) {
      while (lines.line.includes('|') && !lines.fence && !HEADING.test(lines.line)) lines.pass();
      yield { ...span(), kind: 'table' };
    } else if (isMarkdown && UNDERLINE.test(lines.line) && /^[^\s>*+-]/.test(line)) {
      const level = lines.line[0] === '=' ? 1 : 2;
      lines.pass();
      yield { ...span(), kind: 'heading', level, title: line };
    } else {
      const interrupts = (): boolean => lines.fence !== null || HEADING.test(lines.line) || lines.opensTable;
      while (!lines.isBlank && !(isMarkdown && interrupts())) lines.pass();
      yield { ...span(), kind: 'prose' };
    }
  }
}

function passCode(lines: Lines, indent: number, ticks: string): void {
  while (!lines.isDone) {
    const [, markers = '', closing = ''] = CLOSING_FENCE.exec(lines.line) ?? [];
    lines.pass();
    if (closing.startsWith(ticks) && markers.length <= indent + 3) return;
  }
}
