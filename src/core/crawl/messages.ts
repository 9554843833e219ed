// Everything that travels between the stages. Old and new code overlap during a deploy, so add fields; never change one.

import type { Sight } from '../changes/look.ts';
import type { ContentSignals } from '../robots/signals.ts';
import type { App } from '../traps/apps.ts';
import type { Role } from '../traps/views.ts';
import type { LinkRules } from './link-rules.ts';
import type { BasicLogins } from './logins.ts';
import type { Options } from './options.ts';
import type { Derived, Described } from './readable.ts';
import type { RedirectChain } from './redirect-chain.ts';
import type { Standing } from './standing.ts';
import type { CrawlStatus, NoText, Reason, Wall } from './states.ts';
import type { Unrendered } from './unrendered.ts';
import type { Usage } from './usage.ts';

export const MESSAGE_VERSION = 1;

/** Queues bill for each 64 KB, and refuse 128 KB. */
export const MESSAGE_BYTES = 60_000;

/** What it takes to tell whether a new body says anything else than a stored one. `title` is a hash. */
export type Comparable = Described &
  Pick<
    Content,
    'digest' | 'isBlank' | 'title' | 'readerVersion' | 'noText' | 'truncated' | 'unrendered' | 'keptVisits'
  > & { body?: StoredBody };

/** A URL as its host object receives it. */
export interface Item {
  url: string;
  /** Absent when it equals `url`. */
  key?: string;
  /** The spelling to try if `url` is a 404. */
  asWritten?: string;
  tier: number;
  depth: number;
  shape: string;
  seed?: true;
  /** The shape of its referrer, if every link to it was on a page with nothing new. */
  strayFrom?: string;
  /** The rules for views and lists leave it alone, since its preset asks for it. If its shape was reopened, so do those for traps. */
  wanted?: 'preset' | 'reopened';
  trail?: RedirectChain;
  /** Of a sitemap: when it was last read. */
  since?: number;
  /** It is asked for a second opinion on what the site's other pages have shown. */
  isWitness?: true;
  /** What is stored already, which makes the request conditional. `hash` is empty if the body must come again. */
  known?: {
    hash: string;
    fingerprint: string;
    barren?: true;
    /** It is a stub, blank, or has long been refused, so its answer says nothing about its site. */
    isOut?: true;
    role?: Role;
    noindex?: true;
    etag?: string;
    lastModified?: string;
    /** Those that say something of the page, for one that may be rendered again after a 304. */
    headers?: Record<string, string>;
    stored?: Comparable;
  };
}

/** URLs handed to a host. Ids count up for each crawl and site, and a resend keeps its id. */
export interface Lease {
  site: string;
  /** The name of the host object. */
  object: string;
  id: number;
  /** Every lease below this id has been recorded in full. */
  floor: number;
  epoch: number;
  /** The origins on this site that seeds name, and that get the crawl's headers. */
  seedOrigins: string[];
  items: Item[];
}

/** A crawl as its hosts see it. It holds secrets, so it travels by RPC and never in a queue. */
export interface CrawlSnapshot {
  linkRules?: LinkRules;
  /** The version of the crawl's record. Absent in version 1. */
  v?: number;
  crawl: string;
  status: CrawlStatus | 'deleted';
  epoch: number;
  round: number;
  /** How often that round has completed. */
  completions?: number;
  /** What its sites answer is recorded, even if it looks like a wall. */
  isAccepting?: true;
  /** Rises when the scope grows, so that links dropped before are reported again. */
  scopeVersion: number;
  deadline: number | null;
  trusted: string[];
  options: Options;
  basicLogins?: BasicLogins;
  loginEdits?: number;
}

/** What was learned from a body. */
export interface Content {
  hash: string;
  /** Of the fast pass's text, or of the body if it has none. Pages that share it may be copies. */
  fingerprint: string;
  /** Of the full reading, which is made only once the bytes have changed. */
  digest?: string;
  /** The spelling of its URL that answered, if that is another. */
  base?: string;
  bytes: number;
  type: string;
  /** The Content-Type header, which names the charset. */
  typeHeader?: string;
  title?: string;
  description?: string;
  language?: string;
  canonical?: string;
  truncated?: true;
  linksTruncated?: true;
  noindex?: true;
  nofollow?: true;
  isBlank?: true;
  /** The site's own "not found" page. */
  isNotFound?: true;
  /** The target of its instant refresh. */
  forwardsTo?: string;
  derived?: Derived;
  noText?: NoText;
  /** Why its last visit did not render it, and for how many visits an earlier rendering has been kept. */
  unrendered?: Unrendered;
  keptVisits?: number;
  /** Why it has no text, or not all of it. */
  remark?: string;
  /** Of a document, once it has been read or has proved unreadable. */
  readerVersion?: number;
}

export interface Span {
  offset: number;
  length: number;
}

export interface StoredBody extends Span {
  pack: string;
}

export interface Exchange {
  status: number;
  headers: Record<string, string>;
}

/** What became of a URL. `returned` gives it back untouched. */
export interface Outcome {
  state: 'fetched' | 'redirected' | 'failed' | 'skipped' | 'returned';
  reason?: Reason;
  detail?: string;
  response?: Exchange;
  redirectTo?: string;
  trail?: RedirectChain;
  /** The redirect goes back to a URL of its own chain, which deserves another request. */
  revisit?: true;
  /** Absent after a 304. */
  content?: Content;
  /** Whether it says anything else than what is stored. Absent in version 1, and if that is lost. */
  isModified?: boolean;
  /** It comes with no content, since it could not be rendered and its last rendering stays. */
  unrendered?: Unrendered;
  /** The stored body was not in the bucket. */
  isBodyLost?: true;
  signals?: ContentSignals;
  links?: string[];
  /** Sitemaps that robots.txt or a sitemap index names. */
  sitemaps?: string[];
  /** Of a sitemap: a hash of its entries, and those whose lastmod is since it was last read. */
  listing?: string;
  updates?: { url: string; at: number }[];
  /** The page had nothing new. */
  barren?: true;
  /** The application that the page belongs to. */
  app?: App;
  /** Of an application's page: it is made of links or teasers. */
  isListLike?: true;
  role?: Role;
  /** A closed family has turned out to hold pages. */
  reopens?: true;
  /** Its host has left the site alone for this round. */
  wall?: Wall;
  /** What a changed page now shows. It stays with the host. */
  sight?: Sight;
  /** It may be a wall's, so its content waits for the end of the round. With `all`, so do its links or its redirect. */
  held?: 'content' | 'all';
}

/** A failure that says the host is unwell. Unless it is `final`, the request is worth making again. */
export interface Fault {
  outcome: Outcome;
  retryAfterMs?: number;
  final?: true;
}

/** One request on the way to a robots.txt. */
export type RobotsOutcome = { text: string } | { redirect: string } | { fault: Fault };

export interface Result extends Outcome {
  key: string;
  lease: number;
  /** Of its lease, and so of the options that it was judged by. */
  epoch?: number;
  /** Of the robots.txt that it was judged by. */
  robotsHash?: string;
  depth: number;
  /** When it was last requested; absent if it never was, which refunds its budget. */
  at?: number;
  /** Where the body lies in the batch's pack; absent if it is stored already. */
  span?: Span;
}

/** A host's finished work for one crawl. */
export interface ResultBatch {
  type: 'run';
  crawl: string;
  site: string;
  object: string;
  id: string;
  /** The R2 key of the bodies, its size, and the hashes of their links. */
  pack?: { key: string; bytes: number; links?: string };
  /** The pack that a document came in, before it was packed again with its text. */
  spentPack?: string;
  /** The results, or where they lie in the pack if a message cannot hold them, with their size uncompressed. */
  results: Result[] | (Span & { bytes: number });
  usage: Partial<Usage>;
  standing?: Standing;
  /** Absent while nothing speaks for or against the sign-in. */
  isSignInUnconfirmed?: boolean;
  /** How often the host has had to send it again. */
  resends?: number;
  /** How often the crawl's inbox has had no room for it. */
  deferrals?: number;
  /** A commit that held it has failed, so it is now recorded alone. */
  hasFailed?: true;
}

/** A batch of one document, on its way to be read. */
export interface DocumentBatch extends Pick<ResultBatch, 'crawl' | 'site' | 'object' | 'id' | 'usage' | 'resends'> {
  type: 'document';
  pack: NonNullable<ResultBatch['pack']>;
  result: Result & Required<Pick<Result, 'content' | 'span'>>;
  /** The spelling that answered. */
  url: string;
  stored?: Comparable;
}

interface HostAddress {
  site: string;
  object: string;
}

/** The leases that D1 has issued to a host, and that it must hold or have finished. */
export interface LeaseRange extends HostAddress {
  floor: number;
  nextLease: number;
}

/** The robots.txt of `origin`, on this host, has redirected to `url`, on another. */
export interface RobotsHop extends HostAddress {
  type: 'errand';
  crawl: string;
  origin: string;
  url: string;
}

export type ReadyMessage =
  | RobotsHop
  | { type: 'leases'; crawl: string; leases: Lease[] }
  | { type: 'audit'; crawl: string; hosts: LeaseRange[] }
  | { type: 'signal'; crawl: string; objects: string[] };

/** The host has finished every lease below `nextLease`, and all of its results were acknowledged. */
export interface HostIdle {
  type: 'idle';
  crawl: string;
  site: string;
  nextLease: number;
}

/** `advance` asks for a crawl's maintenance to be run. */
export type FetchedMessage = ResultBatch | HostIdle | { type: 'advance'; crawl: string };

export type IndexMessage = { type: 'index'; crawl: string };
export type WebhookMessage = { type: 'notify'; crawl: string };
export type DestinationMessage = { type: 'sync'; crawl: string };

export type Message =
  ReadyMessage | FetchedMessage | IndexMessage | WebhookMessage | DestinationMessage | DocumentBatch;
export type Versioned<Body extends Message> = Body & { v: number };
