import type { VNode } from 'preact';
import { formatCount } from '../../client/format.ts';

/** More would make the tab hang. */
const LINES_SHOWN = 2000;
const CHARS_A_LINE = 5000;
const FILE_HEADER_LINES = 2;

function Line({ line }: { line: string }): VNode {
  const text = line.length > CHARS_A_LINE ? `${line.slice(1, CHARS_A_LINE)}…` : line.slice(1);
  if (line.startsWith('+')) return <ins dir="auto">{text}</ins>;
  if (line.startsWith('-')) return <del dir="auto">{text}</del>;
  return line.startsWith('@@') ? <hr /> : <div dir="auto">{text}</div>;
}

/** A unified diff. */
export function DiffLines({ diff }: { diff: string }): VNode {
  const lines = diff.replace(/\n$/, '').split('\n').slice(FILE_HEADER_LINES);
  return (
    <div class="diff">
      {lines.slice(0, LINES_SHOWN).map((line, place) => (
        <Line key={place} line={line} />
      ))}
      {lines.length > LINES_SHOWN && (
        <p class="muted">And {formatCount(lines.length - LINES_SHOWN)} more lines, which edgecrawl diff prints.</p>
      )}
    </div>
  );
}
