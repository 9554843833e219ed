import { MAX_SEEDS } from '../crawl/options.ts';
import { requireFewSeeds, type WrittenSeed } from '../crawl/seeds.ts';
import { cleanCell, isAttempt, MAX_CELL_CHARS, priorityOf, urlScore } from './cells.ts';
import { type Layout, layoutOf } from './layout.ts';
import { Lines } from './lines.ts';
import { type Row, rowsOf } from './rows.ts';

interface SeedFileHints {
  /** The file came as CSV or TSV. Its content counts for more. */
  isTable?: boolean;
  /** The header, for its charset. */
  contentType?: string;
}

/** What `vetSeed` would let through as a URL that nobody meant. */
function faultOf(url: string): string | undefined {
  if (url.length === MAX_CELL_CHARS) return `The cell has ${MAX_CELL_CHARS} characters or more. Put one URL a line.`;
  if (url.includes('\uFFFD')) return 'A letter here is not in the charset of the file. Save the file as UTF-8.';
  if (url.startsWith('"')) return 'A quote is not closed.';
  if (isAttempt(url) || urlScore(url) > 0) return undefined;
  return 'This is not a URL. Write a host that has no dot with its scheme, as in http://intranet/.';
}

function seedOf({ cells, text, line }: Row, { urlColumn, priorityColumn }: Layout): WrittenSeed {
  const url = cleanCell(cells[urlColumn]);
  if (url === '') return { url: text.trim(), line, fault: `Column ${urlColumn + 1} holds no URL.` };
  const written = priorityColumn === null ? '' : cleanCell(cells[priorityColumn]);
  const priority = priorityOf(written);
  const isOdd = written !== '' && !priority;
  const oddity = isOdd ? `The priority ${JSON.stringify(written.slice(0, 40))} is not high, normal or low.` : undefined;
  return { url, priority, line, fault: faultOf(url) ?? oddity };
}

/** The seeds of a list or a spreadsheet, for `vetSeeds`. Throws a RequestError if it is not text, or has too many. */
export function readSeedFile(bytes: Uint8Array, { isTable = false, contentType }: SeedFileHints = {}): WrittenSeed[] {
  const lines = new Lines(bytes, contentType);
  const layout = layoutOf(lines, isTable);
  const seeds: WrittenSeed[] = [];
  let lastRow: Row | undefined;
  for (const row of rowsOf(lines, layout.delimiter)) {
    const seed = seedOf(row, layout);
    const isTitle = row.line < layout.firstLine && !isAttempt(cleanCell(row.cells[layout.urlColumn]));
    if (isTitle || seed.url === layout.heading) continue;
    requireFewSeeds(seeds.push(seed));
    lastRow = row;
  }
  return (seeds.length === 1 && layout.heading === null && lastRow && seedsAcross(lastRow, layout)) || seeds;
}

/** A file of one row with nothing but URLs is a list written sideways. */
function seedsAcross({ cells, text, line }: Row, { delimiter }: Layout): WrittenSeed[] | undefined {
  const written = delimiter && !text.includes('"') ? text.split(delimiter, MAX_SEEDS + 1) : cells;
  const urls = written.map((cell) => cleanCell(cell)).filter(Boolean);
  return urls.length > 1 && urls.every(urlScore) ? urls.map((url) => ({ url, line })) : undefined;
}
