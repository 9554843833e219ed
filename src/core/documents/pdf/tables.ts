// A table is lines whose cells lie under one another, with clear gaps all the way down.
import type { Cell, Line } from './lines.ts';

const MAX_COLUMNS = 50;
/** In ems. */
const FARTHEST_ROW = 3.2;
const WRAPPED_LINE = 1.35;

type Column = Pick<Cell, 'left' | 'right'>;
export interface Table {
  /** For each row and column, the cells of the lines that it wraps over. */
  rows: Cell[][][];
  lines: number;
}

const overlap = (a: Column, b: Column): boolean => a.left < b.right && b.left < a.right;

/** Undefined if a cell spans two of them. */
function widened(columns: Column[], cells: Cell[]): Column[] | undefined {
  const result = [...columns];
  for (const cell of cells) {
    const [met, other] = result.filter((column) => overlap(column, cell));
    if (other) return undefined;
    if (!met) result.push(cell);
    else result[result.indexOf(met)] = { left: Math.min(met.left, cell.left), right: Math.max(met.right, cell.right) };
  }
  return result.length > MAX_COLUMNS ? undefined : result.sort((a, b) => a.left - b.left);
}

function rowsIn(lines: Line[], columns: Column[]): Cell[][][] {
  const rows: Cell[][][] = [];
  const columnOf = (cell: Cell): number => columns.findIndex((column) => overlap(column, cell));
  const drops = lines.map(({ y, size }, at) => (y - (lines[at - 1]?.y ?? Number.NEGATIVE_INFINITY)) / size);
  const tightest = drops.reduce((found, drop) => (drop > 0.9 ? Math.min(found, drop) : found));
  // Where rows have padding, the spacing alone tells them from wrapped lines.
  const isPadded = tightest < WRAPPED_LINE && drops.filter((drop) => drop > 1.3 * tightest).length > 2;
  const opensRow = ({ cells }: Line): boolean =>
    cells.length > (isPadded ? columns.length / 2 : 1) && columnOf(cells[0] as Cell) === 0;
  for (const [at, line] of lines.entries()) {
    const drop = drops[at] as number;
    // Where cells are centred on their row, a wrapped one begins half a line above the others.
    const leads = (drops[at + 1] ?? 1) < 0.9 && opensRow(lines[at + 1] as Line);
    if (drop > WRAPPED_LINE || (drop > 0.9 && (leads || opensRow(line)))) rows.push(columns.map(() => []));
    for (const cell of line.cells) rows.at(-1)?.[columnOf(cell)]?.push(cell);
  }
  return rows;
}

/** The table that begins at this line, if one does. */
export function tableAt(all: Line[], start: number, mayBeRow: (line: Line) => boolean): Table | undefined {
  const lines: Line[] = [];
  let columns: Column[] = [];
  for (let line = all[start]; line && mayBeRow(line); line = all[start + lines.length]) {
    const before = lines.at(-1);
    const drop = before ? (line.y - before.y) / line.size : 0;
    if (before && (line.region.page !== before.region.page || drop <= 0 || drop > FARTHEST_ROW)) break;
    if (line.cells.length === 1 && (!before || (drop > WRAPPED_LINE && line.left < (columns[0]?.right ?? 0)))) break;
    const next = widened(columns, line.cells);
    if (!next) break;
    columns = next;
    lines.push(line);
  }
  const split = lines.filter(({ cells }) => cells.length > 1);
  if (columns.length < 2 || split.length < (columns.length > 2 ? 2 : 3)) return undefined;
  const rows = rowsIn(lines, columns);
  return rows.length > 1 ? { rows, lines: lines.length } : undefined;
}
