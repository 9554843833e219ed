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

function cellOf(value: unknown): unknown {
  const plain = typeof value === 'object' && value !== null ? JSON.stringify(value) : value;
  return typeof plain === 'string' ? plain.replace(INNER_FORMULA, "$1'") : plain;
}

const lineOf = (values: unknown[]): string => Papa.unparse([values.map(cellOf)], { escapeFormulae: FORMULA }) + NEWLINE;

/** A field that is named like one of our columns is told apart by a prefix. */
export const csvHeader = (fields: string[] = []): string =>
  BOM + lineOf([...COLUMNS, ...fields.map((name) => (COLUMNS.some((own) => own === name) ? `fields.${name}` : name))]);

export const csvRow = (page: Page, fields: unknown[] = []): string =>
  lineOf([...COLUMNS.map((name) => page[name]), ...fields]);
