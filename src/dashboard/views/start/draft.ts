// The common options as a form holds them, and back.
import type { Crawl, PatchRequest } from '../../../client/index.ts';

type Options = Crawl['options'];

export const EMPTY_DRAFT = {
  maxPages: '',
  maxDepth: '',
  minutes: '',
  delaySeconds: '',
  include: '',
  exclude: '',
  search: false,
  /** `never`, `adaptive`, `cron`, or a number of seconds. */
  schedule: 'never',
  cron: '',
};
export type Draft = typeof EMPTY_DRAFT;

const numberOf = (text: string, scale = 1): number | null => (text === '' ? null : Number(text) * scale);
const textOf = (value: number | null, scale = 1): string => (value === null ? '' : String(value / scale));
export const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

function recrawlOf({ schedule, cron }: Draft): Options['recrawl'] {
  if (schedule === 'never') return null;
  if (schedule === 'adaptive') return { adaptive: true };
  return schedule === 'cron' ? { cron: cron.trim() } : { everySeconds: Number(schedule) };
}

function scheduleOf(recrawl: Options['recrawl']): Pick<Draft, 'schedule' | 'cron'> {
  if (recrawl && 'cron' in recrawl) return { schedule: 'cron', cron: recrawl.cron };
  if (recrawl && 'everySeconds' in recrawl) return { schedule: String(recrawl.everySeconds), cron: '' };
  return { schedule: recrawl ? 'adaptive' : 'never', cron: '' };
}

function optionsOf(draft: Draft): PatchRequest {
  return {
    maxPages: numberOf(draft.maxPages),
    maxDepth: numberOf(draft.maxDepth),
    maxSeconds: numberOf(draft.minutes, 60),
    delayMs: numberOf(draft.delaySeconds, 1000),
    include: linesOf(draft.include),
    exclude: linesOf(draft.exclude),
    search: draft.search,
    recrawl: recrawlOf(draft),
  };
}

export function draftOf(options: Options): Draft {
  return {
    maxPages: textOf(options.maxPages),
    maxDepth: textOf(options.maxDepth),
    minutes: textOf(options.maxSeconds, 60),
    delaySeconds: textOf(options.delayMs, 1000),
    include: options.include.join('\n'),
    exclude: options.exclude.join('\n'),
    search: options.search,
    ...scheduleOf(options.recrawl),
  };
}

/** Only what was edited, so that details the form cannot show, such as an adaptive schedule's bounds, are kept. */
export function editsBetween(before: Draft, after: Draft): PatchRequest {
  const old: Record<string, unknown> = optionsOf(before);
  const entries = Object.entries(optionsOf(after));
  return Object.fromEntries(entries.filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(old[name])));
}
