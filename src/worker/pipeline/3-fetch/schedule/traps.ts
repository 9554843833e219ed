// A job's use of what it has learned about traps, views and lists.

import type { Content, Outcome } from '../../../../core/crawl/messages.ts';
import { isKnownBody } from '../../../../core/crawl/readable.ts';
import type { Refusal } from '../../../../core/crawl/states.ts';
import { isSitemap } from '../../../../core/crawl/url-records.ts';
import type { PageReading } from '../../../../core/html/read-page.ts';
import { type Lead, Lessons, type SavedLessons } from '../../../../core/traps/lessons.ts';
import type { Sample } from '../../../../core/traps/views.ts';
import { dedupeKey } from '../../../../core/url/key.ts';
import { firstMatching } from '../../../../core/url/patterns.ts';
import { isReported } from '../results/link-cache.ts';
import type { HostStorage } from '../storage.ts';
import type { Task } from './frontier.ts';
import type { Job } from './job.ts';

/** Of a sitemap's URLs, this many are enough to meet its shapes. */
const VOUCHED_A_SITEMAP = 2000;

type Lesson = Pick<Outcome, 'barren' | 'role' | 'reopens'>;

const leadOf = ({ url, key = url, strayFrom }: Task): Lead => ({ key, strayFrom });

function sampleOf(job: Job, task: Task, content: Content, reading: PageReading | null, links: string[]): Sample {
  const { dedupe, metaRobots } = job.snapshot.options;
  const { key } = leadOf(task);
  const canonical = content.canonical && dedupeKey(content.canonical, dedupe);
  return {
    key,
    url: task.url,
    fingerprint: content.fingerprint,
    blocks: reading && {
      *[Symbol.iterator]() {
        yield content.title ?? '';
        yield* reading.eachBlock();
      },
    },
    makeUp: reading ?? undefined,
    isNoindex: content.noindex === true && metaRobots === 'obey',
    canonical: canonical === key ? undefined : canonical,
    links,
    newLinks: () => links.filter((link) => !isReported(job, link)).map((link) => dedupeKey(link, dedupe)),
  };
}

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
    if (options.traps === 'off' || isExempt || task.wanted === 'reopened') return null;
    const lessons = this.#of(job);
    const lead = leadOf(task);
    const detail =
      lessons.judge(lead) ?? (task.wanted ? null : lessons.views.judge(lead.key, options.metaRobots === 'obey'));
    return detail === null || firstMatching(trusted)(task.url) !== null ? null : { reason: 'trap', detail };
  }

  /** A page that has not changed stays what it was. */
  learn(job: Job, task: Task, content: Content, reading: PageReading | null, links: string[]): Lesson {
    const { known } = task;
    if (job.snapshot.options.traps === 'off') return {};
    if (known && isKnownBody(known, content)) return { barren: known.barren, role: known.role };
    const isSame = known?.fingerprint === content.fingerprint;
    // A history may link to a new version, and an end of noindex makes a page.
    const mayTeach = known?.role ? known.role === 'view' : known?.noindex && !content.noindex;
    if (isSame && !mayTeach) return { barren: known.barren, role: known.role };
    this.#unsaved.add(job);
    const lessons = this.#of(job);
    const sample = sampleOf(job, task, content, reading, links);
    const { role, reopens } = this.#find(lessons, task, sample);
    // What a view shows must still be new on the page itself.
    const isBarren = isSame ? known.barren : role === 'view' || lessons.learn(leadOf(task), sample);
    return { barren: isBarren || undefined, role, reopens };
  }

  /** Answers other than pages teach something too. */
  learnFrom(job: Job, task: Task, { state, response, redirectTo, links = [] }: Outcome): void {
    const { traps, dedupe } = job.snapshot.options;
    const isRefusal = state === 'redirected' || [401, 403, 404].includes(response?.status ?? 0);
    if (traps === 'off' || (isSitemap(task) ? links.length === 0 : !isRefusal || task.known)) return;
    const { views } = this.#of(job);
    const isNewTarget = redirectTo !== undefined && !isReported(job, redirectTo);
    if (isSitemap(task)) {
      const step = Math.ceil(links.length / VOUCHED_A_SITEMAP);
      for (const link of links.filter((_, at) => at % step === 0)) views.vouchFor(dedupeKey(link, dedupe));
    } else if (!views.learnRefusal(leadOf(task).key, isNewTarget ? dedupeKey(redirectTo, dedupe) : undefined)) return;
    this.#unsaved.add(job);
  }

  save(job: Job): void {
    if (this.#unsaved.delete(job)) this.#storage.write('lessons', job.name, this.#of(job).toSaved());
  }

  #find({ views }: Lessons, { known, seed, wanted }: Task, sample: Sample): Lesson {
    if (seed || wanted) {
      views.notePage(sample, !sample.isNoindex);
      return {};
    }
    return known ? views.learnAgain(sample, known) : views.learn(sample);
  }

  #of(job: Job): Lessons {
    const lessons = this.#lessons.get(job) ?? new Lessons(this.#storage.read<SavedLessons>('lessons', job.name));
    this.#lessons.set(job, lessons);
    return lessons;
  }
}
