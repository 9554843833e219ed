// Cuts a block that is too long for a chunk.
import { type Block, continued } from './blocks.ts';

/** A cut leaves at least this share of the room used, where it can. */
export const LEAST_FILL = 1 / 3;
const RANKED_CHARS = 32;
/** Best first. */
const BREAKS = [/\n/g, /[.!?]["'”’)*]{0,3} |[。！？]/g, /\s/g];

/**
 * Of several places to cut, the one of least rank is taken. The rank comes from the text there and not from
 * the distance to the last cut, so after an edit the cuts soon fall where they did before.
 */
export function rankAt(text: string, start: number): number {
  let rank = 0x811c9dc5;
  const end = Math.min(text.length, start + RANKED_CHARS);
  for (let i = start; i < end; i++) rank = Math.imul(rank ^ text.charCodeAt(i), 0x01000193);
  return Math.imul(rank ^ (rank >>> 15), 0x2c1b3c6d) >>> 0;
}

/** Where a piece of at most `room` characters ends. With `keepsLines`, a line is cut only if it is the first. */
function cutOf(text: string, start: number, room: number, keepsLines: boolean): number {
  if (text.length - start <= room) return text.length;
  // A line break just past the room is no part of the piece.
  const window = text.slice(start, start + room + (text[start + room] === '\n' ? 1 : 0));
  for (const pattern of BREAKS) {
    let [best, least] = [0, Number.POSITIVE_INFINITY];
    for (const match of window.matchAll(pattern)) {
      const end = match.index + match[0].length;
      const rank = end < room * LEAST_FILL ? Number.POSITIVE_INFINITY : rankAt(text, start + end);
      if (rank <= least) [best, least] = [end, rank];
    }
    if (best > 0 && (Number.isFinite(least) || (keepsLines && pattern === BREAKS[0]))) return start + best;
  }
  return start + room - (/[\uD800-\uDBFF]/.test(text[start + room - 1] ?? '') ? 1 : 0);
}

function lineLengthAt(text: string, start: number, most: number): number {
  const line = text.slice(start, start + most + 1);
  return line.includes('\n') ? line.indexOf('\n') : line.length;
}

const withoutBreak = (text: string): string => (text.endsWith('\n') ? text.slice(0, -1) : text);

/** Pieces of at most `max` characters. The first fits in `firstRoom`, if that parts no row or line of code. */
export function piecesOf(block: Block, max: number, firstRoom: number): Iterable<string> {
  if (block.kind === 'code') return codePieces(block, max, firstRoom);
  return block.kind === 'table'
    ? tablePieces(block.text, max, firstRoom)
    : plainPieces(block.text, max, firstRoom, false);
}

function* plainPieces(text: string, max: number, firstRoom: number, keepsLines: boolean): Generator<string> {
  for (let start = 0, room = keepsLines || firstRoom < 2 ? max : firstRoom; start < text.length; room = max) {
    const end = cutOf(text, start, room, keepsLines);
    const piece = text.slice(start, end).trimEnd();
    if (piece) yield piece;
    start = end;
  }
}

function* codePieces(block: Block & { kind: 'code' }, max: number, firstRoom: number): Generator<string> {
  const { text, open, close } = block;
  const opening = lineLengthAt(text, 0, max);
  const fences = Math.max(opening, open.length) + close.length + 2;
  const indent = /^[ \t>]*/.exec(close)?.[0] ?? '';
  if (fences + indent.length > max - 10) return yield* plainPieces(text, max, max, true);
  const lastLine = text.lastIndexOf('\n');
  const isClosed =
    lastLine > opening &&
    text.slice(lastLine).includes(close.slice(indent.length)) &&
    /^[\s>]*(?:`+|~+)\s*$/.test(text.slice(lastLine));
  const code = text.slice(opening + 1, isClosed ? lastLine : undefined);
  for (let start = 0; start < code.length; ) {
    // The rest of a long line must stay in its list or quote.
    const lead = start > 0 && code[start - 1] !== '\n' ? indent : '';
    const joinsHeading = start === 0 && firstRoom - fences >= Math.max(2, lineLengthAt(code, 0, max));
    const end = cutOf(code, start, (joinsHeading ? firstRoom : max) - fences - lead.length, true);
    yield `${start === 0 ? text.slice(0, opening) : open}\n${lead}${withoutBreak(code.slice(start, end))}\n${close}`;
    start = end;
  }
}

function* tablePieces(text: string, max: number, firstRoom: number): Generator<string> {
  const rowsStart = text.indexOf('\n', text.indexOf('\n') + 1) + 1;
  if (rowsStart === 0 || rowsStart >= max) return yield* plainPieces(text, max, max, true);
  const header = text.slice(0, rowsStart);
  const repeated = header.replace(/^[^|]*(?=\|)/, (markers) =>
    /^[\s>*+\d.)-]*$/.test(markers) ? continued(markers) : markers,
  );
  for (let start = rowsStart; start < text.length; ) {
    const isFirst = start === rowsStart;
    const needed = header.length + lineLengthAt(text, start, max);
    if (needed <= max) {
      const room = isFirst && needed <= firstRoom ? firstRoom : max;
      const end = cutOf(text, start, room - header.length, true);
      yield (isFirst ? header : repeated) + withoutBreak(text.slice(start, end));
      start = end;
    } else {
      if (isFirst) yield withoutBreak(header);
      const end = text.indexOf('\n', start) + 1 || text.length;
      yield* plainPieces(withoutBreak(text.slice(start, end)), max, max, false);
      start = end;
    }
  }
}
