// The API's names, in words for people.

import { formatCount, formatDuration } from '../../client/format.ts';
import type { Change, Crawl, Page } from '../../client/index.ts';
import { shortUrl } from './urls.ts';

export type State = keyof Crawl['counts'];
export type Reason = NonNullable<Page['reason']>;

export const STATES: State[] = ['fetched', 'queued', 'redirected', 'failed', 'skipped'];

export const CHANGE_TYPES: Change['type'][] = ['added', 'modified', 'removed'];

const REASONS: Record<Reason, string> = {
  'http-error': 'HTTP error',
  'network-error': 'Network error',
  timeout: 'Timed out',
  'redirect-loop': 'Redirect loop',
  undecodable: 'Could not be decoded',
  challenge: 'Bot challenge',
  erased: 'Erased',
  'soft-404': 'A "not found" page',
  robots: 'Forbidden by robots.txt',
  'robots-unreachable': 'robots.txt unreachable',
  'content-signal': 'Refused by a content signal',
  'crawl-delay-too-long': 'Crawl-delay too long',
  'host-blocked': 'Host blocked',
  'out-of-scope': 'Out of scope',
  excluded: 'Excluded by a pattern',
  'private-address': 'Private address',
  'invalid-url': 'Invalid URL',
  'url-too-long': 'URL too long',
  'depth-limit': 'Past the depth limit',
  'page-limit': 'Past the page limit',
  'time-limit': 'Past the time limit',
  trap: 'Crawler trap',
  cancelled: 'Crawl cancelled',
  'unsafe-link': 'Would sign out or change something',
  'not-discovered': 'Not discovered',
};

const ENDINGS: Record<NonNullable<Crawl['stopReason']>, string> = {
  exhausted: 'Nothing left to fetch',
  'page-limit': 'Reached the page limit',
  'time-limit': 'Reached the time limit',
  cancelled: 'Stopped early',
  'login-failed': 'Could not sign in',
  'site-changed': 'Met a wall',
};

export const SCOPES: Record<Crawl['options']['scope'], string> = {
  host: 'The same host',
  prefix: 'Under the same folder',
  domain: 'The domain and its subdomains',
  any: 'Any site',
};

export const capitalize = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
export const describeReason = (reason: Reason): string => REASONS[reason] ?? reason;
export const describeEnding = ({ stopReason }: Crawl): string | null => stopReason && ENDINGS[stopReason];
export const statusOf = (crawl: Crawl): Crawl['status'] | 'stalled' => (crawl.stalledSince ? 'stalled' : crawl.status);

/** The reasons that some URL has, commonest first. */
export const reasonsOf = ({ reasons }: Crawl): [Reason, number][] =>
  (Object.entries(reasons) as [Reason, number][]).filter(([, count]) => count > 0).sort(([, a], [, b]) => b - a);

export const nameOf = (crawl: Crawl): string => crawl.name ?? describeSeeds(crawl);

export function describeSeeds({ options, seedCount }: Crawl): string {
  const first = shortUrl(options.seeds[0] ?? '');
  const name = first.length > 80 ? `${first.slice(0, 79)}…` : first;
  return seedCount > 1 ? `${name} and ${formatCount(seedCount - 1)} more` : name;
}

export function describeSchedule(schedule: Crawl['options']['recrawl']): string {
  if (!schedule) return 'Only when asked';
  if ('everySeconds' in schedule) return `Every ${formatDuration(schedule.everySeconds * 1000).replace(/^1 /, '')}`;
  return 'cron' in schedule ? `At ${schedule.cron} (UTC)` : 'As often as each page changes';
}
