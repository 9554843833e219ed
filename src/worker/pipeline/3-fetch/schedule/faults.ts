// What a failed request means for its URL and for its site.

import type { Fault } from '../../../../core/crawl/messages.ts';
import { log } from '../../../platform/log.ts';
import type { HostContext } from '../context.ts';
import type { Task } from './frontier.ts';
import { afterFailure } from './health.ts';
import type { Job } from './job.ts';

const MAX_429_STEPS = 5;

export const backOffMs = (job: Job, failures: number): number =>
  job.snapshot.options.retryDelayMs * 2 ** (failures - 1);

/** `holdMs` holds the site, and not just one URL, even if the server did not ask for that. */
export function noteFault(
  { pace, jobs }: HostContext,
  job: Job,
  { outcome, retryAfterMs }: Fault,
  holdMs: number | undefined,
  now: number,
): void {
  const cause = outcome.detail ?? '';
  const before = pace.healthOf(job.site);
  // A 429 asks for a wait even if it names none.
  const inARow = Math.min((before?.failures ?? 0) + 1, MAX_429_STEPS);
  const askedMs = retryAfterMs ?? (outcome.response?.status === 429 ? backOffMs(job, inARow) : undefined);
  const failure = { cause, retryDelayMs: job.snapshot.options.retryDelayMs, holdMs: askedMs ?? holdMs };
  const { health, givenUp } = afterFailure(before, failure, now);
  health.last = { cause, wasAnswered: outcome.response !== undefined };
  pace.noteFailure(job.site, health, askedMs === undefined ? undefined : { until: now + askedMs, cause });
  if (givenUp) log('warn', 'host-given-up', { crawl: job.snapshot.crawl, host: job.site, error: givenUp });
  for (const each of jobs.busy) {
    if (givenUp && each.site === job.site) each.givenUp = givenUp;
    // Failures are counted in storage, or an object that is often evicted would retry for ever.
    if (each === job || each.givenUp) jobs.save(each);
  }
}

export function retryOrFail(job: Job, task: Task, { outcome, retryAfterMs, final }: Fault, now: number): void {
  const failures = (task.failures ?? 0) + 1;
  task.failures = failures;
  task.lastFailure =
    failures > 1 ? { ...outcome, detail: `${outcome.detail} It was tried ${failures} times.` } : outcome;
  task.notBefore = now + (retryAfterMs ?? backOffMs(job, failures));
  if (final || failures > job.snapshot.options.retries) job.finish(task, task.lastFailure, now);
  else job.putBack(task);
}
