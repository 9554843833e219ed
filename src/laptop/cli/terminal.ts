// All output goes through here, because titles, URLs and error messages come from strangers.
import { styleText } from 'node:util';
import { formatCount } from '../../client/format.ts';
import type { Piece } from '../../client/snippet.ts';

/** Controls, line separators, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Shows each unsafe character as an escape, in the form that JSON also uses. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function print(...lines: string[]): void {
  for (const line of lines) process.stdout.write(`${printable(line)}\n`);
}

/** One line, whose matches stand out where the output takes colour. */
export function printMarked(indent: string, pieces: Piece[]): void {
  const shown = pieces.map(({ text, isMatch }) =>
    isMatch ? styleText(['bold', 'underline'], printable(text)) : printable(text),
  );
  process.stdout.write(`${indent}${shown.join('')}\n`);
}

const DIFF_COLOURS: Record<string, 'green' | 'red' | 'cyan'> = { '+': 'green', '-': 'red', '@': 'cyan' };

/** Tabs stay, since code is indented with them. */
export function printText(text: string, isDiff = false): void {
  for (const line of text.replace(/\n$/, '').split(/\r?\n/)) {
    const [shown, colour] = [line.split('\t').map(printable).join('\t'), isDiff && DIFF_COLOURS[line.charAt(0)]];
    process.stdout.write(`${colour ? styleText(colour, shown) : shown}\n`);
  }
}

/** For progress, warnings and errors: everything that is not the command's result. */
export function warn(...lines: string[]): void {
  for (const line of lines) process.stderr.write(`${printable(line)}\n`);
}

export function printJson(value: unknown): void {
  print(...JSON.stringify(value, null, 2).split('\n'));
}

/** Lines with aligned columns: numbers to the right, text to the left. */
export function table(rows: (string | number)[][]): string[] {
  const show = (cell: string | number): string => (typeof cell === 'number' ? formatCount(cell) : printable(cell));
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, show(cell).length);
  }
  const pad = (cell: string | number, column: number): string =>
    show(cell)[typeof cell === 'number' ? 'padStart' : 'padEnd'](widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
