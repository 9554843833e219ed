// A hit's snippet in pieces, for the command line and the dashboard. The client library does not export this.
import type { SearchHit } from './types.ts';

export interface Piece {
  text: string;
  isMatch: boolean;
}

/** A server of an earlier release sends no `matches`. */
export function piecesOf({ snippet, matches = [] }: SearchHit): Piece[] {
  const cuts = [0, ...matches.flatMap(({ start, end }) => [start, end])];
  return cuts.map((cut, place) => ({ text: snippet.slice(cut, cuts[place + 1]), isMatch: place % 2 === 1 }));
}
