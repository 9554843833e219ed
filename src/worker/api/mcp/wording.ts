// Answers as a model reads them: short, with their sources, and with the call that gives the rest.
import type { Crawl } from '../../../core/crawl/resources.ts';
import { clip } from '../../../core/html/strings.ts';

/** About 5,000 tokens of English. */
const PART_CHARS = 20_000;
const NOTES_SHOWN = 3;

/** Crawled text may not pass for a line of ours. */
export const oneLine = (text: string, most = 300): string => clip(text.replace(/\s+/g, ' ').trim(), most);

export const more = (what: string, call: object): string =>
  `More ${what}: call again with the same arguments and ${JSON.stringify(call)}.`;

/** Cut between paragraphs, where that leaves a part at least half full. */
function partsOf(markdown: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < markdown.length; ) {
    const window = clip(markdown.slice(start, start + PART_CHARS + 1), PART_CHARS);
    const gaps = start + window.length < markdown.length ? ['\n\n', '\n', ' '] : [];
    const end = gaps.map((gap) => window.lastIndexOf(gap)).find((at) => at > PART_CHARS / 2) ?? window.length;
    parts.push(window.slice(0, end).trim());
    start += end;
  }
  return parts;
}

export function describePart(source: string[], markdown: string, part: number): string {
  const parts = partsOf(markdown);
  const text = parts[part - 1] ?? (parts.length === 0 ? '(It has no text.)' : `(It has only ${parts.length} parts.)`);
  const place =
    parts.length > 1
      ? [`Part ${part} of ${parts.length}. ${part < parts.length ? more('of it', { part: part + 1 }) : ''}`.trim()]
      : [];
  return [...source, ...place, '', text].join('\n');
}

export const labelOf = ({ id, name }: Pick<Crawl, 'id' | 'name'>): string => (name ? `${name} (${id})` : id);

export function describeCrawl(crawl: Crawl): string {
  const { status, stopReason, round, counts, options, seedCount, finishedAt, notes } = crawl;
  const seeds = `${oneLine(options.seeds[0] ?? '')}${seedCount > 1 ? ` and ${seedCount - 1} more` : ''}`;
  const state = `${status}${stopReason ? ` (${stopReason})` : ''}, round ${round}${finishedAt ? `, ended ${finishedAt}` : ''}`;
  return [
    `${labelOf(crawl)}: ${seeds}`,
    `  ${state}; ${counts.fetched} pages, ${counts.queued} queued, ${counts.failed} failed; search is ${options.search ? 'on' : 'off'}`,
    ...notes.slice(0, NOTES_SHOWN).map((note) => `  Note: ${oneLine(note)}`),
  ].join('\n');
}
