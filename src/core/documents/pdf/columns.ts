// The order in which a page is read: down each column in turn, and across whatever spans them.

import type { Run } from './runs.ts';
import { commonest, greatest, least } from './statistics.ts';

/** In ems, as are the widths below. */
const GUTTER = 0.8;
const NARROWEST_PROSE = 12;
const NARROWEST_COLUMN = 6;
const FEWEST_LINES = 3;
const GUTTERS_TRIED = 4;
const MAX_DEPTH = 5;

/** Runs that were drawn one after another, with no more than a space between them. */
export interface Piece extends Pick<Run, 'left' | 'right' | 'y' | 'size'> {
  runs: Run[];
  order: number;
}

export function piecesOf(runs: Run[]): Piece[] {
  const pieces: Piece[] = [];
  for (const run of runs) {
    const { left, right, y, size } = run;
    const last = pieces.at(-1);
    const em = Math.max(size, last?.size ?? 0);
    if (last && Math.abs(y - last.y) < em / 2 && Math.max(left - last.right, last.left - right) < GUTTER * em) {
      // A line lies where its largest letters do, and not at a superscript.
      if (size > last.size) Object.assign(last, { y, size });
      last.left = Math.min(last.left, left);
      last.right = Math.max(last.right, right);
      last.runs.push(run);
    } else pieces.push({ left, right, y, size, runs: [run], order: pieces.length });
  }
  return pieces;
}

/** Pieces that share a baseline, from the top down. */
export function rowsOf(pieces: Piece[]): Piece[][] {
  const rows: Piece[][] = [];
  let first: Piece | undefined;
  for (const piece of pieces.toSorted((a, b) => a.y - b.y)) {
    if (first && piece.y - first.y < 0.45 * Math.min(piece.size, 1.5 * first.size)) rows.at(-1)?.push(piece);
    else {
      first = piece;
      rows.push([piece]);
    }
  }
  return rows;
}

const widthOf = (pieces: Piece[]): number => greatest(pieces, ({ right }) => right) - least(pieces, ({ left }) => left);

function isProse(rows: Piece[][], width: number, em: number): boolean {
  const full = rows.filter((row) => row.length === 1 && widthOf(row) > 0.75 * width);
  return width > NARROWEST_PROSE * em && full.length > 0.6 * rows.length;
}

/** Tells columns of text from those of a table, which is drawn row by row and seldom has full lines throughout. */
function areColumns(rows: Piece[][], x: number, em: number): boolean {
  const sides = [(piece: Piece) => piece.left < x, (piece: Piece) => piece.left >= x].map((isOnSide) =>
    rows.map((row) => row.filter(isOnSide)).filter((row) => row.length > 0),
  );
  const [first = [], second = []] = sides;
  if (first.length < FEWEST_LINES || second.length < 2) return false;
  const [a, b] = [widthOf(first.flat()), widthOf(second.flat())];
  if (Math.min(a, b) < NARROWEST_COLUMN * em) return false;
  const drawn = rows.flat().sort((p, q) => p.order - q.order);
  const crossings = drawn.filter(({ left }, at) => left < x !== (drawn[at - 1]?.left ?? left) < x).length;
  if (crossings <= 1 + Math.min(first.length, second.length) / 8) return true;
  return Math.min(a, b) > 0.8 * Math.max(a, b) && isProse(first, a, em) && isProse(second, b, em);
}

/** A gutter lies beside an edge that many lines share. */
function likelyGutters(pieces: Piece[], em: number): number[] {
  const [from, to] = [least(pieces, ({ left }) => left), greatest(pieces, ({ right }) => right)];
  const margin = NARROWEST_COLUMN * em;
  const beside = (edge: (piece: Piece) => number): number[] =>
    commonest(pieces, (piece) => Math.round(edge(piece)))
      .filter((x) => x > from + margin && x < to - margin)
      .slice(0, GUTTERS_TRIED);
  return [...beside(({ left }) => left - (GUTTER * em) / 2), ...beside(({ right }) => right + (GUTTER * em) / 2)];
}

/** The longest stretch of rows that a gutter parts into columns. */
function findColumns(rows: Piece[][], em: number): { x: number; start: number; end: number } | undefined {
  let best: ReturnType<typeof findColumns>;
  for (const x of likelyGutters(rows.flat(), em)) {
    const crosses = ({ left, right }: Piece): boolean => left < x + em / 4 && right > x - em / 4;
    for (let start = 0, end = 0; end <= rows.length; end++) {
      if (rows[end]?.some(crosses) === false) continue;
      const isLonger = end - start > (best ? best.end - best.start : 0);
      if (isLonger && areColumns(rows.slice(start, end), x, em)) best = { x, start, end };
      start = end + 1;
    }
  }
  return best;
}

/** The rows of each part of the page, in reading order. */
export function regionsOf(pieces: Piece[], isRightToLeft: boolean, depth = 0): Piece[][][] {
  if (pieces.length === 0) return [];
  const rows = rowsOf(pieces);
  const [em = 10] = commonest(pieces, ({ size }) => size);
  const columns = depth < MAX_DEPTH && rows.length >= FEWEST_LINES ? findColumns(rows, em) : undefined;
  if (!columns) return [rows];
  const { x, start, end } = columns;
  const within = rows.slice(start, end).flat();
  const sides = [within.filter(({ left }) => left < x), within.filter(({ left }) => left >= x)];
  if (isRightToLeft) sides.reverse();
  return [rows.slice(0, start).flat(), ...sides, rows.slice(end).flat()].flatMap((part) =>
    regionsOf(part, isRightToLeft, depth + 1),
  );
}
