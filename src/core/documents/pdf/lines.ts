// A page's runs as lines in reading order. A right-to-left page is mirrored, so later rules know one direction.

import { type Piece, piecesOf, regionsOf, rowsOf } from './columns.ts';
import type { Run } from './runs.ts';
import { commonest, greatest, least } from './statistics.ts';
import { hasRightToLeft, isRightToLeft, joinAccent, mendTurned, SQUARE, takesSpace } from './writing-systems.ts';

/** In ems. */
const SPACE = 0.1;
const CELL_GAP = 1;
const MARGIN_GAP = 1.7;
/** Of a header or footer. */
const MAX_MARGIN_ROWS = 2;
export const BULLET = /^[•◦▪▫■□●○‣⁃∙·・►▶➢✓*–-]$/;
const MARKER = /^(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\])$/i;
/** The dots that lead to a page number. */
const LEADER = /(?: ?[.·…]){5,} ?/g;

export interface Span {
  text: string;
  href?: string;
}

/** What lies between two wide gaps. */
export interface Cell {
  spans: Span[];
  left: number;
  right: number;
}

export interface Line {
  cells: Cell[];
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  isMono: boolean;
  /** The lines of one column of one page share this. */
  region: Region;
}

interface Region {
  page: number;
  /** Where a full line ends. */
  right: number;
  /** It lies apart, above or below all else. */
  isMargin: boolean;
}

export const textOf = (spans: Span[]): string => spans.map(({ text }) => text).join('');

export function append(spans: Span[], { text, href }: Span, gap: string): void {
  const last = spans.at(-1);
  if (last && last.href === href) last.text += gap + text;
  else spans.push(...(last && gap ? [{ text: gap }] : []), { text, href });
}

/** From the order on the page to the order of speech. PDF.js has done the same within each run. */
function inLogicalOrder(runs: Run[], isBackwards: boolean): Run[] {
  const ordered = isBackwards ? runs.toReversed() : runs;
  const goesAgainst = ({ text }: Run): boolean =>
    isBackwards ? !hasRightToLeft(text) && /[\p{L}\p{N}]/u.test(text) : isRightToLeft(text);
  const stretches: Run[][] = [];
  let pending: Run[] = [];
  let open: Run[] | undefined;
  for (const run of ordered) {
    if (goesAgainst(run)) {
      if (!open) stretches.push([]);
      open = stretches.at(-1) as Run[];
      open.push(...pending, run);
      pending = [];
    } else if (open && !/\p{L}/u.test(run.text)) pending.push(run);
    else {
      stretches.push([run, ...pending.reverse()]);
      [pending, open] = [[], undefined];
    }
  }
  return [...stretches.flatMap((stretch) => stretch.reverse()), ...pending];
}

const gapBetween = (a: Run, b: Run): number => Math.max(b.left - a.right, a.left - b.right);

function spansOf(runs: Run[], isMono: boolean): Span[] {
  const spans: Span[] = [];
  for (const [at, run] of runs.entries()) {
    const [before, last] = [runs[at - 1], spans.at(-1)];
    if (!before || !last) {
      append(spans, run, '');
      continue;
    }
    const gap = gapBetween(before, run) / Math.max(run.size, before.size);
    const accented = gap < -SPACE ? joinAccent(before.text, run.text) : undefined;
    if (accented) last.text = last.text.slice(0, -1);
    const isRaised = Math.abs(run.y - before.y) > run.size / 4 && /\d$/.test(before.text) && /^\d/.test(run.text);
    const isApart = (gap > SPACE || isRaised) && takesSpace(before.text, run.text);
    const spaces = isApart ? ' '.repeat(isMono ? Math.max(1, Math.round(gap / 0.6)) : 1) : '';
    append(spans, { text: accented ?? run.text, href: run.href }, spaces);
  }
  if (!isMono) for (const span of spans) span.text = span.text.replace(LEADER, ' … ');
  return spans;
}

/** Some programs make bold by drawing the same text again, a little aside. */
const isEcho = (run: Run, before: Run | undefined): boolean =>
  before?.text === run.text && run.left - before.left < Math.min(run.size, run.right - run.left) / 4;

function lineOf(row: Piece[], region: Region, isMirrored: boolean): Line {
  const runs = row
    .flatMap((piece) => piece.runs)
    // An accent comes before the letter that it lies over.
    .sort(
      (a, b) =>
        a.left - (joinAccent(a.text, 'a') ? a.size / 3 : 0) - b.left + (joinAccent(b.text, 'a') ? b.size / 3 : 0),
    )
    .filter((run, at, all) => !isEcho(run, all[at - 1]));
  const [size = 0] = commonest(
    runs,
    (run) => run.size,
    ({ text }) => text.length,
  );
  const latin = runs.filter(({ text }) => !SQUARE.test(text) && /[!-~]/.test(text));
  const isMono = runs[0]?.isMono === true && latin.length > 0 && latin.every((run) => run.isMono);
  const groups: Run[][] = [];
  let reach = Number.NEGATIVE_INFINITY;
  for (const run of runs) {
    if (run.left - reach > CELL_GAP * size) groups.push([]);
    groups.at(-1)?.push(run);
    reach = Math.max(reach, run.right);
  }
  const whole = runs.map(({ text }) => text).join('');
  const isBackwards = isMirrored ? hasRightToLeft(whole) : isRightToLeft(whole);
  if (isBackwards) groups.reverse();
  // A list's marker belongs to its item, however far off.
  const marker = groups[0]?.map(({ text }) => text).join('') ?? '';
  if (groups.length === 2 && !isMono && (BULLET.test(marker) || MARKER.test(marker)))
    groups.splice(0, 2, (isBackwards ? groups.toReversed() : groups).flat());
  const cells = groups.map((group): Cell => {
    const [left, right] = [least(group, (run) => run.left), greatest(group, (run) => run.right)];
    const spans = spansOf(hasRightToLeft(whole) ? inLogicalOrder(group, isBackwards) : group, isMono);
    if (isBackwards) for (const span of spans) span.text = mendTurned(span.text);
    return isMirrored ? { spans, left: -right, right: -left } : { spans, left, right };
  });
  return {
    cells,
    text: cells.map(({ spans }) => textOf(spans)).join(' '),
    left: least(cells, ({ left }) => left),
    right: greatest(cells, ({ right }) => right),
    y: runs.find((run) => run.size === size)?.y ?? 0,
    size,
    isMono,
    region,
  };
}

/** How many of the first rows lie apart from the rest. */
function marginOf(rows: Piece[][]): number {
  const isApart = (row: Piece[], at: number): boolean => {
    const [piece, next] = [row[0] as Piece, rows[at + 1]?.[0]];
    return !next || Math.abs(next.y - piece.y) > MARGIN_GAP * Math.min(piece.size, next.size);
  };
  return rows.slice(0, MAX_MARGIN_ROWS).findIndex(isApart) + 1;
}

export function linesOf(runs: Run[], page: number): Line[] {
  const isMirrored = isRightToLeft(runs.map(({ text }) => text).join(''));
  const rows = rowsOf(piecesOf(runs));
  const head = rows.splice(0, marginOf(rows));
  const foot = rows.splice(rows.length - marginOf(rows.toReversed()));
  const parts = [head, ...regionsOf(rows.flat(), isMirrored), foot];
  const lines = parts.flatMap((part) => {
    const region = { page, right: 0, isMargin: part === head || part === foot };
    const found = part.map((row) => lineOf(row, region, isMirrored));
    const ends = found.map(({ right }) => right).sort((a, b) => b - a);
    // A few lines may run into the margin.
    region.right = ends[Math.floor(ends.length / 12)] ?? 0;
    return found;
  });
  const right = greatest(lines, ({ region }) => region.right);
  for (const { region } of lines) if (region.isMargin) region.right = right;
  return lines;
}
