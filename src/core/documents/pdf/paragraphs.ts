// Where a paragraph ends, and how its lines join.

import { append, BULLET, type Cell, type Line, type Span } from './lines.ts';
import { commonest } from './statistics.ts';
import { SQUARE, takesSpace } from './writing-systems.ts';

const NUMBER = /^(\d{1,3})[.)] (?=\S)/;
const LABEL = /^(?:\(?(?:[a-z]|[ivx]{1,4}|\d{1,3})\)|[a-z]\.|\[\d{1,3}\]) /;
const SENTENCE_END = /[.!?:。！？：؟]["'”’)）」]?$/;
const BROKEN_WORD = /(\p{L}+)[-‐\u00ad]$/u;
/** No word is longer, so a pattern for a line's end need see no more. */
const TAIL_CHARS = 60;

interface Marker {
  chars: number;
  number?: number;
}

export function markerOf({ text }: Line): Marker | undefined {
  const [numbered, number] = NUMBER.exec(text) ?? [];
  if (numbered) return { chars: numbered.length, number: Number(number) };
  const isBullet = BULLET.test(text.slice(0, 1)) && text.length > 2 && (text[1] === ' ' || /^[•●・]/.test(text));
  return isBullet ? { chars: text[1] === ' ' ? 2 : 1 } : undefined;
}

/** What the whole document shows of its habits. */
export class Paragraphs {
  /** The usual distance between the lines of a paragraph, in ems. */
  readonly #leading: number;
  readonly #compounds = new Set<string>();

  constructor(lines: Line[]) {
    const drops = lines.flatMap(({ y, size, region }, at) => {
      const before = lines[at - 1];
      const isWrapped = before?.region === region && before.size === size && before.right > region.right - 4 * size;
      return isWrapped ? [Math.round((20 * (y - before.y)) / size) / 20] : [];
    });
    this.#leading = commonest(drops, (drop) => drop).find((drop) => drop >= 0.9 && drop <= 2.5) ?? 1.2;
    for (const { text } of lines)
      for (const [compound] of text.matchAll(/(?<!\p{L})\p{L}{1,30}-\p{L}+/gu))
        this.#compounds.add(compound.toLowerCase());
  }

  /** Whether `line` goes on from the lines before it. */
  continues(paragraph: Line[], line: Line): boolean {
    const before = paragraph.at(-1) as Line;
    const { size, text } = line;
    const tail = before.text.slice(-TAIL_CHARS);
    if (Math.abs(size - before.size) > 0.12 * size || tail.includes(' … ')) return false;
    const firstWord = SQUARE.test(text.slice(0, 1)) ? 2 : (/^\S*/.exec(text)?.[0].length ?? 0);
    const needed = ((line.right - line.left) * (firstWord + 1)) / text.length;
    const isFull = before.region.right - before.right < needed + 2 * size && before.right - before.left > 8 * size;
    const isBroken = BROKEN_WORD.test(tail) && /^\p{Ll}/u.test(text);
    const isEnded = SENTENCE_END.test(tail);
    const marker = markerOf(line);
    if (marker || LABEL.test(text)) {
      const isSure = marker && !marker.number && !/^[–-]/.test(text);
      if (isSure || isEnded || markerOf(paragraph[0] as Line) || !isFull) return false;
    }
    const isBelow = line.region.page === before.region.page && line.y > before.y;
    if (!isBelow) return isBroken || (isFull && !isEnded && before.cells.length === 1);
    if ((line.y - before.y) / size > 1.2 * this.#leading) return false;
    const indent = (line.left - before.left) / size;
    if (isEnded && paragraph.length > 1 && Math.abs(indent) > 0.7) return false;
    return isBroken || isFull || (!isEnded && /^\p{Ll}/u.test(text) && before.right - before.left > 20 * size);
  }

  /** Joins what a line's end parted. A hyphen stays if the document writes the word with one elsewhere. */
  join(wrapped: Cell[][]): Span[] {
    const spans: Span[] = [];
    let tail = '';
    for (const cells of wrapped)
      for (const [column, cell] of cells.entries())
        for (const [at, span] of cell.spans.entries()) {
          const gap = at > 0 ? '' : column > 0 ? ' ' : this.#mend(spans.at(-1), tail, span);
          append(spans, span, takesSpace(tail, span.text) ? gap : '');
          tail = span.text.slice(-TAIL_CHARS);
        }
    return spans;
  }

  /** Gives what goes between the two lines. */
  #mend(last: Span | undefined, tail: string, { text: next, href }: Span): string {
    if (href && href === last?.href && href.includes(`${tail.split(' ').at(-1)}${next.slice(0, 2)}`)) return '';
    const [, start] = BROKEN_WORD.exec(tail) ?? [];
    if (!last || !start) return ' ';
    const [end = ''] = /^\p{L}*/u.exec(next) ?? [];
    const isOneWord = /^\p{Ll}/u.test(end) || (end !== '' && `${start}${end}` === `${start}${end}`.toUpperCase());
    if (tail.endsWith('\u00ad') || (isOneWord && !this.#compounds.has(`${start}-${end}`.toLowerCase())))
      last.text = last.text.slice(0, -1);
    return '';
  }
}
