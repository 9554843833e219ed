import type { CrawlSnapshot } from '../../../../core/crawl/messages.ts';
import { upgradeSnapshot } from '../../../../core/crawl/upgrade.ts';
import type { HostStorage } from '../storage.ts';
import { isNewer, Job, jobName, type SavedJob } from './job.ts';

const RECENT_CRAWLS = 50;

/** A host's jobs. Those with tasks are in memory; the others keep their cookies and lease ids in storage until needed. */
export class Jobs {
  readonly #storage: HostStorage;
  readonly #busy = new Map<string, Job>();
  readonly #storedAsIdle = new WeakSet<Job>();
  /** A signal can overtake the delivery that it concerns. Null marks a deleted crawl. */
  readonly #signals = new Map<string, CrawlSnapshot | null>();
  /** Kept so that a site whose links arrive a few at a time is not read back for each. */
  #lastIdle: Job | undefined;
  /** Idle jobs that are signed in. Their sessions are not stored, and each would sign in again for its next few links. */
  readonly #signedIn = new Map<string, Job>();
  /** Jobs that have had requests from a browser. One that has nothing else is never stored. */
  readonly #loading = new Map<string, Job>();

  constructor(storage: HostStorage) {
    this.#storage = storage;
    for (const name of storage.names('job')) {
      const job = new Job(storage.read('job', name) as SavedJob);
      this.#busy.set(name, job);
    }
  }

  get busy(): Job[] {
    const busy = [...this.#busy.values()];
    for (const job of this.#loading.values()) if (job.loads.length > 0 && !busy.includes(job)) busy.push(job);
    return busy;
  }

  /** The job under its newest snapshot, or null if its crawl was deleted. It is kept only once it is saved. */
  open(sent: CrawlSnapshot, site: string): Job | null {
    const given = upgradeSnapshot(sent);
    const signalled = this.#signals.get(given.crawl);
    if (signalled === null) return null;
    const snapshot = signalled && isNewer(signalled, given) ? signalled : given;
    const name = jobName(snapshot.crawl, site);
    const job =
      this.#busy.get(name) ??
      this.#signedIn.get(name) ??
      this.#loading.get(name) ??
      (this.#lastIdle?.name === name ? this.#lastIdle : this.#readIdle(name)) ??
      Job.begin(snapshot, site);
    job.update(snapshot);
    return job;
  }

  openForLoads(snapshot: CrawlSnapshot, site: string): Job | null {
    const job = this.open(snapshot, site);
    if (this.#loading.size > RECENT_CRAWLS)
      for (const [name, { loads }] of this.#loading) if (loads.length === 0) this.#loading.delete(name);
    if (job) this.#loading.set(job.name, job);
    return job;
  }

  save(job: Job): void {
    const isIdle = job.tasks.size === 0;
    if (job.isForgotten || (isIdle && job.isNew && this.#loading.has(job.name))) return;
    job.isNew = false;
    this.#storage.atomically(() => {
      if (isIdle !== this.#storedAsIdle.has(job)) this.#storage.delete(isIdle ? 'job' : 'idle-job', job.name);
      this.#storage.write(isIdle ? 'idle-job' : 'job', job.name, job.toSaved());
    });
    this.#signedIn.delete(job.name);
    if (isIdle && job.session?.isOpen) this.#signedIn.set(job.name, job);
    if (this.#signedIn.size > RECENT_CRAWLS) this.#signedIn.delete(this.#signedIn.keys().next().value as string);
    if (isIdle) {
      this.#storedAsIdle.add(job);
      this.#busy.delete(job.name);
      this.#lastIdle = job;
    } else {
      this.#storedAsIdle.delete(job);
      this.#busy.set(job.name, job);
    }
  }

  /** Answers whether any job has work to hand back. */
  signal(sent: CrawlSnapshot): boolean {
    const snapshot = upgradeSnapshot(sent);
    const known = this.#signals.get(snapshot.crawl);
    if (known === undefined || (known && isNewer(snapshot, known))) this.#remember(snapshot.crawl, snapshot);
    const changed = this.busy.filter((job) => job.snapshot.crawl === snapshot.crawl && job.update(snapshot));
    for (const job of changed) this.save(job);
    return changed.length > 0;
  }

  forget(crawl: string): void {
    this.#remember(crawl, null);
    this.#lastIdle = undefined;
    for (const [name, { snapshot }] of this.#signedIn) if (snapshot.crawl === crawl) this.#signedIn.delete(name);
    for (const job of this.busy.filter(({ snapshot }) => snapshot.crawl === crawl)) {
      job.isForgotten = true;
      for (const batch of job.batches) batch.hold.release();
      for (const load of job.loads.splice(0)) load.resolve({ refusal: 'Its crawl was deleted.', isPassing: true });
      this.#busy.delete(job.name);
    }
    for (const [name, { snapshot }] of this.#loading) if (snapshot.crawl === crawl) this.#loading.delete(name);
    for (const kind of ['job', 'idle-job', 'run', 'lessons', 'errand', 'resource', 'supplier'] as const) {
      for (const name of this.#storage.names(kind, `${crawl} `)) this.#storage.delete(kind, name);
    }
  }

  #remember(crawl: string, snapshot: CrawlSnapshot | null): void {
    this.#signals.set(crawl, snapshot);
    if (this.#signals.size > RECENT_CRAWLS) this.#signals.delete(this.#signals.keys().next().value as string);
  }

  #readIdle(name: string): Job | undefined {
    const saved = this.#storage.read<SavedJob>('idle-job', name);
    const job = saved && new Job(saved);
    if (job) this.#storedAsIdle.add(job);
    return job;
  }
}
