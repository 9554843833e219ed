import { isSitemap } from '../../../core/crawl/records.ts';
import { isMemoryTight } from '../../platform/allowance.ts';
import type { Parts } from './context.ts';
import { perform } from './request/perform.ts';
import { closeRun } from './results/close-batch.ts';
import type { OpenRun } from './results/open-batch.ts';
import type { Job } from './schedule/job.ts';
import { nextStep, type Step } from './schedule/scheduler.ts';

/** The most requests that a crash can repeat. */
const UNSAVED_REQUESTS = 50;
const RUN_BYTES = 4 * 1024 * 1024;
/** Past this, the object may be evicted, so nothing may be left in memory. */
const LONGEST_UNSAVED_WAIT_MS = 5000;
const POLL_MS = 500;
/** A sitemap's size is not kept, so each counts as a large one. */
const SITEMAP_BYTES = 10 * 1024 * 1024;
/** One alarm stays far inside its limits on subrequests, wall time and CPU. The clock does not see CPU, so bytes stand for it. */
export const SHIFT = { requests: 800, ms: 240_000, bytes: 200 * 1024 * 1024 };

/**
 * Over all hosts in the isolate, runs close for their age this far apart, so that many hosts at once do not mean many
 * small runs. The spacing shrinks to nothing as a run grows old: at a fixed age, all would close in one burst.
 */
const BETWEEN_AGED_RUNS_MS = 250;
const LONGEST_PUT_OFF_MS = 30_000;
let lastAgedAt = 0;

function isAged(ageMs: number, limitMs: number, now: number): boolean {
  const mayWait = limitMs > 0 && now - lastAgedAt < BETWEEN_AGED_RUNS_MS * (1 - ageMs / LONGEST_PUT_OFF_MS);
  if (ageMs < limitMs || mayWait) return false;
  lastAgedAt = now;
  return true;
}

const NEVER = Number.POSITIVE_INFINITY;

/** The work of one alarm: requests in their turn, and runs closed in time. */
export class Shift {
  readonly #parts: Parts;
  readonly #startedAt = Date.now();
  #countedUntil = this.#startedAt;
  #requests = 0;
  #bytes = 0;
  #inFlight = 0;
  #isReadingRobots = false;
  #failure: { error: unknown } | undefined;
  #wake: (() => void) | undefined;
  #timer: { id: ReturnType<typeof setTimeout>; at: number } | undefined;
  /** When the next alarm is due. It is undefined until the shift is over, and null if there is no more work. */
  nextAlarm: number | null | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Something has changed: look again. */
  nudge(): void {
    this.#wake?.();
  }

  async work(): Promise<void> {
    try {
      while (this.nextAlarm === undefined) await this.#turn(Date.now());
    } finally {
      // The next shift must not begin a request while one of these is open.
      while (this.#inFlight > 0) await this.#sleep(POLL_MS);
      if (this.#timer) clearTimeout(this.#timer.id);
      this.#countTime();
    }
  }

  #turn(now: number): Promise<void> | undefined {
    if (this.#failure) throw this.#failure.error;
    const { pace, settings } = this.#parts;
    const jobs = this.#parts.jobs.busy;
    const step = nextStep(this.#parts, jobs, now);
    const isOver = this.#requests >= SHIFT.requests || this.#bytes >= SHIFT.bytes || now - this.#startedAt >= SHIFT.ms;
    const nextAt = Math.min(
      step?.at ?? NEVER,
      ...jobs.map(({ orders }) => (orders.deadline !== null && orders.deadline > now ? orders.deadline : NEVER)),
    );
    const isIdle = this.#inFlight === 0;

    const unsaved = jobs.reduce((total, { runs }) => runs.reduce((sum, run) => sum + run.requests, total), 0);
    const mustSaveAll =
      unsaved + this.#inFlight >= UNSAVED_REQUESTS ||
      pace.isCareful ||
      (isIdle && nextAt - now > LONGEST_UNSAVED_WAIT_MS);
    for (const job of jobs) {
      const [run] = job.runs;
      if (run && (mustSaveAll || this.#isDue(job, run, now, isIdle ? (step?.at ?? now) : now)))
        return this.#close(job, run);
    }

    const mayStart = step !== null && !isOver && this.#hasLane(jobs, step);
    if (mayStart && step.at <= now) return this.#start(step);
    if (!isIdle) return this.#sleep(mayStart ? Math.min(nextAt - now, POLL_MS) : POLL_MS);
    if (!isOver && nextAt - now <= Math.min(settings.maxSleepMs, LONGEST_UNSAVED_WAIT_MS))
      return this.#sleep(nextAt - now);

    if (nextAt - now > LONGEST_UNSAVED_WAIT_MS && (step !== null || (pace.lastGapMs ?? 0) > LONGEST_UNSAVED_WAIT_MS))
      pace.rest();
    this.nextAlarm = nextAt === NEVER ? null : nextAt;
    return undefined;
  }

  /** `lookAt` is the next moment at which the run could be closed if it is not closed now. */
  #isDue(job: Job, run: OpenRun, now: number, lookAt: number): boolean {
    const isDone = run.finished.length === job.tasks.size || job.orders.status !== 'running';
    const ageMs = Math.min(job.runAgeMs, this.#parts.settings.maxRunMs);
    return (
      isDone ||
      job.runs.length > 1 ||
      run.bytes >= RUN_BYTES ||
      isMemoryTight() ||
      isAged(lookAt - run.openedAt, ageMs, now)
    );
  }

  #hasLane(jobs: Job[], { rules }: Step): boolean {
    const { pace } = this.#parts;
    if (this.#inFlight === 0) return true;
    if (!rules || this.#isReadingRobots || pace.isCareful || pace.gapMs(jobs) > 0) return false;
    return jobs.every((job) => this.#inFlight < job.orders.options.concurrency && !pace.healthOf(job.site));
  }

  #start(step: Step): undefined {
    step.job.lastTurn = this.#startedAt + ++this.#requests / (SHIFT.requests + 1);
    this.#inFlight++;
    this.#isReadingRobots = step.rules === null;
    perform(this.#parts, step)
      .catch((error: unknown) => {
        this.#failure = { error };
      })
      .finally(() => {
        this.#inFlight--;
        this.#isReadingRobots = false;
        this.nudge();
      });
    return undefined;
  }

  #close(job: Job, run: OpenRun): Promise<void> {
    for (const { task, result } of run.finished)
      this.#bytes += result.content?.bytes ?? (isSitemap(task) ? SITEMAP_BYTES : 0);
    this.#countTime();
    return closeRun(this.#parts, job, run);
  }

  #countTime(): void {
    const now = Date.now();
    this.#parts.usage.objectSeconds += (now - this.#countedUntil) / 1000;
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
