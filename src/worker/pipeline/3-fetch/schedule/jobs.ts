import type { Orders } from '../../../../core/crawl/messages.ts';
import type { HostStorage } from '../storage.ts';
import { isNewer, Job, jobName, type SavedJob } from './job.ts';

const RECENT_CRAWLS = 50;

/** A host's jobs. Those with tasks are in memory; the others keep their cookies and lease ids in storage until needed. */
export class Jobs {
  readonly #storage: HostStorage;
  readonly #busy = new Map<string, Job>();
  readonly #storedAsIdle = new WeakSet<Job>();
  /** A signal can overtake the delivery that it concerns. Null marks a deleted crawl. */
  readonly #signals = new Map<string, Orders | null>();
  /** Kept so that a site whose links arrive a few at a time is not read back for each. */
  #lastIdle: Job | undefined;

  constructor(storage: HostStorage) {
    this.#storage = storage;
    for (const name of storage.names('job')) {
      const job = new Job(storage.read('job', name) as SavedJob);
      this.#busy.set(name, job);
    }
  }

  get busy(): Job[] {
    return [...this.#busy.values()];
  }

  /** The job under its newest orders, or null if its crawl was deleted. It is kept only once it is saved. */
  open(given: Orders, site: string): Job | null {
    const signalled = this.#signals.get(given.crawl);
    if (signalled === null) return null;
    const orders = signalled && isNewer(signalled, given) ? signalled : given;
    const name = jobName(orders.crawl, site);
    const job =
      this.#busy.get(name) ??
      (this.#lastIdle?.name === name ? this.#lastIdle : this.#readIdle(name)) ??
      Job.begin(orders, site);
    job.obey(orders);
    return job;
  }

  save(job: Job): void {
    if (job.isForgotten) return;
    const isIdle = job.tasks.size === 0;
    this.#storage.atomically(() => {
      if (isIdle !== this.#storedAsIdle.has(job)) this.#storage.delete(isIdle ? 'job' : 'idle-job', job.name);
      this.#storage.write(isIdle ? 'idle-job' : 'job', job.name, job.toSaved());
    });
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
  signal(orders: Orders): boolean {
    const known = this.#signals.get(orders.crawl);
    if (known === undefined || (known && isNewer(orders, known))) this.#remember(orders.crawl, orders);
    const changed = this.busy.filter((job) => job.orders.crawl === orders.crawl && job.obey(orders));
    for (const job of changed) this.save(job);
    return changed.length > 0;
  }

  forget(crawl: string): void {
    this.#remember(crawl, null);
    this.#lastIdle = undefined;
    for (const job of this.busy.filter(({ orders }) => orders.crawl === crawl)) {
      job.isForgotten = true;
      for (const run of job.runs) run.hold.release();
      this.#busy.delete(job.name);
    }
    for (const kind of ['job', 'idle-job', 'run', 'lessons', 'errand'] as const) {
      for (const name of this.#storage.names(kind, `${crawl} `)) this.#storage.delete(kind, name);
    }
  }

  #remember(crawl: string, orders: Orders | null): void {
    this.#signals.set(crawl, orders);
    if (this.#signals.size > RECENT_CRAWLS) this.#signals.delete(this.#signals.keys().next().value as string);
  }

  #readIdle(name: string): Job | undefined {
    const saved = this.#storage.read<SavedJob>('idle-job', name);
    const job = saved && new Job(saved);
    if (job) this.#storedAsIdle.add(job);
    return job;
  }
}
