// What the three readers make of a file.

export interface Look {
  bold?: boolean;
  italic?: boolean;
  struck?: boolean;
  code?: boolean;
  script?: 'sup' | 'sub';
  href?: string;
}

/** A newline in its text is a line break. */
export interface Span extends Look {
  text: string;
}

export interface Item {
  kind: 'item';
  spans: Span[];
  level: number;
  /** None for a bullet. */
  number?: number;
}

export interface Row {
  kind: 'row';
  /** A merged cell is followed by empty ones. */
  cells: Block[][];
  /** Any value that the rows of one table share. */
  table: unknown;
}

export type Block =
  | { kind: 'paragraph' | 'quote' | 'code' | 'rule'; spans: Span[] }
  | { kind: 'heading'; spans: Span[]; level: number }
  | Item
  | Row;

export const plainOf = (spans: Span[]): string => spans.map(({ text }) => text).join('');
export const hasText = (spans: Span[]): boolean => spans.some(({ text }) => /\S/.test(text));
export const paragraphOf = (text: string, look?: Look): Block => ({ kind: 'paragraph', spans: [{ ...look, text }] });

/** All on one line, as a cell of a Markdown table must be. */
export function flattened(blocks: Block[], spans: Span[] = []): Span[] {
  for (const block of blocks) {
    if (block.kind === 'row') for (const cell of block.cells) flattened(cell, spans);
    else if (hasText(block.spans)) {
      if (spans.length > 0) spans.push({ text: ' ' });
      if (block.kind === 'item') spans.push({ text: block.number === undefined ? '• ' : `${block.number}. ` });
      for (const span of block.spans) spans.push(block.kind === 'code' ? { ...span, code: true } : span);
    }
  }
  return spans;
}

/** Joins neighbours that look the same, since programs split them as they please. */
export function joined(spans: Span[]): Span[] {
  const whole: Span[] = [];
  for (const span of spans) {
    const last = whole.at(-1);
    if (last && looksAlike(last, span)) last.text += span.text;
    else if (span.text) whole.push({ ...span });
  }
  return whole;
}

const looksAlike = (a: Look, b: Look): boolean =>
  !a.bold === !b.bold &&
  !a.italic === !b.italic &&
  !a.struck === !b.struck &&
  !a.code === !b.code &&
  a.script === b.script &&
  a.href === b.href;

export const isMonospace = (font = ''): boolean =>
  /^(?:courier|consolas|menlo|monaco|lucida console)|\b(?:mono|code)\b/i.test(font);
