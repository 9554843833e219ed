import { depthOfListed, type LinkRules, readsLinksOn } from '../../../../core/crawl/link-rules.ts';
import type { Outcome, Result } from '../../../../core/crawl/messages.ts';
import { levelOf } from '../../../../core/crawl/tiers.ts';
import { isSitemap } from '../../../../core/crawl/url-records.ts';
import type { DedupeOptions } from '../../../../core/url/key.ts';
import { LinkHashes, MAX_HASHES_A_BATCH } from '../../../../core/url/link-hashes.ts';
import { Hold } from '../../../platform/allowance.ts';
import type { Task } from '../schedule/frontier.ts';
import { type Ranks, rankOf, unreported } from './link-cache.ts';

const RESULT_BYTES = 1500;
const LINK_BYTES = 80;
/** The fetch loop looks at its batches every few seconds. One that it has left for this long was lost with its object. */
export const LAPSE_MS = 30_000;

export interface Finished {
  task: Task;
  result: Result;
  /** The compressed body, unless it is stored already. */
  frame?: Uint8Array;
}

/** One crawl's results on a host since they were last saved. They live in memory only. */
export class OpenBatch {
  readonly finished: Finished[] = [];
  readonly links: Ranks = new Map();
  readonly hold = new Hold('batch');
  readonly linkHashes: LinkHashes;
  readonly cacheKey: string;
  readonly openedAt: number;
  requests = 0;
  bytes = 0;
  /** It holds one document, and nothing more joins it. */
  isDocument = false;

  readonly #linkRules: LinkRules | undefined;

  constructor(cacheKey: string, dedupe: DedupeOptions, now: number, linkRules?: LinkRules) {
    this.#linkRules = linkRules;
    this.linkHashes = new LinkHashes(MAX_HASHES_A_BATCH, dedupe);
    this.cacheKey = cacheKey;
    this.openedAt = now;
  }

  add(task: Task, outcome: Outcome, robotsHash: string | undefined, frame: Uint8Array | undefined, now: number): void {
    const rank = rankOf(
      isSitemap(task) ? depthOfListed(this.#linkRules) : task.depth + 1,
      levelOf(task.tier),
      outcome.barren === true,
    );
    const leadsOn = isSitemap(task) || readsLinksOn(this.#linkRules, task.url);
    const followed = leadsOn ? outcome.links : outcome.content?.forwardsTo && [outcome.content.forwardsTo];
    // A wall's links are not the page's. If this is no wall, they are read from its body later.
    const links = followed && outcome.held !== 'all' ? unreported(this.cacheKey, this.links, followed, rank) : [];
    if (frame) this.linkHashes.add(outcome.links ?? []);
    const { key = task.url, lease, epoch, depth, at } = task;
    this.finished.push({
      task,
      frame,
      result: { ...outcome, links: links.length > 0 ? links : undefined, key, lease, epoch, robotsHash, depth, at },
    });
    if (at !== undefined) this.requests++;
    let bytes = RESULT_BYTES + (frame?.length ?? 0);
    for (const link of [...links, ...(outcome.sitemaps ?? [])]) bytes += link.length + LINK_BYTES;
    this.bytes += bytes;
    this.hold.add(bytes, now + LAPSE_MS);
  }
}
