// Page numbers, and the headers and footers that run from page to page.
import type { Line } from './lines.ts';

/** Words that repeat are still words that someone may look for, so only this share of the text may go. */
const MOST_DROPPED = 0.006;
const FEWEST_PAGES = 3;
/** A line with more is a row of figures, none of which numbers the page. */
const MOST_NUMBERS = 12;
const PAGE_NUMBER = /^(?:page |[-–—] ?)?(\d{1,4}|[ivxl]{1,7})(?: ?(?:\/|of) ?\d{1,4}| ?[-–—])?$/i;

interface Furniture {
  dropped: Set<Line>;
  /** These stay, but break no paragraph and are no headings. */
  kept: Set<Line>;
}

const wordsIn = (lines: Line[]): number =>
  lines.reduce((sum, { text }) => sum + (text.match(/[\u2e80-\u9fff]|[\p{L}\p{N}]+/gu)?.length ?? 0), 0);
const pagesOf = (lines: Line[]): number => new Set(lines.map(({ region }) => region.page)).size;

/** Page numbers keep step with the pages, which the figures at the foot of a table do not. */
function pageNumbers(margins: Line[]): Line[] {
  const byOffset = Map.groupBy(margins, ({ text, region }) => {
    const [, number] = PAGE_NUMBER.exec(text) ?? [];
    return number && Number(number) - region.page;
  });
  byOffset.delete(undefined);
  return [...byOffset.values()].filter((lines) => pagesOf(lines) > 1).flat();
}

/** A line's numbers, as they are and with each in turn taken for the page's. A serial number keeps step too, but runs ahead. */
function readingsOf({ text, region: { page } }: Line): string[] {
  const numbers: string[] = text.match(/\d+/g) ?? [];
  const paged = (numbers.length > MOST_NUMBERS ? [] : numbers).flatMap((number, at) =>
    Number(number) <= page ? numbers.with(at, `page-${page - Number(number)}`).join() : [],
  );
  return [numbers.join(), ...paged];
}

/** Of lines with the same words, those that say nothing new. The first of each stays. */
function repeatsAmong(alike: Line[]): Line[] {
  const readings = alike.flatMap((line) => readingsOf(line).map((reading) => ({ line, reading })));
  const series = [...Map.groupBy(readings, ({ reading }) => reading).values()].map((same) =>
    same.map(({ line }) => line),
  );
  return [...new Set(series.filter((same) => pagesOf(same) >= FEWEST_PAGES).flatMap((same) => same.slice(1)))];
}

export function furnitureOf(lines: Line[], bodySize: number): Furniture {
  const margins = lines.filter(({ region, size }) => region.isMargin && size < 1.3 * bodySize);
  const dropped = new Set(pageNumbers(margins));
  const alike = Map.groupBy(
    margins.filter((line) => !dropped.has(line)),
    ({ text, y }) => `${Math.round(y)} ${text.replace(/\d+/g, '#')}`,
  );
  const running = [...alike.values()].filter((same) => pagesOf(same) >= FEWEST_PAGES);
  const heights = new Set(running.map(([line]) => Math.round(line?.y ?? 0)));
  const kept = new Set(margins.filter((line) => !dropped.has(line) && heights.has(Math.round(line.y))));
  let room = MOST_DROPPED * wordsIn(lines) - wordsIn([...dropped]);
  for (const repeats of running.map(repeatsAmong).sort((a, b) => b.length - a.length)) {
    const words = wordsIn(repeats);
    if (words > room) continue;
    room -= words;
    for (const line of repeats) dropped.add(line);
  }
  return { dropped, kept };
}
