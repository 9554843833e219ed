// One unbroken stretch of a page, with the places where it matches.
import { clip } from '../html/strings.ts';
import { type Match, type Matcher, type Range, WORD } from './matcher.ts';

const SNIPPET_CHARS = 220;
const LEAD_CHARS = 60;
/** A snippet grows to hold a long phrase, up to this. */
const MAX_SNIPPET_CHARS = 1200;
const LONGEST_WORD = 20;
const ELLIPSIS = '…';

export interface Snippet {
  snippet: string;
  matches: Range[];
  /** It meets every clause and ends well before the text does, so more of the page would not better it. */
  isFinal: boolean;
}

/** The first stretch that meets the most clauses and fits in a snippet. */
function bestStretchOf(text: string, matcher: Matcher): Range & { met: number } {
  let best = { start: 0, end: 0, met: 0 };
  const latest: (Match | undefined)[] = Array.from({ length: matcher.clauses });
  for (const match of matcher.matchesIn(text)) {
    latest[match.clause] = match;
    let [start, met] = [match.start, 0];
    for (const other of latest) {
      if (!other || (other !== match && match.end - other.start > SNIPPET_CHARS - LEAD_CHARS)) continue;
      start = Math.min(start, other.start);
      met++;
    }
    if (met > best.met) best = { start, end: match.end, met };
    if (met === matcher.clauses) break;
  }
  return best;
}

/** The word that a cut at `at` would split, as far as it lies within `from` and `to`. */
function wordAcross(text: string, at: number, from: number, to: number): Range | undefined {
  return text
    .slice(from, to)
    .matchAll(WORD)
    .map(({ 0: word, index }) => ({ start: from + index, end: from + index + word.length }))
    .find(({ start, end }) => start < at && at < end);
}

const isInsidePair = (text: string, at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff;

/** After a space if one is near, else between two words. */
function startBefore(text: string, match: number): number {
  const at = match - LEAD_CHARS;
  if (at <= 0) return 0;
  const space = text.slice(at - 1, at + LONGEST_WORD).indexOf(' ');
  if (space >= 0) return at + space;
  return wordAcross(text, at, Math.max(0, at - LONGEST_WORD), match)?.end ?? at + Number(isInsidePair(text, at));
}

function endAfter(text: string, start: number, matchEnd: number): number {
  const at = Math.min(Math.max(start + SNIPPET_CHARS, matchEnd), start + MAX_SNIPPET_CHARS);
  if (at >= text.length) return text.length;
  const space = start + text.slice(start, at + 1).lastIndexOf(' ');
  if (space >= matchEnd && space > at - LONGEST_WORD) return space;
  const word = wordAcross(text, at, start, at + 2);
  // Only a word that fills the whole snippet is cut.
  return word && word.start > start + (matchEnd > at ? LEAD_CHARS : 0) ? word.start : clip(text, at).length;
}

/** In order, with those that touch or overlap as one. */
function merged(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

/** The start of the page, if only its title matches. */
export function snippetOf(page: string, matcher: Matcher): Snippet {
  const text = page.trim();
  const best = bestStretchOf(text, matcher);
  const start = startBefore(text, best.start);
  const end = endAfter(text, start, best.end);
  const shown = text.slice(start, end).trimEnd();
  const lead = start > 0 ? ELLIPSIS : '';
  // A phrase may run on past the end, and is marked as far as it is shown.
  const found = [...matcher.matchesIn(text.slice(start, end + MAX_SNIPPET_CHARS))];
  if (best.end > end) found.push({ start: best.start - start, end: shown.length, clause: 0 });
  return {
    snippet: lead + shown + (end < text.length ? ELLIPSIS : ''),
    matches: merged(found.filter((match) => match.start < shown.length)).map((match) => ({
      start: lead.length + match.start,
      end: lead.length + Math.min(match.end, shown.length),
    })),
    isFinal: best.met === matcher.clauses && end + MAX_SNIPPET_CHARS < text.length,
  };
}
