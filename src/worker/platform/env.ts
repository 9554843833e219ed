import type { Command, Reply, Report } from '../../core/crawl/commands.ts';
import { RequestError } from '../../core/crawl/errors.ts';
import type {
  CrawlSnapshot,
  DestinationMessage,
  DocumentBatch,
  FetchedMessage,
  IndexMessage,
  Lease,
  LeaseRange,
  ReadyMessage,
  ResultBatch,
  RobotsHop,
  RobotsOutcome,
  Versioned,
  WebhookMessage,
} from '../../core/crawl/messages.ts';
import type { Seed } from '../../core/crawl/seeds.ts';
import type { Refusal } from '../../core/crawl/states.ts';
import type { Load, RenderAnswer, RenderRequest, ResourceAnswer, ResourceOrder } from '../../core/render/messages.ts';
import type { Signer } from '../../core/url/signature.ts';
import { signerOf } from './signing.ts';

export interface HostReport {
  cause: string | null;
  delayMs: number | null;
  blockedUntil: number | null;
  held: number;
  /** An object of the last release does not say. */
  retrying?: boolean;
}

/** The calls that a host object answers. */
export interface HostObject extends Rpc.DurableObjectBranded {
  deliver(snapshot: CrawlSnapshot, leases: Lease[]): Promise<void>;
  /** Answers the ids of the leases that never arrived, and sends unrecorded batches again. */
  audit(snapshot: CrawlSnapshot, range: LeaseRange): Promise<number[]>;
  signal(snapshot: CrawlSnapshot): Promise<void>;
  /** Answers null until the hop has been fetched. `object` is this object's name. */
  takeErrand(snapshot: CrawlSnapshot, hop: RobotsHop, object: string): Promise<RobotsOutcome | null>;
  errandDone(snapshot: CrawlSnapshot, hop: RobotsHop, outcome: RobotsOutcome): Promise<void>;
  /** Makes a request for a page that another host is rendering, and answers once its turn has come. */
  load(snapshot: CrawlSnapshot, order: ResourceOrder, object: string): Promise<ResourceAnswer>;
  dropLoads(render: string): Promise<void>;
  acknowledge(batchIds: string[]): Promise<void>;
  forget(crawl: string): Promise<void>;
  report(site: string): Promise<HostReport>;
  /** What the stored robots.txt, of whatever age, has against a URL. It requests nothing and stores nothing. */
  checkRobots(snapshot: CrawlSnapshot, seedOrigins: string[], url: string): Promise<Refusal | null>;
}

/** The calls that a crawl's coordinator answers. Each is safe to repeat. */
export interface CoordinatorObject {
  /** `id` tells a repeat from a new command. */
  command(crawl: string, command: Command, id: string): Promise<Reply>;
  addSeeds(crawl: string, seeds: Seed[], isLast: boolean): Promise<Reply>;
  /** Takes batches to record soon, and answers the ids of those that it has no room for. */
  submit(crawl: string, batches: ResultBatch[]): Promise<string[]>;
  /** Records one batch now, or throws. */
  record(crawl: string, batch: ResultBatch): Promise<void>;
  /** Records what it can of a batch that has failed every retry, and says what it did. */
  rescue(crawl: string, batch: ResultBatch): Promise<string>;
  /** Answers false if the crawl has been deleted. */
  report(crawl: string, report: Report): Promise<boolean>;
  maintain(crawl: string): Promise<void>;
  ping(): Promise<void>;
}

/** The calls that a renderer answers. */
export interface RendererObject {
  /** Answers null if no tab came free within `waitMs`. */
  render(request: RenderRequest, load: Load, waitMs: number): Promise<RenderAnswer | null>;
  abandon(crawl: string): Promise<void>;
}

export interface Env {
  DB: D1Database;
  SEARCH: D1Database;
  BODIES: R2Bucket;
  HOSTS: DurableObjectNamespace<HostObject>;
  CRAWLS: DurableObjectNamespace;
  RENDERERS: DurableObjectNamespace;
  READY: Queue<Versioned<ReadyMessage>>;
  FETCHED: Queue<Versioned<FetchedMessage>>;
  INDEX: Queue<Versioned<IndexMessage>>;
  WEBHOOKS: Queue<Versioned<WebhookMessage>>;
  DESTINATIONS: Queue<Versioned<DestinationMessage>>;
  DOCUMENTS: Queue<Versioned<DocumentBatch>>;
  /** Browser Run, or the local runtime's stand-in for it. */
  BROWSER?: Fetcher;
  /** A Workers VPC binding. */
  INTRANET?: Fetcher;
  INTRANET_DOMAINS?: string;
  /** Set by the local runtime, whose own `fetch` reaches private hosts. */
  LOCAL?: string;
  CHANGE_RETENTION_DAYS?: string;
  EDGECRAWL_TOKEN?: string;
  MAX_RUN_SECONDS?: string;
  MAX_SLEEP_SECONDS?: string;
  AUDIT_SECONDS?: string;
  MAX_ACTIVE_HOSTS?: string;
  MAX_LIVE_HOSTS?: string;
  MAX_BROWSERS?: string;
  HOST_KEY?: string;
  DNS_URL?: string;
  RESTORED_AT?: string;
  SIGNING_KEY?: string;
  PUBLIC_URL?: string;
  SIGNATURE_FORM?: string;
}

const HOST_KEYS = ['hostname', 'domain', 'ip'] as const;

/** The deployment's settings, from its variables. */
export interface Settings {
  /** The longest that a host keeps results before it reports them. */
  maxBatchMs: number;
  /** A longer wait is left to an alarm. Past the default, an alarm costs less than staying awake. */
  maxSleepMs: number;
  /** How often a running crawl's hosts are asked what they hold. */
  auditMs: number;
  /** Hosts that one crawl works on at a time. */
  maxActiveHosts: number;
  /** Host objects in memory at a time. Only a local run, where each holds open files, has a limit. */
  maxLiveHosts: number | null;
  /** Browsers open at a time. */
  maxBrowsers: number;
  /** What one host object stands for. */
  hostKey: (typeof HOST_KEYS)[number];
  /** The DNS over HTTPS resolver, for `ip`. */
  dnsUrl: string;
  changeRetentionMs: number;
  /** When the data was last put back from a backup, or 0. */
  restoredAt: number;
  signer: Signer | undefined;
}

function positive(name: string, given: string | undefined, fallback: number): number {
  if (given === undefined || given === '') return fallback;
  if (!(Number(given) > 0)) throw new RequestError('unavailable', `The variable ${name} must be a positive number.`);
  return Number(given);
}

export function settingsOf(env: Env): Settings {
  const hostKey = HOST_KEYS.find((key) => key === (env.HOST_KEY || 'hostname'));
  if (!hostKey)
    throw new RequestError(
      'unavailable',
      `The variable HOST_KEY must be one of ${HOST_KEYS.join(', ')}, not "${env.HOST_KEY}".`,
    );
  const dnsUrl = env.DNS_URL || 'https://cloudflare-dns.com/dns-query';
  if (!URL.canParse(dnsUrl)) throw new RequestError('unavailable', 'The variable DNS_URL must be a URL.');
  const restoredAt = env.RESTORED_AT ? Date.parse(env.RESTORED_AT) : 0;
  if (Number.isNaN(restoredAt))
    throw new RequestError('unavailable', 'The variable RESTORED_AT must be a time, such as 2027-01-31T09:00:00Z.');
  return {
    restoredAt,
    hostKey,
    dnsUrl,
    signer: signerOf(env),
    changeRetentionMs: positive('CHANGE_RETENTION_DAYS', env.CHANGE_RETENTION_DAYS, 30) * 86_400_000,
    maxBatchMs: positive('MAX_RUN_SECONDS', env.MAX_RUN_SECONDS, 60) * 1000,
    maxSleepMs: positive('MAX_SLEEP_SECONDS', env.MAX_SLEEP_SECONDS, 0.72) * 1000,
    auditMs: positive('AUDIT_SECONDS', env.AUDIT_SECONDS, 50) * 1000,
    maxActiveHosts: positive('MAX_ACTIVE_HOSTS', env.MAX_ACTIVE_HOSTS, 1000),
    maxBrowsers: Math.ceil(positive('MAX_BROWSERS', env.MAX_BROWSERS, 3)),
    maxLiveHosts: env.MAX_LIVE_HOSTS ? positive('MAX_LIVE_HOSTS', env.MAX_LIVE_HOSTS, 0) : null,
  };
}
