// Which pages belong in an index.

import { isText } from '../body/media-type.ts';
import type { Content } from './messages.ts';
import type { NoText, Reason } from './states.ts';
import type { PageRecord } from './url-records.ts';

/** Answers that say that the page is no longer here. Any other failure may pass, and so changes nothing. */
export const GONE = new Set([301, 308, 404, 410]);
/** One bad answer may be an accident. */
export const STRIKES = 2;
export const WITHHELD_BY: Partial<Record<Reason, PageRecord['withheldBy']>> = {
  excluded: 'options',
  'depth-limit': 'options',
  'out-of-scope': 'options',
  'unsafe-link': 'options',
  robots: 'robots',
  'content-signal': 'robots',
};

/** It stands in for a page that is not here. */
export const isStub = ({ isNotFound, forwardsTo }: Content): boolean => isNotFound === true || forwardsTo !== undefined;

export const hasText = ({
  type,
  isBlank,
  derived,
  noText,
}: Pick<Content, 'type' | 'isBlank' | 'derived' | 'noText'>): boolean =>
  (derived !== undefined || (isText(type) && !type.startsWith('image/'))) && !isBlank && !noText;

export const noTextOf = (content: Content): NoText | null =>
  content.noText ?? (hasText({ ...content, isBlank: undefined }) ? null : 'unsupported-type');

/** Indexable, unless it is a copy. */
export function isEligible({ stored, withheldBy, strikes, ignoresMeta, role }: PageRecord): boolean {
  if (!stored || withheldBy || role || (strikes?.count ?? 0) >= STRIKES) return false;
  return hasText(stored.content) && (!stored.content.noindex || ignoresMeta === true) && !isStub(stored.content);
}

export const isIndexable = (page: PageRecord): boolean => page.duplicateOf === undefined && isEligible(page);
