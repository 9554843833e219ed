// The options as a form holds them, and back.
import type { Crawl, PatchRequest } from '../../../client/index.ts';
import { AMBIGUOUS_NUMBER, looksLikeThousands } from '../../../client/typed-numbers.ts';
import { readFields, writeFields } from './field-text.ts';
import { labelOf } from './labels.ts';

type Options = Crawl['options'];
type Destination = NonNullable<Options['destination']>;

/** How the API shows a secret. Sent back, it stands for the stored one. */
const HIDDEN = '[hidden]';

export interface SecretPair {
  name: string;
  value: string;
  isStored: boolean;
}

export const EMPTY_DRAFT = {
  name: '',
  maxPages: '',
  maxDepth: '',
  minutes: '',
  delaySeconds: '',
  include: '',
  exclude: '',
  search: false,
  /** `never`, `adaptive`, `cron`, `interval`, or one of `INTERVALS`. */
  schedule: 'never',
  cron: '',
  everyMinutes: '',
  leastMinutes: '',
  mostMinutes: '',
  fetchesPerDay: '',
  loginUrl: '',
  loginFields: [] as SecretPair[],
  headers: [] as SecretPair[],
  render: 'auto' as Options['render'],
  browserMinutes: '600',
  /** A name, or a preset of the user's own as JSON. */
  preset: 'auto',
  metaRobots: 'obey' as Options['metaRobots'],
  only: '',
  without: '',
  fields: '',
  engine: '' as Destination['type'] | '',
  engineUrl: '',
  index: '',
  unit: 'page' as Destination['unit'],
  engineHeaders: [] as SecretPair[],
  webhookUrl: '',
  webhookSecret: '',
  hasStoredWebhook: false,
};
export type Draft = typeof EMPTY_DRAFT;

/** The schedules that have a name, in seconds. */
export const INTERVALS = [3600, 86_400, 604_800];

/** 2.01 times 1,000 is 2009.9999999999998. */
const scaled = (text: string, scale: number): number => Number((Number(text) * scale).toPrecision(12));

function numberOf(option: string, text: string, scale = 1): number | null {
  // The delay is in seconds, where three decimals are plainly milliseconds.
  if (option !== 'delayMs' && looksLikeThousands(text)) throw new Error(`${labelOf(option)}: ${AMBIGUOUS_NUMBER}`);
  return text === '' ? null : scaled(text, scale);
}

const textOf = (value: number | null, scale = 1): string =>
  value === null ? '' : String(Number((value / scale).toPrecision(15)));
export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
export const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

function recrawlOf({
  schedule,
  cron,
  everyMinutes,
  leastMinutes,
  mostMinutes,
  fetchesPerDay,
}: Draft): Options['recrawl'] {
  if (schedule === 'never') return null;
  if (schedule === 'cron') return { cron: cron.trim() };
  if (schedule !== 'adaptive')
    return { everySeconds: Number(schedule) || (numberOf('recrawl.everySeconds', everyMinutes, 60) ?? 0) };
  return {
    adaptive: true,
    minSeconds: numberOf('recrawl.minSeconds', leastMinutes, 60) ?? undefined,
    maxSeconds: numberOf('recrawl.maxSeconds', mostMinutes, 60) ?? undefined,
    fetchesPerDay: numberOf('recrawl.fetchesPerDay', fetchesPerDay) ?? undefined,
  };
}

function scheduleOf(recrawl: Options['recrawl']): Partial<Draft> {
  if (!recrawl) return {};
  if ('cron' in recrawl) return { schedule: 'cron', cron: recrawl.cron };
  if ('everySeconds' in recrawl)
    return INTERVALS.includes(recrawl.everySeconds)
      ? { schedule: String(recrawl.everySeconds) }
      : { schedule: 'interval', everyMinutes: textOf(recrawl.everySeconds, 60) };
  const { minSeconds = null, maxSeconds = null, fetchesPerDay = null } = recrawl;
  return {
    schedule: 'adaptive',
    leastMinutes: textOf(minSeconds, 60),
    mostMinutes: textOf(maxSeconds, 60),
    fetchesPerDay: textOf(fetchesPerDay),
  };
}

const pairsOf = (secrets: Record<string, string> | null | undefined): SecretPair[] =>
  Object.keys(secrets ?? {}).map((name) => ({ name, value: '', isStored: true }));

function secretsOf(pairs: SecretPair[]): Record<string, string> | null {
  const named = pairs.filter(({ name }) => name.trim() !== '');
  const entries = named.map(({ name, value, isStored }) => (isStored ? [name, value || HIDDEN] : [name.trim(), value]));
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

export function readingOf(draft: Draft): Pick<PatchRequest, 'content' | 'fields'> {
  const given = (['only', 'without'] as const).filter((name) => draft[name].trim() !== '');
  const content = Object.fromEntries(given.map((name) => [name, linesOf(draft[name])]));
  return { content: given.length > 0 ? content : null, fields: readFields(draft.fields) };
}

function destinationOf({ engine, engineUrl, index, unit, engineHeaders }: Draft): Destination | null {
  const headers = secretsOf(engineHeaders) ?? undefined;
  return engine ? { type: engine, url: engineUrl.trim(), index: index.trim(), unit, headers } : null;
}

function webhookOf({ webhookUrl, webhookSecret }: Draft): PatchRequest['webhook'] {
  const url = webhookUrl.trim();
  return url ? { url, secret: webhookSecret.trim() || HIDDEN } : null;
}

function optionsOf(draft: Draft): PatchRequest {
  const loginUrl = draft.loginUrl.trim();
  return {
    name: draft.name.trim() || null,
    maxPages: numberOf('maxPages', draft.maxPages),
    maxDepth: numberOf('maxDepth', draft.maxDepth),
    maxSeconds: numberOf('maxSeconds', draft.minutes, 60),
    delayMs: numberOf('delayMs', draft.delaySeconds, 1000),
    include: linesOf(draft.include),
    exclude: linesOf(draft.exclude),
    search: draft.search,
    recrawl: recrawlOf(draft),
    login: loginUrl ? { url: loginUrl, fields: secretsOf(draft.loginFields) ?? {} } : null,
    headers: secretsOf(draft.headers),
    render: draft.render,
    maxBrowserSeconds: numberOf('maxBrowserSeconds', draft.browserMinutes, 60) ?? 0,
    preset: draft.preset.startsWith('{') ? JSON.parse(draft.preset) : draft.preset,
    metaRobots: draft.metaRobots,
    ...readingOf(draft),
    destination: destinationOf(draft),
    webhook: webhookOf(draft),
  };
}

export function draftOf(options: Options): Draft {
  const { login, preset, content, destination, webhook } = options;
  return {
    ...EMPTY_DRAFT,
    name: options.name ?? '',
    maxPages: textOf(options.maxPages),
    maxDepth: textOf(options.maxDepth),
    minutes: textOf(options.maxSeconds, 60),
    delaySeconds: textOf(options.delayMs, 1000),
    include: options.include.join('\n'),
    exclude: options.exclude.join('\n'),
    search: options.search,
    ...scheduleOf(options.recrawl),
    loginUrl: login?.url ?? '',
    loginFields: pairsOf(login?.fields),
    headers: pairsOf(options.headers),
    render: options.render,
    browserMinutes: textOf(options.maxBrowserSeconds, 60),
    preset: typeof preset === 'string' ? preset : JSON.stringify(preset),
    metaRobots: options.metaRobots,
    only: content?.only?.join('\n') ?? '',
    without: content?.without?.join('\n') ?? '',
    fields: writeFields(options.fields),
    ...(destination && {
      engine: destination.type,
      engineUrl: destination.url,
      index: destination.index,
      unit: destination.unit,
      engineHeaders: pairsOf(destination.headers),
    }),
    webhookUrl: webhook?.url ?? '',
    hasStoredWebhook: webhook !== null,
  };
}

/** Only what was edited, since even an unchanged login, sent again, has an effect. */
export function editsBetween(before: Draft, after: Draft): PatchRequest {
  const old: Record<string, unknown> = optionsOf(before);
  const entries = Object.entries(optionsOf(after));
  return Object.fromEntries(entries.filter(([name, value]) => !isSame(value, old[name])));
}
