// What a workload answers, and how it is printed: Markdown, with columns that also line up in a terminal.
import type { Measurement } from './measure.ts';

export interface Target {
  goal: string;
  verdict: 'met' | 'missed' | 'not measured';
  found?: string;
}

export interface Report {
  /** The first row is the heading. */
  table: string[][];
  targets: Target[];
  measurements: Measurement[];
  /** What a reader must know to compare the rows. */
  caveats?: string[];
}

export function figure(value: number | null | undefined, decimals = 0): string {
  if (typeof value !== 'number') return '-';
  return value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

export function ratio(value: number | undefined, base: number | undefined): number | undefined {
  return value === undefined || base === undefined ? undefined : value / base;
}

export function target(
  goal: string,
  value: number | null | undefined,
  { least = -Infinity, most = Infinity, unit = '' }: { least?: number; most?: number; unit?: string },
): Target {
  if (typeof value !== 'number') return { goal, verdict: 'not measured' };
  return { goal, verdict: value >= least && value <= most ? 'met' : 'missed', found: figure(value, 2) + unit };
}

export function formatReport({ table, targets, measurements, caveats = [] }: Report): string {
  const notes = measurements.flatMap(({ job, crawler, unavailable, failure }) => {
    if (unavailable) return [`- ${crawler} is unavailable: ${unavailable}`];
    return failure ? [`- ${crawler} failed at ${job}: ${failure}`] : [];
  });
  const verdicts = targets.map(({ goal, verdict, found }) => `- ${verdict}: ${goal}${found ? ` (${found})` : ''}`);
  return [formatTable(table), [...verdicts, ...caveats.map((caveat) => `- ${caveat}`), ...notes].join('\n')]
    .filter(Boolean)
    .join('\n\n');
}

function formatTable([heading = [], ...rows]: string[][]): string {
  if (rows.length === 0) return '';
  const widths = heading.map((title, at) => Math.max(3, title.length, ...rows.map((row) => row[at]?.length ?? 0)));
  const rule = widths.map((width, at) => (at === 0 ? '-' : ':').padStart(width, '-'));
  const line = (row: string[]): string =>
    `| ${widths.map((width, at) => (row[at] ?? '')[at === 0 ? 'padEnd' : 'padStart'](width)).join(' | ')} |`;
  return [heading, rule, ...rows].map(line).join('\n');
}
