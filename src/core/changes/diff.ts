import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

/** Finding the shortest diff takes time by the lines times the edits. */
const MAX_STEPS = 20_000_000;
const MAX_EDITS = 2000;

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));
const joined = (lines: string[], mark = ''): string => lines.map((line) => `${mark}${line}\n`).join('');

/** Empty if they are the same. Texts that differ in too many lines are shown as one replaced by the other. */
export function unifiedDiff(fromName: string, toName: string, from: string, to: string): string {
  if (from === to) return '';
  const [before, after] = [linesOf(from), linesOf(to)];
  const maxEditLength = Math.min(MAX_EDITS, Math.ceil(MAX_STEPS / (before.length + after.length)));
  const options = { context: 3, maxEditLength, headerOptions: FILE_HEADERS_ONLY };
  const range = ({ length }: string[]): string => `${Math.min(1, length)},${length}`;
  return (
    createTwoFilesPatch(fromName, toName, joined(before), joined(after), undefined, undefined, options) ??
    `--- ${fromName}\n+++ ${toName}\n@@ -${range(before)} +${range(after)} @@\n${joined(before, '-')}${joined(after, '+')}`
  );
}
