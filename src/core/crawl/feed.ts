// The change feed has two views: of all pages, and of the indexable ones alone. One event serves both.

import type { Change } from './resources.ts';
import type { ChangeType } from './states.ts';

export interface PageEvent {
  url: string;
  /** What happened to its content. */
  type: ChangeType | null;
  /** What happened to it as an indexable page. */
  indexed: ChangeType | null;
  version: number | null;
}

/** Version 1 kept no `round` or `version`, and told only of content. */
export interface FeedEvent extends PageEvent {
  at: number;
  round: number | null;
}

export function indexedTypeOf(
  wasIndexable: boolean,
  isIndexable: boolean,
  readsDifferently: boolean,
): ChangeType | null {
  if (wasIndexable !== isIndexable) return isIndexable ? 'added' : 'removed';
  return isIndexable && readsDifferently ? 'modified' : null;
}

/** Empty if the event is not part of that view. */
export function changesOf({ url, at, round, version, ...event }: FeedEvent, view: 'type' | 'indexed'): Change[] {
  const type = event[view];
  return type ? [{ url, type, at: new Date(at).toISOString(), round, version }] : [];
}
