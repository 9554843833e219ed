// A crawl's own state, as D1 holds it.

import type { AdaptiveSettings, Plan } from '../freshness/adaptive.ts';
import { INDEX_VERSION } from '../search/indexed-text.ts';
import { type App, type Installation, installationsOf } from '../traps/apps.ts';
import { dedupeKey } from '../url/key.ts';
import { siteOf } from '../url/parts.ts';
import type { PackedReading } from './history.ts';
import type { BasicLogins } from './logins.ts';
import type { CrawlSnapshot } from './messages.ts';
import { DEFAULT_MAX_PAGES, type Options, optionsSchema } from './options.ts';
import type { RankCounts } from './ranks.ts';
import { noRevisits, type Revisits } from './revisits.ts';
import { newRoundTotals, type RoundTotals } from './round-totals.ts';
import type { Purpose } from './scrape.ts';
import { dropSecrets } from './secrets.ts';
import { noTiers } from './site-records.ts';
import { sum } from './slices.ts';
import type { CrawlStatus, NoText, PageState, Reason, StopReason, Wall } from './states.ts';
import type { Unrendered } from './unrendered.ts';
import type { UrlId } from './url-records.ts';
import { noUsage, type Usage } from './usage.ts';
import type { Completion, WebhookState } from './webhook.ts';

export const RECORD_VERSION = 2;

/** Known URLs that a round has budget for: all that rank from `from` to before `rank`, and `quota` of that rank, sampled at `share`. */
export interface Cutoff {
  from: number;
  rank: number;
  quota: number;
  share: number;
}

/** A pass over a crawl's rows, taken a slice at a time. */
export type Scan =
  | { type: 'due'; by: number }
  | { type: 'edit'; after: UrlId | null; reread: boolean; render?: 'missed' | 'all' }
  /** Rows that it has not reached are keyed by the `former` list of ignored parameters. */
  | { type: 'rekey'; after: UrlId | null; former: string[] }
  | { type: 'index'; after: UrlId | null }
  | { type: 'count'; after: UrlId | null; wanted: number; ranks: RankCounts }
  | { type: 'round'; after: UrlId | null; cutoffs?: Cutoff[] }
  | { type: 'reopen'; after: UrlId | null; reasons: Reason[]; relink: boolean; sites?: string[] };

export type MaintenanceStep =
  'garbage' | 'round' | 'bodies' | 'scan' | 'reprocess' | 'review' | 'dispatch' | 'expire' | 'purge' | 'drop';

/** Background work that keeps failing. */
export interface Problem {
  message: string;
  failures: number;
  retryAt: number;
}

export interface Tally {
  counts: Record<PageState, number>;
  reasons: Partial<Record<Reason, number>>;
  /** Pages by tier. */
  waiting: number[];
  leased: number[];
  /** Those of `waiting` that are seeds. Version 1 did not count them. */
  seeds?: number[];
  sitemaps: { waiting: number; leased: number; known: number };
  /** Pages requested or leased in this round. */
  spent: number;
  activeSites: number;
  chores: number;
  /** Rows that wait for the end of the round to be judged. */
  reviews: number;
  /** Those of them with an answer held back. */
  held?: number;
  /** Links that there was no room for: in this round, and the most in any before it. */
  droppedLinks: number;
  droppedBefore: number;
  lostBodies: number;
  /** Stored pages by why they have no text; `cut` are the documents among them that maxBytes cut. */
  noText?: Partial<Record<NoText | 'cut', number>>;
  /** Stored pages by why they were not rendered, and this round's browser time. */
  unrendered?: Partial<Record<Unrendered, number>>;
  browserSeconds?: number;
  /** Pages left out of a full search index. */
  unindexed: number;
  lastSeq: number;
  lastChange: number;
}

/** What `apply` remembers of the file that it was last given. */
export interface Applied {
  /** Keys whose values came from variables, and are not to be printed when they change. */
  hiddenKeys: string[];
  /** By option, what shows that a token set its secrets. */
  proofs: Record<string, string>;
}

export interface CrawlRecord extends Purpose {
  v: number;
  id: string;
  /** The D1 bindings that hold its rows and its search index. Without them, DB and SEARCH. */
  database?: string;
  searchDatabase?: string;
  /** Rises with every commit; a commit that read an older one is refused. */
  version: number;
  status: CrawlStatus | 'deleted';
  stopReason: StopReason | null;
  options: Options;
  seeds: string[];
  seedCount: number;
  /** Secret. */
  basicLogins?: BasicLogins;
  /** Each edit of `login` ends the session, and allows new tries. */
  loginEdits?: number;
  applied?: Applied;
  joinedScope: string[];
  /** Seeds widened the scope after pages had been read, whose links to there were dropped. */
  hasLateSeeds?: true;
  /** `include` patterns added by an edit. What they match is never taken for a trap. */
  trusted: string[];
  apps: App[];
  /** It was made by version 1, and recognises no later preset until `preset` is given again. */
  keepsFirstPresets?: true;
  /** Version 1 did not note which of its pages need rendering. */
  hasUnmarkedShells?: true;
  /** A hash of the request that made it, and whether all of its seeds were admitted. */
  request: { hash: string; admitted: boolean };
  /** While seeds arrive in slices, nothing is dispatched, so that priorities hold over the whole list. */
  loadingUntil: number | null;
  round: number;
  /** How often this round has completed. Seeds, edits and `/refetch` reopen it. */
  completions?: number;
  /** The first few sites that this round has left alone. */
  walls?: { site: string; type: Wall; detail: string }[];
  /** As this round's batches have said. */
  isSignInUnconfirmed?: boolean;
  /** This round records what its sites answer, even if it looks like a wall. */
  isAccepting?: true;
  /** Rises on pause, cancel and edit; hosts then hand back what they hold. */
  epoch: number;
  scopeVersion: number;
  /** The round's running time up to `resumedAt`, which is null while it does not run. */
  elapsedMs: number;
  resumedAt: number | null;
  /** Set once the round is to stop: waiting URLs are then skipped for this reason. */
  ending: Exclude<StopReason, 'exhausted' | Wall> | null;
  /** The limit that had ended the round when it was reopened to fetch lost bodies, and nothing else. */
  repairsAfter?: 'page-limit' | 'time-limit';
  /** The scans still to do, in order. */
  sweeps: Scan[];
  revisits: Revisits;
  /** Pages given to the search index, and those that it has done. Unless it reports, it is prompted again at `promptAt`. */
  index: { queued: number; done: number; promptAt: number; prompts: number; isUsed: boolean };
  /** The INDEX_VERSION under which its pages are indexed, or are being. Absent for version 1. */
  indexVersion?: number;
  /** When the bucket was last checked for lost packs, and how far a check that is under way has come. */
  bodyAudit: { at: number; after: string | null };
  problems: Partial<Record<MaintenanceStep | 'index', Problem>>;
  /** Why the last round to complete ended with almost no pages, if it did. */
  shortfall?: string[];
  /** The ids of the last few commands, so that one whose reply was lost is not carried out twice. */
  commands: string[];
  /** Of a deleted crawl: only its own row and its search index are left. */
  isPurged?: true;
  /** Garbage is still to be collected. `listAfter` is how far the search for packs that no row knows has come. */
  tidy: { listAfter: string | null } | null;
  /** What an adaptive schedule knows of the crawl as a whole. */
  plan: Plan | null;
  /** An adaptive schedule was set or edited after some pages were fetched, so the next round must take them all. */
  hasUnplannedPages: boolean;
  /** Changes up to this number are past their retention, and gone. */
  expiredChanges: number;
  /** When the last of those was recorded. */
  expiredAt?: number;
  /** The `content` rules that some stored pages were last read by, and the epoch of the edit that ended the last. */
  formerRules?: { rules: Options['content'][]; epoch: number };
  /** How often its rows have been given new keys. */
  rekeyings?: number;
  /** Known URLs may then lie outside the scope. */
  hasDroppedSeeds?: true;
  /** Where version 1 kept its webhook's state. The next commit moves it to the webhook's own tables. */
  outbox?: (WebhookState & { completions: Completion[] }) | null;
  /** The size of its newest list of fingerprints, once it has one. */
  originalChars?: number;
  tally: Tally;
  usage: Usage;
  roundTotals?: RoundTotals;
  createdAt: number;
  roundStartedAt: number;
  finishedAt: number | null;
  nextRoundAt: number | null;
  auditedAt: number;
  /** When a URL last changed state, or the crawl last began to run. */
  progressAt: number;
  history: PackedReading[];
}

export const idOf = ({ options }: CrawlRecord, url: string): UrlId => ({
  site: siteOf(url),
  key: dedupeKey(url, options.dedupe),
});

export const rekeyingOf = ({ sweeps }: CrawlRecord): Extract<Scan, { type: 'rekey' }> | undefined =>
  sweeps.find((scan) => scan.type === 'rekey');

export const maxPagesOf = (crawl: CrawlRecord): number =>
  crawl.options.maxPages ?? Math.max(DEFAULT_MAX_PAGES, crawl.seedCount);

export const adaptiveOf = ({ options: { recrawl } }: Pick<CrawlRecord, 'options'>): AdaptiveSettings | null =>
  recrawl && 'adaptive' in recrawl ? recrawl : null;

/** The applications whose presets are in force. */
export const appsOf = ({ apps, options: { traps, preset } }: Pick<CrawlRecord, 'apps' | 'options'>): Installation[] =>
  traps === 'off' ? [] : installationsOf(apps, preset);

export function deadlineOf({ options, resumedAt, elapsedMs }: CrawlRecord): number | null {
  return options.maxSeconds === null || resumedAt === null ? null : resumedAt + options.maxSeconds * 1000 - elapsedMs;
}

export function snapshotOf(crawl: CrawlRecord): CrawlSnapshot {
  const { id, status, epoch, round, scopeVersion, trusted, options } = crawl;
  return {
    v: RECORD_VERSION,
    crawl: id,
    status,
    epoch,
    round,
    completions: crawl.completions,
    isAccepting: crawl.isAccepting,
    scopeVersion,
    deadline: deadlineOf(crawl),
    trusted,
    options: dropSecrets(optionsSchema, options, 'sites'),
    basicLogins: crawl.basicLogins,
    loginEdits: crawl.loginEdits,
    linkRules: crawl.linkRules && { ...crawl.linkRules, patterns: undefined },
  };
}

export const waitingIn = ({ waiting, sitemaps }: Tally): number => sum(waiting) + sitemaps.waiting;
export const leasedIn = ({ leased, sitemaps }: Tally): number => sum(leased) + sitemaps.leased;

export function newCrawl(id: string, options: Options, requestHash: string, now: number): CrawlRecord {
  return {
    v: RECORD_VERSION,
    id,
    version: 0,
    status: 'running',
    stopReason: null,
    options,
    seeds: [],
    seedCount: 0,
    joinedScope: [],
    trusted: [],
    apps: [],
    request: { hash: requestHash, admitted: false },
    loadingUntil: null,
    round: 1,
    epoch: 0,
    scopeVersion: 0,
    elapsedMs: 0,
    resumedAt: now,
    ending: null,
    sweeps: [],
    revisits: noRevisits(),
    index: { queued: 0, done: 0, promptAt: 0, prompts: 0, isUsed: false },
    indexVersion: INDEX_VERSION,
    bodyAudit: { at: now, after: null },
    problems: {},
    commands: [],
    tidy: null,
    plan: null,
    hasUnplannedPages: false,
    expiredChanges: 0,
    tally: {
      counts: { queued: 0, fetched: 0, redirected: 0, failed: 0, skipped: 0 },
      reasons: {},
      waiting: noTiers(),
      leased: noTiers(),
      sitemaps: { waiting: 0, leased: 0, known: 0 },
      spent: 0,
      activeSites: 0,
      chores: 0,
      reviews: 0,
      droppedLinks: 0,
      droppedBefore: 0,
      lostBodies: 0,
      unindexed: 0,
      lastSeq: 0,
      lastChange: 0,
    },
    usage: noUsage(),
    roundTotals: newRoundTotals(),
    createdAt: now,
    roundStartedAt: now,
    finishedAt: null,
    nextRoundAt: null,
    auditedAt: now,
    progressAt: now,
    history: [[now, 0, 0, 0, 0, 0]],
  };
}
