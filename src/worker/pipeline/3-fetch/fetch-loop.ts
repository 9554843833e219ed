import { isKnownBody } from '../../../core/crawl/readable.ts';
import { isSitemap } from '../../../core/crawl/url-records.ts';
import { isMemoryTight } from '../../platform/allowance.ts';
import type { HostContext } from './context.ts';
import { perform } from './request/perform.ts';
import { closeBatch } from './results/close-batch.ts';
import { LAPSE_MS, type OpenBatch } from './results/open-batch.ts';
import type { Job } from './schedule/job.ts';
import { nextStep, type Step } from './schedule/scheduler.ts';

/** The most requests that a crash can repeat. */
const UNSAVED_REQUESTS = 50;
const BATCH_BYTES = 4 * 1024 * 1024;
/** Past this, the object may be evicted, so nothing may be left in memory. */
const LONGEST_UNSAVED_WAIT_MS = 5000;
const POLL_MS = 500;
/** A sitemap's size is not kept, so each counts as a large one. */
const SITEMAP_BYTES = 10 * 1024 * 1024;
/** Reading a changed page and its stored body in full, against the fast pass. */
const FULL_READING = 10;
/** One alarm stays far inside its limits on subrequests, wall time and CPU. The clock does not see CPU, so bytes stand for it. */
export const LOOP_LIMITS = { requests: 800, ms: 240_000, bytes: 200 * 1024 * 1024 };
/** With those for pages that are still in a browser. */
const MOST_REQUESTS = 5000;

/**
 * Over all hosts in the isolate, batches close for their age this far apart, so that many hosts at once do not mean many
 * small batches. The spacing shrinks to nothing as a batch grows old: at a fixed age, all would close in one burst.
 */
const BETWEEN_AGED_BATCHES_MS = 250;
const LONGEST_PUT_OFF_MS = 30_000;
let lastAgedAt = 0;

function isAged(ageMs: number, limitMs: number, now: number): boolean {
  const mayWait = limitMs > 0 && now - lastAgedAt < BETWEEN_AGED_BATCHES_MS * (1 - ageMs / LONGEST_PUT_OFF_MS);
  if (ageMs < limitMs || mayWait) return false;
  lastAgedAt = now;
  return true;
}

const NEVER = Number.POSITIVE_INFINITY;

/** Every page waits for robots.txt, for a sign-in, and for the page that shows whether that has helped. */
const goesAlone = ({ rules, isForSession, task }: Step): boolean =>
  rules === null || isForSession || task.doubt !== undefined;

/** The work of one alarm: requests in their turn, and batches closed in time. */
export class FetchLoop {
  readonly #host: HostContext;
  readonly #startedAt = Date.now();
  #countedUntil = this.#startedAt;
  #requests = 0;
  #bytes = 0;
  #inFlight = 0;
  #isAlone = false;
  #failure: { error: unknown } | undefined;
  #wake: (() => void) | undefined;
  #timer: { id: ReturnType<typeof setTimeout>; at: number } | undefined;
  /** When the next alarm is due. It is undefined until the loop is over, and null if there is no more work. */
  nextAlarm: number | null | undefined;

  constructor(host: HostContext) {
    this.#host = host;
  }

  /** Something has changed: look again. */
  nudge(): void {
    this.#wake?.();
  }

  async work(): Promise<void> {
    try {
      while (this.nextAlarm === undefined) await this.#turn(Date.now());
    } finally {
      // The next loop must not begin a request while one of these is open.
      while (this.#inFlight > 0) await this.#sleep(POLL_MS);
      if (this.#timer) clearTimeout(this.#timer.id);
      this.#countTime();
    }
  }

  #turn(now: number): Promise<void> | undefined {
    if (this.#failure) throw this.#failure.error;
    const { pace, settings, renders } = this.#host;
    const isOver =
      this.#requests >= LOOP_LIMITS.requests ||
      this.#bytes >= LOOP_LIMITS.bytes ||
      now - this.#startedAt >= LOOP_LIMITS.ms;
    if (renders.size > 0) this.#tendRenders(now, isOver);
    // A loop that is over still makes the requests that its pages in a browser wait for.
    const isFinishing = isOver && renders.active > 0;
    const takesPages = !isFinishing && !renders.isFull && !(pace.isCareful && renders.size > 0);
    const jobs = this.#host.jobs.busy;
    const step = nextStep(this.#host, jobs, now, takesPages);
    const nextAt = Math.min(
      step?.at ?? NEVER,
      isOver && !isFinishing && renders.size > 0 ? now : NEVER,
      ...jobs.map(({ snapshot }) =>
        snapshot.deadline !== null && snapshot.deadline > now ? snapshot.deadline : NEVER,
      ),
    );
    const isIdle = this.#inFlight === 0 && (isOver ? !isFinishing : renders.size === 0);

    const unsaved = jobs.reduce((total, { batches }) => batches.reduce((sum, batch) => sum + batch.requests, total), 0);
    const mustSaveAll =
      unsaved + this.#inFlight + renders.size >= UNSAVED_REQUESTS ||
      pace.isCareful ||
      (isIdle && nextAt - now > LONGEST_UNSAVED_WAIT_MS);
    for (const job of jobs) for (const { hold } of job.batches) hold.add(0, now + LAPSE_MS);
    for (const job of jobs) {
      const [batch] = job.batches;
      if (batch && (mustSaveAll || this.#isDue(job, batch, now, isIdle ? (step?.at ?? now) : now)))
        return this.#close(job, batch);
    }

    const mayStart =
      step !== null && (!isOver || (isFinishing && this.#requests < MOST_REQUESTS)) && this.#hasLane(jobs, step);
    if (mayStart && step.at <= now) return this.#start(step);
    if (!isIdle) return this.#sleep(mayStart ? Math.min(nextAt - now, POLL_MS) : POLL_MS);
    if (!isOver && nextAt - now <= Math.min(settings.maxSleepMs, LONGEST_UNSAVED_WAIT_MS))
      return this.#sleep(nextAt - now);

    if (nextAt - now > LONGEST_UNSAVED_WAIT_MS && (step !== null || (pace.lastGapMs ?? 0) > LONGEST_UNSAVED_WAIT_MS))
      pace.rest();
    this.nextAlarm = nextAt === NEVER ? null : nextAt;
    return undefined;
  }

  #tendRenders(now: number, isOver: boolean): void {
    const { renders } = this.#host;
    this.#requests += renders.work.requests;
    this.#bytes += renders.work.bytes;
    renders.work = { requests: 0, bytes: 0 };
    renders.tend(this.#host, now, !isOver, (error) => {
      if (error !== undefined) this.#failure = { error };
      this.nudge();
    });
  }

  /** `lookAt` is the next moment at which the batch could be closed if it is not closed now. */
  #isDue(job: Job, batch: OpenBatch, now: number, lookAt: number): boolean {
    const isDone = batch.finished.length === job.tasks.size || job.snapshot.status !== 'running';
    const ageMs = Math.min(job.batchAgeMs, this.#host.settings.maxBatchMs);
    return (
      isDone ||
      batch.isDocument ||
      job.batches.length > 1 ||
      batch.bytes >= BATCH_BYTES ||
      isMemoryTight() ||
      isAged(lookAt - batch.openedAt, ageMs, now)
    );
  }

  #hasLane(jobs: Job[], step: Step): boolean {
    const { pace } = this.#host;
    if (this.#inFlight === 0) return true;
    if (goesAlone(step) || this.#isAlone || pace.isCareful || pace.gapMs(jobs) > 0) return false;
    return jobs.every((job) => this.#inFlight < job.snapshot.options.concurrency && !pace.healthOf(job.site));
  }

  #start(step: Step): undefined {
    this.#host.storage.confirmCurrent();
    step.job.lastTurn = this.#startedAt + ++this.#requests / (LOOP_LIMITS.requests + 1);
    this.#inFlight++;
    this.#isAlone = goesAlone(step);
    perform(this.#host, step)
      .catch((error: unknown) => {
        this.#failure = { error };
      })
      .finally(() => {
        this.#inFlight--;
        this.#isAlone = false;
        this.nudge();
      });
    return undefined;
  }

  #close(job: Job, batch: OpenBatch): Promise<void> {
    for (const { task, result } of batch.finished)
      this.#bytes +=
        (result.content?.bytes ?? (isSitemap(task) ? SITEMAP_BYTES : 0)) *
        (result.content?.digest && !isKnownBody(task.known, result.content) ? FULL_READING : 1);
    this.#countTime();
    return closeBatch(this.#host, job, batch);
  }

  #countTime(): void {
    const now = Date.now();
    this.#host.usage.objectSeconds += (now - this.#countedUntil) / 1000;
    this.#countedUntil = now;
  }

  /** It may end early. Timers are dear, so one that is already set and due no later is used again. */
  #sleep(ms: number): Promise<void> {
    const at = Date.now() + ms;
    if (!this.#timer || this.#timer.at > at) {
      if (this.#timer) clearTimeout(this.#timer.id);
      const id = setTimeout(() => {
        this.#timer = undefined;
        this.nudge();
      }, ms);
      this.#timer = { id, at };
    }
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }
}
