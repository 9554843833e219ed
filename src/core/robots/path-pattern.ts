import { comparableEscapes } from '../url/escapes.ts';

/** A path as robots.txt writes it, where `*` is any text and a final `$` is the end. */
export interface PathPattern {
  /** In the spelling that `comparablePath` gives to URLs. Its length is its precedence. */
  text: string;
  /** The literal text before the first wildcard. */
  head: string;
  /** The literal text after each wildcard. */
  pieces: string[];
  longestPiece: string;
  isAnchored: boolean;
}

// Reserved characters that delimit nothing in practice, and that sites write both ways.
const HARMLESS_ESCAPE = /%(?:21|28|29|2C|3A|40)/g;

function respell(text: string): string {
  return comparableEscapes(text).replace(HARMLESS_ESCAPE, decodeURIComponent).replaceAll('$', '%24');
}

/** A URL's path and query, spelled as patterns are. A pattern names a literal `*` or `$` by its escape. */
export function comparablePath(pathAndQuery: string): string {
  return respell(pathAndQuery).replaceAll('*', '%2A');
}

export function compilePathPattern(written: string): PathPattern {
  const isAnchored = written.endsWith('$');
  const body = respell(isAnchored ? written.slice(0, -1) : written);
  const [head = '', ...pieces] = body.split(/\*+/);
  const longestPiece = pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest), '');
  return { text: isAnchored ? `${body}$` : body, head, pieces, longestPiece, isAnchored };
}

/** RFC 9309 has `?to=/a` match `?to=%2Fa`, so a pattern with slashes in its query stands for both spellings. */
export function spellingsOf(written: string): string[] {
  const start = written.indexOf('?');
  if (start < 0) return [written];
  const [path, query] = [written.slice(0, start), written.slice(start)];
  return [...new Set([written, path + query.replaceAll('/', '%2F'), path + query.replace(/%2F/gi, '/')])];
}

/** One pass over the path: with `*` as the only wildcard, the earliest place for each piece is always the best. */
export function matchesAt({ head, pieces, isAnchored }: PathPattern, path: string, start: number): boolean {
  if (!path.startsWith(head, start)) return false;
  let position = start + head.length;
  for (const piece of pieces) {
    const found = path.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  const last = pieces.at(-1);
  return !isAnchored || (last === undefined ? position === path.length : path.endsWith(last));
}

/** Whether a match starts anywhere before the query. */
export function matchesAnywhere(pattern: PathPattern, path: string): boolean {
  const isSuffix = pattern.isAnchored && pattern.pieces.length === 0;
  const start = isSuffix ? path.length - pattern.head.length : path.indexOf(pattern.head);
  return start >= 0 && matchesAt(pattern, path, start) && !path.slice(0, start).includes('?');
}
