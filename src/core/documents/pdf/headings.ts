// Which lines are headings: those that the outline names, and those in large type.

import type { Line } from './lines.ts';
import { commonest } from './statistics.ts';

const LARGE = 1.15;
const FEW_SIZES = 4;
const MAX_HEADING_LINES = 3;
const MAX_HEADING_CHARS = 200;
/** Room for "Appendix B" or "10.2.1" before the words that the outline has. */
const MAX_LABEL_CHARS = 12;

/** A line such as "Chapter 6", above the chapter's name. */
const CHAPTER_LABEL = /^(?:\p{L}+ (?:\d+|[A-Z]|[IVX]+)|第 ?\d+ ?章)$/u;

export interface Bookmark {
  title: string;
  level: number;
  page: number;
}

/** The lines of one heading share this. */
export interface Heading {
  level: number;
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

/** Of the places on a page that have the title's words, the one in the largest type. */
function linesNamed(title: string, page: Line[], letters: string[], taken: Map<Line, Heading>): Line[] {
  let best: Line[] = [];
  for (const [start, first] of page.entries()) {
    if (taken.has(first) || first.size <= (best[0]?.size ?? 0)) continue;
    let text = '';
    for (let end = start; end < start + MAX_HEADING_LINES && page[end]?.size === first.size; end++) {
      text += letters[end];
      const label = text.length - title.length;
      if (label < 0) continue;
      const isLabelled = label <= MAX_LABEL_CHARS && /^\S*\d|^\S+ [\dA-Z]{1,4}\b|^[A-Z]{1,4}[. ]/.test(first.text);
      const beginsHere = label < (letters[start]?.length ?? 0);
      if (text.endsWith(title) && beginsHere && (label === 0 || isLabelled)) best = page.slice(start, end + 1);
      break;
    }
  }
  return best;
}

function fromOutline(lines: Line[], outline: Bookmark[]): Map<Line, Heading> {
  const headings = new Map<Line, Heading>();
  const pages = Map.groupBy(lines, ({ region }) => region.page);
  for (const [number, bookmarks] of Map.groupBy(outline, ({ page }) => page)) {
    const page = pages.get(number)?.slice(0, 1000) ?? [];
    const letters = page.map(({ text }) => lettersOf(text));
    for (const { title, level } of bookmarks) {
      const heading = { level };
      for (const line of linesNamed(lettersOf(title), page, letters, headings)) headings.set(line, heading);
    }
  }
  return headings;
}

/** Lines of one size, each just under the last. */
function stacksOf(lines: Line[]): Line[][] {
  const stacks: Line[][] = [];
  for (const [at, line] of lines.entries()) {
    const before = lines[at - 1];
    const drop = before?.region.page === line.region.page ? line.y - before.y : 0;
    if (before?.size === line.size && drop > 0 && drop < 1.6 * line.size) stacks.at(-1)?.push(line);
    else stacks.push([line]);
  }
  return stacks;
}

export function headingsOf(lines: Line[], outline: Bookmark[], bodySize: number): Map<Line, Heading> {
  const headings = fromOutline(lines, outline);
  const named = Map.groupBy(headings, ([{ size }]) => Math.round(size));
  const large = stacksOf(lines).filter((stack) => {
    const text = stack.map((line) => line.text).join('');
    const isPlain = stack.every((line) => !headings.has(line) && line.cells.length <= 2);
    const isShort = stack.length <= MAX_HEADING_LINES && text.length <= MAX_HEADING_CHARS;
    return (stack[0] as Line).size >= LARGE * bodySize && isPlain && isShort && /\p{L}.*\p{L}|\p{Lo}/u.test(text);
  });
  const bySize = Map.groupBy(large, ([line]) => Math.round(line?.size ?? 0));
  let level = 0;
  for (const size of [...new Set([...named.keys(), ...bySize.keys()])].sort((a, b) => b - a)) {
    const [known] = commonest(named.get(size) ?? [], ([, heading]) => heading.level);
    const pages = new Set(bySize.get(size)?.map(([line]) => line?.region.page));
    // The sizes of a cover, or those that an outline lacks, must not push the others down.
    const isLevel = named.size === 0 && (bySize.size <= FEW_SIZES || pages.size > 1);
    if (known || isLevel) level = known ?? level + 1;
    for (const stack of bySize.get(size) ?? []) {
      const heading = { level: known || isLevel ? level : level + 1 };
      for (const line of stack) headings.set(line, heading);
    }
  }
  for (const [at, line] of lines.entries()) {
    const next = lines[at + 1];
    const heading = next?.region.page === line.region.page && next.size > line.size && headings.get(next);
    if (heading && headings.has(line) && CHAPTER_LABEL.test(line.text)) headings.set(line, heading);
  }
  return headings;
}
