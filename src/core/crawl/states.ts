export const CRAWL_STATUSES = ['running', 'paused', 'completed', 'cancelled'] as const;
export type CrawlStatus = (typeof CRAWL_STATUSES)[number];

/** Why a site is left alone for a round. */
export const WALLS = ['login-failed', 'site-changed'] as const;
export type Wall = (typeof WALLS)[number];

export const STOP_REASONS = ['exhausted', 'page-limit', 'time-limit', 'cancelled', ...WALLS] as const;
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
  'erased',
  'unsafe-link',
  'not-discovered',
] as const;
export type Reason = (typeof REASONS)[number];

/** Only an edit of the options or the seeds reopens these. */
export const SETTLED_REASONS: Reason[] = ['excluded', 'depth-limit', 'trap', 'out-of-scope', 'erased', 'unsafe-link'];
/** These hold for as long as robots.txt stays as it is. */
export const ROBOTS_REASONS: Reason[] = ['robots', 'content-signal', 'crawl-delay-too-long'];

/** Why a URL was not fetched: a name for programs and a sentence for people. */
export interface Refusal {
  reason: Reason;
  detail: string;
}

export const PRIORITIES = ['high', 'normal', 'low'] as const;
export type Priority = (typeof PRIORITIES)[number];

export const CHANGE_TYPES = ['added', 'modified', 'removed'] as const;
export type ChangeType = (typeof CHANGE_TYPES)[number];

export const NO_TEXT = [
  'needs-javascript',
  'no-text-layer',
  'encrypted',
  'damaged',
  'too-large',
  'unsupported-type',
] as const;
export type NoText = (typeof NO_TEXT)[number];
