import type { PathPattern } from './path-pattern.ts';

/** Finds the few entries whose pattern could match a path, by the literal text that the pattern starts with. */
export class PatternIndex<Entry extends { pattern: PathPattern }> {
  readonly #byHead: Map<string, Entry[]>;
  readonly #headLengths: number[];

  constructor(entries: Entry[]) {
    this.#byHead = Map.groupBy(entries, (entry) => entry.pattern.head);
    this.#headLengths = [...new Set(entries.map((entry) => entry.pattern.head.length))].sort((a, b) => a - b);
  }

  candidatesFor(path: string): Entry[] {
    const candidates: Entry[] = [];
    for (const length of this.#headLengths) {
      if (length > path.length) break;
      for (const entry of this.#byHead.get(path.slice(0, length)) ?? []) candidates.push(entry);
    }
    return candidates;
  }
}

/** Patterns tried times path length, for one URL. 2,500 wildcard rules against the longest URL still fit. */
const MAX_SCANNED_CHARACTERS = 2500 * 4096;
/** V8 finds a literal up to this long in one pass. A longer one can cost a pass for each of its characters. */
const MAX_ONE_PASS_LITERAL = 250;

export function isTooCostly(entries: { pattern: PathPattern }[], path: string): boolean {
  let passes = 0;
  for (const { pattern } of entries) {
    const literal = Math.max(pattern.head.length, pattern.longestPiece.length);
    passes += literal > MAX_ONE_PASS_LITERAL && literal <= path.length ? literal - MAX_ONE_PASS_LITERAL : 1;
  }
  return passes * path.length > MAX_SCANNED_CHARACTERS;
}
