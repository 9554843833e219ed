export const CRAWL_STATUSES = ['running', 'paused', 'completed', 'cancelled'] as const;
export type CrawlStatus = (typeof CRAWL_STATUSES)[number];

export const STOP_REASONS = ['exhausted', 'page-limit', 'time-limit', 'cancelled'] as const;
export type StopReason = (typeof STOP_REASONS)[number];

export const PAGE_STATES = ['queued', 'fetched', 'redirected', 'failed', 'skipped'] as const;
export type PageState = (typeof PAGE_STATES)[number];

export const REASONS = [
  'robots',
  'robots-unreachable',
  'content-signal',
  'crawl-delay-too-long',
  'host-blocked',
  'out-of-scope',
  'excluded',
  'private-address',
  'invalid-url',
  'url-too-long',
  'depth-limit',
  'page-limit',
  'time-limit',
  'trap',
  'cancelled',
  'http-error',
  'network-error',
  'timeout',
  'redirect-loop',
  'undecodable',
  'challenge',
  'soft-404',
  'not-discovered',
] as const;
export type Reason = (typeof REASONS)[number];

/** Only an edit of the options reopens these. */
export const SETTLED_REASONS: Reason[] = ['excluded', 'depth-limit', 'trap'];
/** These hold for as long as robots.txt stays as it is. */
export const ROBOTS_REASONS: Reason[] = ['robots', 'content-signal', 'crawl-delay-too-long'];

/** Why a URL was not fetched: a name for programs and a sentence for people. */
export interface Refusal {
  reason: Reason;
  detail: string;
}

export const PRIORITIES = ['high', 'normal', 'low'] as const;
export type Priority = (typeof PRIORITIES)[number];

/**
 * Budget goes to the lowest tier first. Tiers 0-2 are the priorities; 3-5 are the same priorities
 * for URLs that a later round has never requested, which wait behind the known pages.
 */
export const TIERS = 6;
export const levelOf = (tier: number): number => tier % PRIORITIES.length;
export const newcomerTier = (level: number, round: number): number => level + (round > 1 ? PRIORITIES.length : 0);

export const CHANGE_TYPES = ['added', 'modified', 'removed'] as const;
export type ChangeType = (typeof CHANGE_TYPES)[number];
