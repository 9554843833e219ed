import { inSlices } from './slices.ts';
import { type Element, find, HEADINGS, isBlank, isElement, LISTS, outermost } from './tree.ts';

/** Spans pad a row only this far, so that a few bytes cannot ask for a million cells. */
const MAX_PADDED_COLUMNS = 40;
const MAX_PADDING = 200_000;
const LONG_CELL = 600;

export interface Grid {
  hasHeader: boolean;
  /** Null where a cell to the left or above spans. */
  rows: (Element | null)[][];
  /** The caption, and anything else that is in the table but in no cell. */
  strays: (Element | string)[];
}

const isCell = ({ tag }: Element): boolean => tag === 'td' || tag === 'th';

/** Null for a table that lays out the page, or whose cells hold what a Markdown table cannot. */
export function gridOf(table: Element): Grid | null {
  if (table.attributes.role === 'presentation' || find(table, isTooRichForCell)) return null;
  const rows = outermost(table, ({ tag }) => tag === 'tr')
    .map((row) => outermost(row, isCell))
    .filter((cells) => cells.length > 0);
  const first = rows[0];
  if (!first || rows.every((cells) => cells.length < 2)) return null;
  const hasHeader = first[0]?.parent?.parent?.tag === 'thead' || first.at(-1)?.tag === 'th';
  if (!hasHeader) {
    const holdsBlocks = (cell: Element): boolean =>
      cell.size > LONG_CELL || find(cell, ({ tag }) => LISTS.has(tag)) !== null;
    if (rows.length < 2 || rows.some((cells) => cells.some(holdsBlocks))) return null;
  }
  return { hasHeader, rows: placed(rows), strays: straysOf(table, []) };
}

function isTooRichForCell({ tag, parent }: Element): boolean {
  return tag === 'table' || tag === 'pre' || (HEADINGS.has(tag) && parent?.tag !== 'th' && parent?.tag !== 'caption');
}

function straysOf(part: Element, found: Grid['strays']): Grid['strays'] {
  for (const child of part.children) {
    if (isElement(child) && /^t(?:r|head|body|foot)$/.test(child.tag)) straysOf(child, found);
    else if (isElement(child) ? !isCell(child) && !find(child, isCell) : !isBlank(child)) found.push(child);
  }
  return found;
}

function placed(rows: Element[][]): Grid['rows'] {
  /** By column: the first row that no cell above reaches into. */
  const freeFrom = new Array<number>(MAX_PADDED_COLUMNS).fill(0);
  let padding = MAX_PADDING;
  return rows.map((cells, y) => {
    const row: (Element | null)[] = [];
    for (const cell of cells) {
      while ((freeFrom[row.length] ?? 0) > y && padding-- > 0) row.push(null);
      const start = row.length;
      const end = Math.min(start + (Number(cell.attributes.colspan) || 1), MAX_PADDED_COLUMNS);
      row.push(cell);
      while (row.length < end && padding-- > 0) row.push(null);
      freeFrom.fill(y + (Number(cell.attributes.rowspan) || 1), start, row.length);
    }
    return row;
  });
}

/** Drops the rows and columns that hold nothing, such as a column of check boxes. */
export function withoutBlanks(rows: string[][]): string[][] {
  const used = new Set<number>();
  for (const row of rows) for (const [x, text] of row.entries()) if (text) used.add(x);
  return rows.filter((row) => row.some(Boolean)).map((row) => row.filter((_, x) => used.has(x)));
}

export function* markdownTable(rows: string[][], hasHeader: boolean): Generator<string> {
  if (rows.length === 0) return;
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const escaped = (cell: string): string => inSlices(cell, (slice) => slice.replaceAll('|', '\\|'));
  const line = (cells: string[]): string => `| ${cells.map(escaped).join(' | ')} |`;
  yield line(Array.from({ length: width }, (_, x) => (hasHeader && rows[0]?.[x]) || ''));
  yield `|${' --- |'.repeat(width)}`;
  for (const row of rows.slice(hasHeader ? 1 : 0)) yield line(row);
}
