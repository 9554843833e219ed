// Works out from a file's first rows whether it is a list or a table, and where its URLs are.
import { cleanCell, headingScore, isAttempt, priorityOf, urlScore } from './cells.ts';
import type { Lines } from './lines.ts';
import { type Row, rowsOf, statedDelimiter } from './rows.ts';

const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_ROWS = 200;
const SAMPLE_CELLS = 10_000;
/** By `headingScore`: a named column wins over a fuller one. */
const HEADING_WEIGHTS = [1, 4, 50];

export interface Layout {
  /** Null for a plain list. */
  delimiter: string | null;
  urlColumn: number;
  priorityColumn: number | null;
  /** The URL column's heading, which files that were joined repeat. */
  heading: string | null;
  /** Titles and headings end before this line. */
  firstLine: number;
}

interface Column {
  index: number;
  score: number;
  header: Row | undefined;
  isNamed: boolean;
  body: Row[];
}

const cellOf = (row: Row | undefined, column: number): string => cleanCell(row?.cells[column]);

function sampleOf(lines: Lines, delimiter: string | null): Row[] {
  const rows: Row[] = [];
  let cells = 0;
  for (const row of rowsOf(lines, delimiter)) {
    cells += row.cells.length;
    if (rows.push(row) >= SAMPLE_ROWS || cells > SAMPLE_CELLS) break;
  }
  return rows;
}

function columnAt(rows: Row[], index: number): Column {
  const texts = rows.map((row) => cellOf(row, index));
  const scores = texts.map(urlScore);
  const firstUrl = scores.findIndex((score) => score > 0);
  const above = texts.slice(0, Math.max(0, firstUrl)).map(headingScore);
  const naming = Math.max(0, ...above);
  // With no known heading, the header is the last row of words above the URLs.
  const at =
    naming > 0 ? above.lastIndexOf(naming) : above.findLastIndex((_, row) => texts[row] && !isAttempt(texts[row]));
  const score = scores.reduce((sum, each) => sum + each, 0) * (HEADING_WEIGHTS[naming] ?? 1);
  return { index, score, header: rows[at], isNamed: naming > 0, body: rows.slice(at + 1) };
}

function urlColumnOf(rows: Row[]): Column {
  const width = Math.max(1, ...rows.map(({ cells }) => cells.length));
  const columns = Array.from({ length: width }, (_, index) => columnAt(rows, index));
  return columns.reduce((best, column) => (column.score > best.score ? column : best));
}

/** Commas and semicolons also occur inside URLs. 2: this one cannot be part of the URL; 1: it may be; 0: none. */
function splitScore({ cells, text }: Row, column: number, delimiter: string): number {
  const url = cleanCell(cells[column]);
  const [, next] = cells;
  if (next === undefined) return 0;
  if (column > 0 || delimiter === '\t' || text.startsWith('"')) return 2;
  if (delimiter === ';' && /^\w+=/.test(next)) return 0;
  const hasPath = /[^/]\/(?!\/)|\?/.test(url);
  const isApart = next === '' || /\s/.test(next.split(' #', 1)[0]?.trimEnd() ?? '') || text.includes(`${delimiter}"`);
  return !hasPath || isApart || priorityOf(next.trim()) || urlScore(next) === 3 ? 2 : 1;
}

/** Above 1, the delimiter is taken to divide columns. */
function tableScore({ index, header, isNamed, body }: Column, delimiter: string, isCalledTable: boolean): number {
  const rows = body.filter((row) => urlScore(cellOf(row, index)) > 0);
  if (rows.length === 0) return 0;
  const scores = rows.map((row) => splitScore(row, index, delimiter));
  const hasColumns = header && header.cells.length > 1 && scores.some((score) => score > 0);
  const isOneColumn = header?.cells.length === 1 && headingScore(cellOf(header, 0)) === 2;
  const fitsHeader = hasColumns && rows.every(({ cells }) => cells.length === header.cells.length);
  const doubtful = isCalledTable && !isOneColumn ? 1.5 : 0.75;
  const mean = scores.reduce((sum, score) => sum + (score === 1 ? doubtful : score), 0) / rows.length;
  const isHeaded = fitsHeader || (hasColumns && isNamed && headingScore(cellOf(header, index)) === 2);
  return mean + (isHeaded ? 2 : 0);
}

function priorityColumnOf({ header, body }: Column): number | null {
  const index = (header ?? body[0])?.cells.findIndex((_, column) => {
    const values = body.map((row) => cellOf(row, column)).filter(Boolean);
    const known = values.filter(priorityOf).length;
    return header ? known > 0 && /\bprio|优先/i.test(cellOf(header, column)) : known > values.length / 2;
  });
  return index === undefined || index < 0 ? null : index;
}

/** Any words may head a table. At the top of a plain list they could be a faulty seed, so they must read as a title. */
function isHeader({ header, isNamed, body }: Column, isTable: boolean): boolean {
  if (!header) return false;
  return isTable || isNamed || /:\s*$/.test(header.text) || (body[0]?.line ?? 0) > header.line + 1;
}

/** `isCalledTable`: the file came as CSV, which settles doubtful cases. */
export function layoutOf(lines: Lines, isCalledTable: boolean): Layout {
  const stated = statedDelimiter(lines);
  const list = sampleOf(lines, null);
  let best = { delimiter: null as string | null, column: urlColumnOf(list), score: 1 };
  for (const delimiter of stated ? [stated] : DELIMITERS) {
    if (!list.some(({ text }) => text.includes(delimiter))) continue;
    const column = urlColumnOf(sampleOf(lines, delimiter));
    const score = stated ? 2 : tableScore(column, delimiter, isCalledTable);
    if (score > best.score) best = { delimiter, column, score };
  }
  const { delimiter, column } = best;
  const header = isHeader(column, delimiter !== null || isCalledTable) ? column.header : undefined;
  return {
    delimiter,
    urlColumn: column.index,
    priorityColumn: priorityColumnOf(column),
    heading: header ? cellOf(header, column.index) : null,
    firstLine: (header?.line ?? 0) + 1,
  };
}
