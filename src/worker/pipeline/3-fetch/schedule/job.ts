import { isSignedInAt } from '../../../../core/crawl/logins.ts';
import type { CrawlSnapshot, Lease, LeaseRange, Outcome } from '../../../../core/crawl/messages.ts';
import { DEFAULT_DELAY_MS, optionsSchema } from '../../../../core/crawl/options.ts';
import { dropSecrets } from '../../../../core/crawl/secrets.ts';
import type { Standing } from '../../../../core/crawl/standing.ts';
import type { Wall } from '../../../../core/crawl/states.ts';
import { upgradeSnapshot } from '../../../../core/crawl/upgrade.ts';
import { isSitemap } from '../../../../core/crawl/url-records.ts';
import { type SavedWatch, sittingOf, Watch } from '../../../../core/crawl/watch.ts';
import { awaitsReading } from '../../../../core/documents/kinds.ts';
import { RenderLessons, type SavedRenderLessons } from '../../../../core/render/lessons.ts';
import { originOf } from '../../../../core/url/parts.ts';
import { compilePatterns } from '../../../../core/url/patterns.ts';
import { type SavedSession, Session } from '../login/session.ts';
import type { PendingLoad } from '../render/loads.ts';
import { Cookies, type SavedCookies } from '../request/cookies.ts';
import { cacheKeyOf } from '../results/link-cache.ts';
import { OpenBatch } from '../results/open-batch.ts';
import { Frontier, type Task } from './frontier.ts';

/** What a round has found out about one origin. */
interface OriginNotes {
  crawlDelayMs?: number;
  robotsHash?: string;
  robotsFailures?: number;
  /** Its robots.txt was fetched in this round. */
  isRead?: true;
  /** Where its robots.txt has redirected to so far. */
  robotsAt?: { url: string; hops: number; askAgainAt?: number };
  /** Why robots.txt could not be had. */
  unreachable?: string;
}

export interface SavedJob {
  site: string;
  /** The name of the object that holds the job. */
  object: string;
  orders: CrawlSnapshot;
  seedOrigins: string[];
  /** Every lease below `floor` has been received, and so have those in `seen`. */
  floor: number;
  seen: number[];
  tasks: Task[];
  origins: Record<string, OriginNotes>;
  /** Why the site was given up for this round. */
  givenUp?: string;
  wall?: Wall;
  watch?: SavedWatch;
  cookies?: SavedCookies;
  session?: SavedSession;
  renderLessons?: SavedRenderLessons;
  browserMs?: number;
}

export const jobName = (crawl: string, site: string): string => `${crawl} ${site}`;
export const isNewer = (a: CrawlSnapshot, b: CrawlSnapshot): boolean =>
  (a.epoch - b.epoch || a.scopeVersion - b.scopeVersion) > 0;

/** One crawl's work on one site. */
export class Job {
  readonly site: string;
  readonly frontier = new Frontier();
  readonly cookies: Cookies;
  readonly watch: Watch;
  /** Every task whose result is not yet saved: waiting, in flight or in an open batch. */
  readonly tasks: Set<Task>;
  /** Oldest first. New results join the last, unless it is being saved. */
  readonly batches: OpenBatch[] = [];
  /** Sitemaps that are in a result, and origins whose own are. It is not saved, since that result may not be. */
  readonly announced = new Set<string>();
  object: string;
  snapshot: CrawlSnapshot;
  seedOrigins: string[];
  origins: Record<string, OriginNotes>;
  givenUp: string | undefined;
  wall: Wall | undefined;
  session: Session | undefined;
  /** How long results may wait. It starts short, so that a crawl shows progress at once, and grows to save writes. */
  batchAgeMs: number;
  /** When it last had a turn, counted in requests. */
  lastTurn = 0;
  /** Its crawl was deleted. */
  isForgotten = false;
  /** It has never been saved. */
  isNew = false;
  /** Requests of pages that are being rendered, here or on another host. */
  loads: PendingLoad[] = [];
  readonly renderLessons: RenderLessons;
  /** Its pages' time in a browser: in this round, and since the last batch. */
  browserMs: number;
  unreportedBrowserMs = 0;
  #floor: number;
  readonly #seen: Set<number>;
  #mayHoldStale = true;
  #sealed: OpenBatch | undefined;

  constructor(saved: SavedJob) {
    this.site = saved.site;
    this.object = saved.object;
    this.snapshot = upgradeSnapshot(saved.orders);
    this.seedOrigins = saved.seedOrigins;
    this.origins = saved.origins;
    this.givenUp = saved.givenUp;
    this.wall = saved.wall;
    this.watch = new Watch(this.snapshot, saved.watch);
    this.cookies = new Cookies(saved.cookies);
    this.session = saved.session && new Session(saved.session);
    this.renderLessons = new RenderLessons(saved.renderLessons);
    this.browserMs = saved.browserMs ?? 0;
    this.tasks = new Set(saved.tasks);
    this.frontier.add(saved.tasks);
    this.#floor = saved.floor;
    this.#seen = new Set(saved.seen);
    // An object that is evicted again and again must save something each time.
    this.batchAgeMs = saved.tasks.length > 0 ? 0 : 1000;
  }

  static begin(snapshot: CrawlSnapshot, site: string): Job {
    const blank = { seedOrigins: [], floor: 0, seen: [], tasks: [], origins: {} };
    return Object.assign(new Job({ site, object: site, orders: snapshot, ...blank }), { isNew: true });
  }

  get name(): string {
    return jobName(this.snapshot.crawl, this.site);
  }

  get crawlDelayMs(): number | null {
    let longest: number | null = null;
    for (const { crawlDelayMs } of Object.values(this.origins)) {
      if (crawlDelayMs !== undefined && crawlDelayMs <= this.snapshot.options.maxCrawlDelayMs)
        longest = Math.max(longest ?? 0, crawlDelayMs);
    }
    return longest;
  }

  get gapMs(): number {
    const { delayMs } = this.snapshot.options;
    return delayMs === null ? (this.crawlDelayMs ?? DEFAULT_DELAY_MS) : Math.max(delayMs, this.crawlDelayMs ?? 0);
  }

  /** A sign-in that has failed is a wall, whatever the pages have shown. */
  get standing(): Standing | undefined {
    const { standing } = this.watch;
    if (!this.wall) return standing;
    const wall = { type: this.wall, detail: this.givenUp ?? '' };
    return { sitting: sittingOf(this.snapshot), answers: (standing?.answers ?? 0) + 1, isWell: false, wall };
  }

  notesOn(origin: string): OriginNotes {
    this.origins[origin] ??= {};
    return this.origins[origin];
  }

  /** Undefined unless `login` holds for the URL. */
  sessionAt(url: string): Session | undefined {
    if (!isSignedInAt(this.snapshot.options, this.seedOrigins, url)) return undefined;
    this.session ??= new Session();
    return this.session;
  }

  /** Answers whether the snapshot was news. */
  update(snapshot: CrawlSnapshot): boolean {
    // An idle job is saved without its secrets, and those change only with the epoch.
    const { options, basicLogins } = snapshot;
    if (snapshot.epoch === this.snapshot.epoch) this.snapshot = { ...this.snapshot, options, basicLogins };
    if (!isNewer(snapshot, this.snapshot)) return false;
    if (snapshot.round !== this.snapshot.round) {
      this.origins = {};
      this.browserMs = 0;
      this.announced.clear();
      this.givenUp = undefined;
      this.wall = undefined;
      this.session = this.session?.forNextRound();
    }
    if (snapshot.loginEdits !== this.snapshot.loginEdits) {
      this.session = undefined;
      if (this.wall) this.givenUp = this.wall = undefined;
    }
    this.#mayHoldStale ||= snapshot.epoch !== this.snapshot.epoch;
    this.snapshot = snapshot;
    this.watch.update(snapshot);
    return true;
  }

  /** Answers false for a lease that it has had before. */
  accept({ id, object, floor, epoch, seedOrigins, items }: Lease): boolean {
    if (id < this.#floor || this.#seen.has(id)) return false;
    const isLatest = [...this.#seen].every((each) => each < id);
    this.object = object;
    this.#seen.add(id);
    this.#floor = Math.max(this.#floor, floor);
    for (const each of this.#seen) if (each < this.#floor) this.#seen.delete(each);
    while (this.#seen.delete(this.#floor)) this.#floor++;
    // Seeds are dropped only with a new epoch, and leases of one epoch may come in any order.
    const isFirstOfEpoch = epoch === this.snapshot.epoch && ![...this.tasks].some((task) => task.epoch === epoch);
    const earlier = isFirstOfEpoch && isLatest ? [] : this.seedOrigins;
    if (epoch >= this.snapshot.epoch) this.seedOrigins = [...new Set([...earlier, ...seedOrigins])];
    const tasks = items.map((item) => ({ ...item, lease: id, epoch }));
    for (const task of tasks) this.tasks.add(task);
    this.frontier.add(tasks);
    this.#mayHoldStale ||= epoch !== this.snapshot.epoch;
    return true;
  }

  missing({ floor, nextLease }: LeaseRange): number[] {
    const ids: number[] = [];
    for (let id = Math.max(floor, this.#floor); id < nextLease; id++) if (!this.#seen.has(id)) ids.push(id);
    return ids;
  }

  /** Puts back a task that needs another request. */
  putBack(task: Task): void {
    this.frontier.addFirst(task);
    this.#mayHoldStale ||= task.epoch !== this.snapshot.epoch;
  }

  /**
   * Gives back what was leased before a pause, cancel or edit, and everything once the round's time is up.
   * A task that has been requested stays, with its budget and its count of tries, unless it may not be tried again.
   * One that a pattern now rules out is given back too, and not failed, so that undoing the edit finds it again.
   */
  returnStale(now: number): void {
    const { status, deadline, epoch, options } = this.snapshot;
    const isOver = status === 'cancelled' || (deadline !== null && now >= deadline);
    if (!isOver && !this.#mayHoldStale) return;
    this.#mayHoldStale = false;
    const refuse = compilePatterns(options.include, options.exclude);
    const mayStay = (task: Task): boolean =>
      task.epoch === epoch || (task.at !== undefined && (task.seed === true || refuse(task.url) === null));
    for (const task of this.frontier.takeAll((each) => isOver || !mayStay(each))) {
      this.finish(task, (isOver && task.lastFailure) || { state: 'returned' }, now);
    }
  }

  finish(task: Task, outcome: Outcome, now: number, frame?: Uint8Array): void {
    const cacheKey = cacheKeyOf(this.snapshot);
    const isDocument = frame !== undefined && outcome.content !== undefined && awaitsReading(outcome.content);
    let batch = this.batches.at(-1);
    if (!batch || isDocument || batch.isDocument || batch === this.#sealed || batch.cacheKey !== cacheKey) {
      batch = Object.assign(new OpenBatch(cacheKey, this.snapshot.options.dedupe, now, this.snapshot.linkRules), {
        isDocument,
      });
      // A document leaves at once, and the pages around it stay together.
      this.batches[isDocument ? 'unshift' : 'push'](batch);
    }
    const isAnswer = task.at !== undefined && outcome.state !== 'returned' && outcome.state !== 'skipped';
    const held = isAnswer && !isSitemap(task) ? this.watch.note(task, outcome) : undefined;
    batch.add(task, { ...outcome, sight: undefined, held }, this.origins[originOf(task.url)]?.robotsHash, frame, now);
  }

  /** Nothing more joins this batch. */
  seal(batch: OpenBatch): void {
    this.#sealed = batch;
  }

  /** A host that is done may never hear that the crawl was deleted, so it keeps no login. */
  toSaved(): SavedJob {
    const { site, object, seedOrigins, origins, givenUp, wall } = this;
    const snapshot =
      this.tasks.size > 0
        ? this.snapshot
        : { ...this.snapshot, options: dropSecrets(optionsSchema, this.snapshot.options), basicLogins: undefined };
    return {
      site,
      object,
      orders: snapshot,
      seedOrigins,
      origins,
      givenUp,
      wall,
      watch: this.watch.toSaved(),
      renderLessons: this.renderLessons.toSaved(),
      browserMs: this.browserMs || undefined,
      floor: this.#floor,
      seen: [...this.#seen],
      tasks: [...this.tasks],
      cookies: this.cookies.save(),
      session: this.session?.toSaved(this.tasks.size === 0),
    };
  }
}
