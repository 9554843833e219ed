// A job's use of what it has learned about traps.

import type { Content } from '../../../../core/crawl/messages.ts';
import type { Refusal } from '../../../../core/crawl/states.ts';
import { isSitemap } from '../../../../core/crawl/url-records.ts';
import type { PageReading } from '../../../../core/html/read-page.ts';
import { type Lead, Lessons, type SavedLessons } from '../../../../core/traps/lessons.ts';
import { firstMatching } from '../../../../core/url/patterns.ts';
import type { HostStorage } from '../storage.ts';
import type { Task } from './frontier.ts';
import type { Job } from './job.ts';

const leadOf = ({ url, key = url, strayFrom }: Task): Lead => ({ key, strayFrom });

/** Each job's lessons: read on first use, and saved with the batch that holds the pages that taught them. */
export class Traps {
  readonly #storage: HostStorage;
  readonly #lessons = new WeakMap<Job, Lessons>();
  readonly #unsaved = new WeakSet<Job>();

  constructor(storage: HostStorage) {
    this.#storage = storage;
  }

  refuse(job: Job, task: Task): Refusal | null {
    const { options, trusted } = job.snapshot;
    const isExempt = task.seed || task.known || task.at !== undefined || task.errand || isSitemap(task);
    if (options.traps === 'off' || isExempt) return null;
    const detail = this.#of(job).judge(leadOf(task));
    return detail === null || firstMatching(trusted)(task.url) !== null ? null : { reason: 'trap', detail };
  }

  /** Answers whether the page is barren. One that has not changed stays what it was. */
  learn(job: Job, task: Task, { hash, fingerprint, title = '' }: Content, reading: PageReading | null): boolean {
    if (job.snapshot.options.traps === 'off') return false;
    if (task.known?.fingerprint === fingerprint || task.known?.hash === hash) return task.known.barren === true;
    this.#unsaved.add(job);
    const blocks = reading && [title, ...reading.blocks];
    return this.#of(job).learn(leadOf(task), { url: task.url, fingerprint, blocks });
  }

  save(job: Job): void {
    if (this.#unsaved.delete(job)) this.#storage.write('lessons', job.name, this.#of(job).toSaved());
  }

  #of(job: Job): Lessons {
    const lessons = this.#lessons.get(job) ?? new Lessons(this.#storage.read<SavedLessons>('lessons', job.name));
    this.#lessons.set(job, lessons);
    return lessons;
  }
}
