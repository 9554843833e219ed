// Regular expressions from users. They are matched in linear time, so that none can stall an object.
import { RE2JS } from 're2js';

/** Time is linear in this too, and `(x{99}){9}` is short. */
const MAX_PROGRAM_SIZE = 2000;

export interface Pattern {
  test(text: string): boolean;
  exec(text: string): (string | undefined)[] | null;
}

export const linearPattern = (source: string): Pattern => RE2JS.compile(source);

export function patternProblemOf(source: string): string | null {
  try {
    return RE2JS.compile(source).programSize() > MAX_PROGRAM_SIZE ? 'is too large a pattern' : null;
  } catch (error) {
    return `is not a regular expression in RE2's syntax, which has no lookaround or backreferences (${(error as Error).message})`;
  }
}
