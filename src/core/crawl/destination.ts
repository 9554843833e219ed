// How far a crawl's destination has got, and when the change feed alone cannot bring it up to date.

import { createHash } from 'node:crypto';
import type { FollowerState } from './follower.ts';
import type { Destination } from './options.ts';
import type { CrawlRecord } from './records.ts';
import type { UrlId } from './url-records.ts';

/** Sends every indexable page, and then looks at the leftovers: what the ledger holds besides. */
export interface FullPass {
  part: 'pages' | 'leftovers';
  after: UrlId | null;
  /** The last stamp before it began. */
  since: number;
  pagesDone: number;
}

export interface DestinationState extends FollowerState {
  /** A hash of the options that decide what the documents are and where they go. */
  layout: string | null;
  pass: FullPass | null;
  /** The version of the latest write. It is a time, so that it also rises across a restore from a backup. */
  stamp: number;
}

export const newDestinationState = (now: number): DestinationState => ({
  sent: 0,
  failures: 0,
  notBefore: 0,
  layout: null,
  pass: null,
  stamp: now,
});

export const shortHash = (value: unknown, length: number): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, length);

export const baseUrlOf = ({ url }: Destination): string => new URL(url).href.replace(/\/+$/, '');

/** Tells one index from another. */
export const targetOf = (destination: Destination): string => shortHash([baseUrlOf(destination), destination.index], 8);

export const passAfter = (stamp: number): FullPass => ({ part: 'pages', after: null, since: stamp, pagesDone: 0 });

/** The state with a full pass begun, if it needs one. What changes during a pass follows from the feed. */
export function withPassIfNeeded(
  state: DestinationState,
  { options, tally, expiredChanges, rekeyings }: CrawlRecord,
  destination: Destination,
): DestinationState {
  const settings = [targetOf(destination), destination.type, destination.unit, options.fields];
  // Documents are named after their rows' keys.
  const layout = shortHash(rekeyings ? [...settings, rekeyings] : settings, 16);
  if (layout === state.layout && state.sent >= expiredChanges) return state;
  return { ...state, layout, pass: passAfter(state.stamp), sent: tally.lastChange };
}

/** Changes still to look at. A pass adds an estimate of its pages, which is never 0. */
export function pendingOf({ sent, pass }: DestinationState, { tally }: CrawlRecord): number {
  const pages = pass?.part === 'pages' ? tally.counts.fetched - pass.pagesDone : 0;
  return Math.max(0, tally.lastChange - sent) + (pass ? Math.max(1, pages) : 0);
}
