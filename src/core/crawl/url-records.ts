// What a crawl knows of one URL.

import type { StoredPage } from '../extract/main-content.ts';
import type { Visits } from '../freshness/adaptive.ts';
import type { ContentSignals } from '../robots/signals.ts';
import type { Role } from '../traps/views.ts';
import type { Content, Exchange, Result, StoredBody } from './messages.ts';
import { type Described, isDocument, type Part, readableOf } from './readable.ts';
import type { RedirectChain } from './redirect-chain.ts';
import type { PageState, Reason } from './states.ts';

/** Sitemaps are rows too, under this shape and key prefix, but are neither pages nor charged to the budget. */
export const SITEMAP_SHAPE = 'sitemap';
export const SITEMAP_KEY_PREFIX = 'sitemap:';

/** Bits of a row's `chores`: work on its stored body that the round waits for. Only version 1 set `index`. */
export const REPROCESS = { relink: 1, index: 2, reread: 4 } as const;

/** The depth of a seed that was dropped, until a link to it is found. */
export const UNREACHED = 1_000_000_000;

export interface UrlId {
  site: string;
  key: string;
}

export interface Stored {
  content: Content;
  body?: StoredBody;
  /** When this body came, and when the first of its version did, if that was another time. */
  at: number;
  since?: number;
  response?: Exchange;
}

export type ReviewTask = 'answer' | 'copies' | 'erasure';

export interface PageRecord {
  /** Absent when it equals the key. */
  url?: string;
  /** With the repeated slashes that a link had. */
  asWritten?: string;
  referrer?: string;
  /** A seed, or where one redirects to. */
  seed?: true;
  /** The priority that a seed was given, if its tier has another. */
  givenLevel?: number;
  /** Every link to it was on a barren page. */
  stray?: true;
  /** It had nothing that its site had not shown before. */
  barren?: true;
  /** It is fetched for its links or as a sample, and is no content. `preset` if its preset says so. */
  role?: Role | 'preset';
  trail?: RedirectChain;
  detail?: string;
  /** A round that stopped at a limit or a wall before it got to this page. */
  missedRound?: number;
  response?: Exchange;
  redirectTo?: string;
  fetchedAt?: number;
  signals?: ContentSignals;
  /** The round that requested it before an edit excluded it, and whose budget it still holds. */
  holdsBudgetOf?: number;
  /** robots.txt refuses it, and another URL of its origin is asked about each round on its behalf. */
  staysRefused?: true;
  /** The last good response, which outlives later failures. It has no `body` if its pack was lost. */
  stored?: Stored;
  /** An answer that may be a wall's, and the pack of its body. No garbage is collected while one waits. */
  held?: { result: Result; pack?: string };
  isWitness?: true;
  /** Counts its main contents. Absent for the first. */
  version?: number;
  /** Of a removed page: the start of its last body's hash and that version's time, so that coming back the same makes no new one. */
  lastSeen?: { hash: string; since: number };
  /** Its content is to be kept nowhere. */
  isErased?: true;
  /** An edit of `dedupe.ignoreParams` has given its page to another row, and with it its place among the seeds. */
  isVariant?: true;
  wasSeed?: true;
  duplicateOf?: string;
  /** It has been taken for a copy or an original, and is in the table `copies` under this print of its full reading. */
  print?: string;
  /** It waits for the review at the end of the round: of its answer, or of whose copy it is. */
  review?: ReviewTask[];
  /** Visits in a row that the site refused or answered blank while it was otherwise well, and the round of the last. */
  strikes?: { count: number; round: number };
  /** The options or robots.txt rule it out, so its stored content is no longer kept fresh. */
  withheldBy?: 'options' | 'robots';
  /** It is marked noindex or nofollow, and the crawl's `metaRobots` disregards that. */
  ignoresMeta?: true;
  visits?: Visits;
  /** Whether a sitemap's lastmod has brought its next visit forward, or once did so for nothing. */
  hint?: 'followed' | 'misled';
  /** Of a sitemap: a hash of its entries. */
  listing?: string;
}

export interface UrlRecord extends UrlId {
  state: PageState;
  reason: Reason | null;
  tier: number;
  shape: string;
  depth: number;
  /** Order of discovery. */
  seq: number;
  /** Set while a host holds it. A queued URL with no lease is waiting. */
  lease: number | null;
  chores: number;
  dueAt: number | null;
  /** The last round that requested or refused it. */
  round: number | null;
  page: PageRecord;
}

export const urlOf = (row: UrlRecord): string => row.page.url ?? row.key;
export const withReview = (page: PageRecord, task: ReviewTask): PageRecord =>
  page.review?.includes(task) ? page : { ...page, review: [...(page.review ?? []), task] };

export function withoutReview(page: PageRecord, task: ReviewTask): PageRecord {
  const left = page.review?.filter((each) => each !== task);
  return { ...page, review: left?.length ? left : undefined };
}

/** What a stored page's links are relative to. Version 1 kept no `base`. */
export const baseOf = (row: UrlRecord, { base }: Pick<Content, 'base'>): string =>
  base ?? (row.state === 'fetched' ? row.page.redirectTo : undefined) ?? urlOf(row);

/** `body` is its readable part. A document has no furniture for a rule or the reader to take away. */
export function storedPageOf(
  row: UrlRecord,
  content: Described,
  body: Uint8Array,
  rule: StoredPage['rule'],
): StoredPage {
  return pageOf(baseOf(row, content), content, body, rule);
}

export function pageOf(url: string, content: Described, body: Uint8Array, rule: StoredPage['rule']): StoredPage {
  const { type, typeHeader } = readableOf({ content });
  return { url, body, type, typeHeader, ...(isDocument(content) ? { isWhole: true } : { rule }) };
}

/** The part of its stored body that readers are given, if that is of a type that they want. */
export function readableIn({ page: { stored } }: UrlRecord, wants: (type: string) => boolean): Part | undefined {
  const part = stored && readableOf(stored);
  return part && wants(part.type) ? part : undefined;
}

/** Null if it has never had content. */
export const versionOf = ({ version, stored }: PageRecord): number | null => version ?? (stored ? 1 : null);

export const isSitemap = (row: { shape: string }): boolean => row.shape === SITEMAP_SHAPE;
export const isWaiting = (row: UrlRecord): boolean => row.state === 'queued' && row.lease === null;
