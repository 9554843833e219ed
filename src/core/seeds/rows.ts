import Papa from 'papaparse';
import { RequestError } from '../crawl/errors.ts';
import type { Line, Lines } from './lines.ts';

const MAX_COLUMNS = 1000;
/** A quote that stays open for longer is a slip, and must not swallow the rest of the file. */
const MAX_LINES_A_ROW = 50;
const MAX_QUOTED_ROW_CHARS = 100_000;
/** A row is parsed again for each of its lines that may close a quote. This is twice what the largest sound file takes. */
const MAX_PARSED_CHARS = 80_000_000;
const PARSE_OVERHEAD_CHARS = 100;
const COMMENT = /^(?:\s*#|"#|```\w*\s*$|"?sep=)/i;
const CONTENT = /[^\s,;|\p{Cc}]/u;
/** As a spreadsheet that quotes every cell writes an empty row. */
const EMPTY_CELLS = /^(?:""[,;|\t]){0,1000}""$/;

export interface Row {
  /** As written, untrimmed. */
  cells: string[];
  text: string;
  line: number;
}

/** The delimiter that Excel's `sep=` line names. */
export const statedDelimiter = (lines: Lines): string | undefined =>
  /^"?sep=([^\w"])/i.exec(lines.after()?.text ?? '')?.[1];

function parseQuoted(text: string, delimiter: string): { cells: string[]; isOpen: boolean; isSound: boolean } {
  // People type a space before an opening quote, which CSV does not allow.
  const tight = text.replace(/^ +/, '').replaceAll(`${delimiter} "`, `${delimiter}"`);
  const { data, errors } = Papa.parse<string[]>(tight, { delimiter, newline: '\n' });
  return {
    cells: data[0]?.slice(0, MAX_COLUMNS) ?? [],
    isOpen: errors.length === 1 && errors[0]?.code === 'MissingQuotes',
    isSound: errors.length === 0 && data.length === 1,
  };
}

/** The cells of the row that starts on this line, and its last line. */
function rowAt(lines: Lines, first: Line, delimiter: string, budget: { chars: number }): [string[], Line] {
  let { text } = first;
  let last: Line | undefined = first;
  while (last && last.number - first.number < MAX_LINES_A_ROW && text.length <= MAX_QUOTED_ROW_CHARS) {
    // Inside a cell, a doubled quote closes nothing.
    if ((last === first ? text : last.text.slice(0, MAX_QUOTED_ROW_CHARS).replaceAll('""', '')).includes('"')) {
      budget.chars -= text.length + PARSE_OVERHEAD_CHARS;
      if (budget.chars < 0)
        throw new RequestError('invalid-request', `seeds: by line ${first.number}, too many quotes are left open.`);
      const { cells, isOpen, isSound } = parseQuoted(text, delimiter);
      if (isSound) return [cells, last];
      if (!isOpen) break;
    } else if (last === first) break;
    last = lines.after(last);
    text += `\n${last?.text}`;
  }
  return [first.text.split(delimiter, MAX_COLUMNS), first];
}

/** The rows that are neither blank nor comments. With no delimiter, each is one cell. */
export function* rowsOf(lines: Lines, delimiter: string | null): Generator<Row> {
  const budget = { chars: MAX_PARSED_CHARS };
  for (let line = lines.after(); line; line = lines.after(line)) {
    const { text, number } = line;
    if (!CONTENT.test(text) || COMMENT.test(text) || EMPTY_CELLS.test(text)) continue;
    let cells = [text];
    if (delimiter) [cells, line] = rowAt(lines, line, delimiter, budget);
    if (cells.some((cell) => /[^\s"]/.test(cell))) yield { cells, text, line: number };
  }
}
