// Reads what earlier releases stored or sent, by its version.

import { createHash } from 'node:crypto';
import { RequestError } from './errors.ts';
import type { CrawlSnapshot } from './messages.ts';
import type { Options } from './options.ts';
import { type CrawlRecord, RECORD_VERSION } from './records.ts';
import { noRevisits } from './revisits.ts';
import type { Seed } from './seeds.ts';
import { noUsage } from './usage.ts';

/** The defaults of version 1, in its order. They are frozen: its requests were hashed with them. */
const DEFAULTS_1 = {
  scope: 'host',
  include: [],
  exclude: [],
  maxPages: null,
  maxDepth: null,
  maxSeconds: null,
  delayMs: null,
  concurrency: 1,
  maxCrawlDelayMs: 300_000,
  robotsMatch: 'standard',
  userAgent: 'edgecrawl/0.1.0',
  headers: null,
  allowPrivate: false,
  sitemaps: true,
  purposes: [],
  dedupe: { ignoreScheme: false, ignoreTrailingSlash: false, ignoreParams: [] },
  timeoutMs: 30_000,
  maxBytes: 5 * 1024 * 1024,
  retries: 3,
  retryDelayMs: 2000,
  traps: 'auto',
  preset: 'auto',
  recrawl: null,
  webhook: null,
  search: false,
};

/** What a crawl of version 1 has for each later option. It need not be the default, and the type demands an entry. */
const OPTIONS_SINCE_1: Omit<Options, keyof typeof DEFAULTS_1> = {
  name: null,
  destination: null,
  content: null,
  fields: null,
  keepVersions: 5,
  login: null,
  metaRobots: 'obey',
  render: 'never',
  maxBrowserSeconds: 36_000,
};

export function requireKnownVersion(form: string, version: number, newest: number): void {
  if (version <= newest) return;
  const message = `${form} has version ${version}, and this release reads up to ${newest}. Deploy the newer release again.`;
  throw new RequestError('unavailable', message);
}

export function upgradeCrawl(stored: CrawlRecord): CrawlRecord {
  requireKnownVersion(`The crawl ${stored.id}`, stored.v, RECORD_VERSION);
  if (stored.v === RECORD_VERSION) return stored;
  return {
    ...stored,
    v: RECORD_VERSION,
    options: { ...OPTIONS_SINCE_1, ...stored.options },
    tally: { ...stored.tally, reviews: 0, lostBodies: 0, droppedBefore: 0 },
    revisits: noRevisits(),
    keepsFirstPresets: true,
    hasUnmarkedShells: true,
    usage: { ...noUsage(), ...stored.usage },
    // Search may have been on once, and left documents. A deleted crawl's one task is to take them out.
    index: { queued: Number(stored.status === 'deleted'), done: 0, promptAt: 0, prompts: 0, isUsed: true },
    bodyAudit: { at: 0, after: null },
    problems: {},
    commands: [],
  };
}

/** A host gets these from its own storage, and from code of either version during a deploy. */
export function upgradeSnapshot(snapshot: CrawlSnapshot): CrawlSnapshot {
  const { v = 1, options } = snapshot;
  return v < RECORD_VERSION
    ? { ...snapshot, v: RECORD_VERSION, options: { ...OPTIONS_SINCE_1, ...options } }
    : snapshot;
}

/** How version 1 hashed a request for its Idempotency-Key. */
export function requestHashOfVersion1(options: Partial<Options>, seeds: Seed[]): string {
  const hash = createHash('sha256').update(JSON.stringify({ ...DEFAULTS_1, ...options }));
  for (const { url, level } of seeds) hash.update(`${level}${url}\n`);
  return hash.digest('hex');
}
