import { DEFAULT_DELAY_MS } from '../../../../core/crawl/options.ts';
import type { HostStorage } from '../storage.ts';
import type { Block, Health } from './health.ts';
import type { Job } from './job.ts';

interface SavedPace {
  /** The last request: whose it was, the gap that it asks for, and how much of that is the site's own wish. */
  last?: { crawl: string; gapMs: number; crawlDelayMs: number };
  /** When the last response ended. It is saved only when no request will follow soon, and removed before the next. */
  restingSince?: number;
  /** From Retry-After, which holds everything that this object stands for. */
  hold?: Block;
  health: Record<string, Health>;
  /** Restarts in the middle of work since the object last got clear of trouble. */
  restarts: number;
}

const CAREFUL_AFTER_RESTARTS = 2;
const CAREFUL_REQUESTS = 50;

const blank = (restingSince: number): SavedPace => ({ health: {}, restarts: 0, restingSince });

/** When the host may next be asked for anything, over all crawls and restarts. */
export class Pace {
  readonly #storage: HostStorage;
  #saved: SavedPace;
  #lastEnd: number;
  #carefulRequests: number;
  #requestsSinceRestart = 0;

  constructor(storage: HostStorage, hadWork: boolean, now: number, restoredAt = 0) {
    this.#storage = storage;
    this.#saved = storage.read<SavedPace>('pace', '') ?? blank(0);
    // Without a saved time, a response may have ended just now. A restore forgets the requests made since its backup.
    this.#lastEnd = Math.max(this.#saved.restingSince ?? now, Math.min(restoredAt, now));
    if (hadWork && this.#saved.restingSince === undefined) {
      this.#saved.restarts++;
      this.rest();
    }
    this.#carefulRequests = this.#saved.restarts >= CAREFUL_AFTER_RESTARTS ? CAREFUL_REQUESTS : 0;
  }

  /** The object keeps dying, perhaps of one page: requests go one at a time, and each is saved. */
  get isCareful(): boolean {
    return this.#carefulRequests > 0;
  }

  get lastGapMs(): number | null {
    return this.#saved.last?.gapMs ?? null;
  }

  /** When the last gap, any Retry-After and every block are over, so that nothing here still binds a request. */
  get bindsUntil(): number {
    const { hold, health } = this.#saved;
    const blockEnds = Object.values(health).map(({ block }) => block?.until ?? 0);
    return Math.max(this.gapEnd(this.lastGapMs ?? 0), hold?.until ?? 0, ...blockEnds);
  }

  /** The longest gap that any crawl at work here asks for. The last crawl's own may since have been edited. */
  gapMs(jobs: Job[]): number {
    const { last } = this.#saved;
    let gapMs = last
      ? jobs.some(({ snapshot }) => snapshot.crawl === last.crawl)
        ? last.crawlDelayMs
        : last.gapMs
      : 0;
    for (const job of jobs) gapMs = Math.max(gapMs, job.gapMs);
    return gapMs;
  }

  gapEnd(gapMs: number): number {
    // The clock counts whole milliseconds, so one more makes sure of the gap.
    return gapMs > 0 ? this.#lastEnd + Math.ceil(gapMs) + 1 : 0;
  }

  blockOn(site: string, now: number): Block | null {
    const [hold, own] = [this.#saved.hold, this.healthOf(site)?.block];
    const longer = (hold?.until ?? 0) >= (own?.until ?? 0) ? hold : own;
    return longer && longer.until > now ? longer : null;
  }

  healthOf(site: string): Health | undefined {
    return Object.hasOwn(this.#saved.health, site) ? this.#saved.health[site] : undefined;
  }

  /** Saves nothing in the usual case: a restarted object waits one gap instead. */
  noteGap(job: Job): void {
    const last = { crawl: job.snapshot.crawl, gapMs: job.gapMs, crawlDelayMs: job.crawlDelayMs ?? 0 };
    const before = this.#saved.last;
    const mustSave =
      this.#saved.restingSince !== undefined ||
      last.gapMs !== before?.gapMs ||
      last.crawlDelayMs !== before.crawlDelayMs;
    this.#saved.last = last;
    this.#saved.restingSince = undefined;
    if (mustSave) this.#save();
  }

  /** Of a deleted crawl's gap, only the default's worth and what the site itself asked for still bind. */
  forget(crawl: string): void {
    const { last } = this.#saved;
    if (last?.crawl !== crawl || last.gapMs === last.crawlDelayMs) return;
    // Each scrape is a crawl that is deleted at once, and the next must still wait its turn.
    last.gapMs = Math.max(last.crawlDelayMs ?? 0, Math.min(last.gapMs, DEFAULT_DELAY_MS));
    this.#save();
  }

  noteEnd(now: number): void {
    this.#lastEnd = now;
    this.#requestsSinceRestart++;
    if (this.#carefulRequests > 0) this.#carefulRequests--;
  }

  /** Before a long wait, in which the object may be evicted. */
  rest(): void {
    if (this.#saved.restingSince !== undefined) return;
    this.#saved.restingSince = this.#lastEnd;
    this.#save();
  }

  /** A saved batch alone proves nothing: the page that brought the object down may be among those still to repeat. */
  noteProgress(isDone: boolean): void {
    if (this.#saved.restarts === 0 || !(isDone || this.#requestsSinceRestart > CAREFUL_REQUESTS)) return;
    this.#saved.restarts = 0;
    this.#save();
  }

  noteSuccess(site: string): void {
    if (!this.healthOf(site)) return;
    delete this.#saved.health[site];
    this.#save();
  }

  noteFailure(site: string, health: Health, hold?: Block): void {
    this.#saved.health[site] = health;
    if (hold && hold.until > (this.#saved.hold?.until ?? 0)) this.#saved.hold = hold;
    this.#save();
  }

  /** Storage has been emptied. The time of the last response stays in memory, for a crawl that asks for a longer gap. */
  reset(): void {
    this.#saved = blank(this.#lastEnd);
    this.#carefulRequests = 0;
  }

  #save(): void {
    this.#storage.write('pace', '', this.#saved);
  }
}
