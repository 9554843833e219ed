import { MAX_URL_LENGTH, normalizeSeed } from '../url/normalize.ts';
import { routeIn } from '../url/route.ts';
import { invalid, RequestError } from './errors.ts';
import { basicLoginOf, whyBasicLoginIsRefused } from './logins.ts';
import { MAX_SEEDS, type Options } from './options.ts';
import type { Rejected } from './resources.ts';
import { PRIORITIES, type Priority } from './states.ts';

const REJECTED_SHOWN = 1000;
const SEED_CHARS_SHOWN = 300;
export const SEVERAL_URLS = 'The seed holds a line break or more than one URL. Give each URL by itself.';

export interface Seed {
  url: string;
  asWritten?: string;
  /** Such as `#/guide`. */
  route?: string;
  level: number;
  /** The Authorization header, if it was written with `user:password@`. */
  login?: string;
}

/** A seed as the user wrote it. `line` is its place in a file. */
export interface WrittenSeed {
  url: string;
  priority?: Priority;
  line?: number;
  /** Why the reader of the file could not use the line. */
  fault?: string;
}

/** A password with a `/` or `#` in it is a common reason for a seed to be refused, and must not be quoted. */
function shown(seed: string): string {
  const start = seed.slice(0, MAX_URL_LENGTH);
  return start
    .replace(/(\S[^\S\r\n]*[\r\n])(.*)/s, (_, first: string, rest: string) => first + rest.replace(/^.*@/s, '***@'))
    .replace(/([\s,;]https?:\/\/)(.*)/is, (_, scheme: string, rest: string) => scheme + rest.replace(/^.*@/s, '***@'))
    .replace(/^(\s*\w*\W?\/\/)[^\s/:@]+@/, '$1***@')
    .replace(/^(?!mailto:)((?:\w*\W?\/\/)?[^\s/:@]*:)(?!\/\/).*@/is, '$1***@')
    .slice(0, SEED_CHARS_SHOWN);
}

export function requireFewSeeds(count: number): void {
  if (count <= MAX_SEEDS) return;
  throw new RequestError(
    'too-large',
    `A request may hold ${MAX_SEEDS} seeds at most. Add the rest with POST /v1/crawls/:id/seeds.`,
  );
}

/** A route is part of a seed only where a browser can follow it. */
export const keptRouteOf = ({ route = '' }: Seed, { render }: Pick<Options, 'render'>): string =>
  render === 'never' ? '' : route;

/** A URL parser would make one address of them. A query may hold URLs of its own, and so may a path, after a slash. */
const holdsSeveralUrls = (text: string): boolean => /[\r\n]|[\s,;]https?:\/\//i.test(text.replace(/\?\S*/, ''));

/** The seed normalized, or why it cannot be crawled. */
export function vetSeed(written: string | WrittenSeed, refuse: (url: string) => string | null): Seed | string {
  const { url, priority = 'normal', fault }: WrittenSeed = typeof written === 'string' ? { url: written } : written;
  if (fault) return fault;
  if (holdsSeveralUrls(url.trim())) return SEVERAL_URLS;
  const normalized = normalizeSeed(url);
  if (normalized.url === null) return normalized.detail;
  const login = basicLoginOf(url);
  const route = (url.length <= MAX_URL_LENGTH && routeIn(url.trim())) || undefined;
  return (
    refuse(normalized.url) ??
    whyBasicLoginIsRefused(login) ?? { ...normalized, route, level: PRIORITIES.indexOf(priority), login }
  );
}

/** Normalizes the seeds. The bad ones are reported, and the rest run; with none left, the request is refused. */
export function vetSeeds(
  written: (string | WrittenSeed)[],
  refuse: (url: string) => string | null = () => null,
  field = 'seeds',
): { seeds: Seed[]; rejected: Rejected[] } {
  requireFewSeeds(written.length);
  const seeds: Seed[] = [];
  const rejected: Rejected[] = [];
  for (const each of written) {
    const { url, line }: WrittenSeed = typeof each === 'string' ? { url: each } : each;
    const vetted = vetSeed(each, refuse);
    if (typeof vetted !== 'string') seeds.push(vetted);
    else if (rejected.length < REJECTED_SHOWN) {
      rejected.push({
        seed: shown(url),
        message: (line ? `line ${line}: ` : '') + vetted,
        line,
      });
    }
  }
  if (seeds.length > 0) return { seeds, rejected };
  const [first] = rejected;
  const cause = first ? `none can be crawled. ${JSON.stringify(first.seed)}: ${first.message}` : 'no seed was given.';
  return invalid(`${field}: ${cause}`);
}
