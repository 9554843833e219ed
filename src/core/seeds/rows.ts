import Papa from 'papaparse';
import type { Line, Lines } from './lines.ts';

const MAX_COLUMNS = 1000;
/** A quote that stays open for longer is a slip, and must not swallow the rest of the file. */
const MAX_LINES_A_ROW = 50;
const MAX_QUOTED_ROW_CHARS = 100_000;
const BLANK_OR_COMMENT = /^(?:[\s,;|\p{Cc}]*$|\s*#|"#|```\w*\s*$|"?sep=)/iu;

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
function rowAt(lines: Lines, first: Line, delimiter: string): [string[], Line] {
  let { text } = first;
  let last: Line | undefined = first;
  while (last && last.number - first.number < MAX_LINES_A_ROW && text.length <= MAX_QUOTED_ROW_CHARS) {
    if (last.text.includes('"')) {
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
  for (let line = lines.after(); line; line = lines.after(line)) {
    const { text, number } = line;
    if (BLANK_OR_COMMENT.test(text)) continue;
    let cells = [text];
    if (delimiter) [cells, line] = rowAt(lines, line, delimiter);
    if (cells.some((cell) => /[^\s"]/.test(cell))) yield { cells, text, line: number };
  }
}
