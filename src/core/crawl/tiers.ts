// The order in which budget goes out. A tier is a group and, within it, a priority; the lowest goes first.

import { pathOf } from '../url/parts.ts';
import { isIndexable } from './indexable.ts';
import type { CrawlRecord } from './records.ts';
import { sum } from './slices.ts';
import { PRIORITIES, ROBOTS_REASONS } from './states.ts';
import { isSitemap, type UrlRecord, urlOf } from './url-records.ts';

export const GROUP = {
  /** Seeds and indexable pages, and all that a first round finds. */
  known: 0,
  /** Never requested, and first seen in this round or the last. */
  fresh: 1,
  backlog: 2,
  /** Gone, or not indexable. */
  idle: 3,
  media: 4,
} as const;

export const LEVELS = PRIORITIES.length;
export const TIERS = Object.keys(GROUP).length * LEVELS;
export const levelOf = (tier: number): number => tier % LEVELS;
export const givenLevelOf = ({ page, tier }: UrlRecord): number => page.givenLevel ?? levelOf(tier);
export const groupOf = (tier: number): number => Math.floor(tier / LEVELS);

/** Of counts by tier: those of the groups up to `last`. */
export const upToGroup = (counts: number[], last: number): number => sum(counts.slice(0, (last + 1) * LEVELS));

/** PDF and Office files hold text, and are pages. */
const MEDIA = new RegExp(
  `\\.(?:${[
    'jpe?g|png|gif|webp|avif|svgz?|ico|bmp|tiff?|heic|psd|eps',
    'mp[34g]|m4[av]|mpeg|mov|avi|mkv|webm|wmv|flv|og[agv]|opus|wav|flac|aac',
    'zip|t?gz|bz2|xz|zst|7z|rar|tar|iso|img|dmg|exe|msi|deb|rpm|apk|jar|whl|bin|woff2?|[ot]tf|eot',
  ].join('|')})$`,
  'i',
);

export const isKnown = ({ page, reason }: UrlRecord): boolean =>
  page.fetchedAt !== undefined || page.seed === true || (reason !== null && ROBOTS_REASONS.includes(reason));

/** `rankIn` is its twin in SQL. */
export function groupFor(row: UrlRecord, { round, revisits }: Pick<CrawlRecord, 'round' | 'revisits'>): number {
  if (isSitemap(row) || row.page.seed || isIndexable(row.page)) return GROUP.known;
  if (MEDIA.test(pathOf(urlOf(row)))) return GROUP.media;
  if (round === 1) return GROUP.known;
  return isKnown(row) ? GROUP.idle : row.seq > revisits.freshAfter ? GROUP.fresh : GROUP.backlog;
}

/** The row in the tier that it has earned. */
export const inTurn = (row: UrlRecord, crawl: Pick<CrawlRecord, 'round' | 'revisits'>): UrlRecord => ({
  ...row,
  tier: groupFor(row, crawl) * LEVELS + levelOf(row.tier),
});
