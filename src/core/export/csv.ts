import Papa from 'papaparse';
import type { Page } from '../crawl/resources.ts';

const COLUMNS = [
  'url',
  'state',
  'reason',
  'detail',
  'httpStatus',
  'contentType',
  'title',
  'description',
  'language',
  'canonical',
  'depth',
  'referrer',
  'redirectTo',
  'contentHash',
  'bytes',
  'truncated',
  'noindex',
  'duplicateOf',
  'fetchedAt',
] as const satisfies (keyof Page)[];

/** Without it, Excel reads the file in the system's code page. */
const BOM = '\uFEFF';
const NEWLINE = '\r\n';
/** East Asian spreadsheets take the full-width signs too. */
const FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;
/** Where the list separator is a semicolon, Excel ignores our quotes and starts a cell after each of these. */
const INNER_FORMULA = /([;\r\n])(?="*[=+\-@＝＋－＠])/g;

export const CSV_HEADER = BOM + COLUMNS.join(',') + NEWLINE;

const cellOf = (value: unknown): unknown => (typeof value === 'string' ? value.replace(INNER_FORMULA, "$1'") : value);

export function csvRow(page: Page): string {
  return Papa.unparse([COLUMNS.map((name) => cellOf(page[name]))], { escapeFormulae: FORMULA }) + NEWLINE;
}
