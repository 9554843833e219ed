import { signInPageOf } from '../../../../core/crawl/logins.ts';
import { refuseByRobots } from '../../../../core/crawl/robots-gate.ts';
import type { Refusal } from '../../../../core/crawl/states.ts';
import { levelOf } from '../../../../core/crawl/tiers.ts';
import type { RobotsRules } from '../../../../core/robots/rules.ts';
import { originOf } from '../../../../core/url/parts.ts';
import type { HostContext } from '../context.ts';
import { answerLoads, LONGEST_LOAD_WAIT_MS, type PendingLoad } from '../render/loads.ts';
import { urlToRequest } from '../request/fetch-page.ts';
import { withSitemaps } from '../request/fetch-sitemap.ts';
import type { Task } from './frontier.ts';
import { MAX_BLOCKED_MS, SUSPECT_AFTER } from './health.ts';
import type { Job } from './job.ts';

const MAX_CRASHES = 4;

/** The next request: for `url`, or with no `rules` for the robots.txt that must come first. */
export interface Step {
  job: Job;
  task: Task;
  /** The task's own, or one that its session needs first. */
  url: string;
  isForSession: boolean;
  rules: RobotsRules | null;
  at: number;
  /** The task is this request of a page in a browser. */
  load?: PendingLoad;
}

function skip({ robots }: HostContext, job: Job, task: Task, refusal: Refusal, now: number): void {
  // A URL that was requested, and failed, says so itself.
  const outcome = task.lastFailure ?? { state: 'skipped', ...refusal, wall: job.wall };
  const known = refusal.reason === 'robots' && robots.get(job, originOf(urlToRequest(task)));
  job.finish(task, known ? withSitemaps(job, task, known.rules, outcome) : outcome, now);
}

function giveUpIfBlocked(host: HostContext, job: Job, now: number): void {
  const block = host.pace.blockOn(job.site, now);
  if (block && block.until - now > MAX_BLOCKED_MS)
    job.givenUp ??= `The host is blocked for over an hour. ${block.cause}`;
  if (job.givenUp === undefined) return;
  for (const task of job.frontier.takeAll(() => true))
    skip(host, job, task, { reason: 'host-blocked', detail: job.givenUp }, now);
}

function stopAtWall(job: Job, now: number): void {
  const wall = job.watch.stop;
  if (!wall) return;
  for (const task of job.frontier.takeAll(({ isWitness, errand }) => !isWitness && !errand))
    job.finish(task, { state: 'skipped', reason: 'host-blocked', detail: wall.detail, wall: wall.type }, now);
}

/** The rules for a task, null if they must be fetched first, or why it is not to be requested. */
function judge(
  { robots, traps, pace, jobs }: HostContext,
  job: Job,
  task: Task,
  now: number,
): RobotsRules | Refusal | null {
  const url = urlToRequest(task);
  const origin = originOf(url);
  const notes = job.notesOn(origin);
  const known = robots.get(job, origin);
  if (known) notes.crawlDelayMs = known.rules.crawlDelayMs ?? undefined;
  notes.robotsHash = known?.hash;
  if (task.errand) return null;
  if (!known) return notes.unreachable ? { reason: 'robots-unreachable', detail: notes.unreachable } : null;
  const refusal = refuseByRobots(known.rules, url, job.snapshot.options);
  // A copy outlasts the gap that follows it, however long.
  const isExpired = known.freshUntil + pace.gapMs(jobs.busy) <= now;
  // Whoever starts a new crawl of a forbidden seed may just have mended the file.
  const isDoubted = refusal !== null && task.seed && job.snapshot.round === 1 && !notes.isRead;
  // An old copy serves while the file cannot be had again.
  if ((isExpired || isDoubted) && !notes.unreachable) return null;
  return refusal ?? traps.refuse(job, task) ?? known.rules;
}

/** Signing in comes before the task, and may be on another origin of the site, with a robots.txt of its own. */
function requestOf(
  { robots }: HostContext,
  job: Job,
  task: Task,
  rules: RobotsRules | null,
  maySignIn = true,
): Omit<Step, 'at'> | Refusal {
  const own = urlToRequest(task);
  const { login } = job.snapshot.options;
  const url = rules && login && maySignIn && job.sessionAt(own)?.nextUrl(signInPageOf(login));
  if (!url) return { job, task, url: own, isForSession: false, rules };
  const origin = originOf(url);
  const known = origin === originOf(own) ? { rules, freshUntil: Number.POSITIVE_INFINITY } : robots.get(job, origin);
  const { unreachable, isRead } = job.notesOn(origin);
  if (!known && unreachable) return { reason: 'robots-unreachable', detail: unreachable };
  const isUsable = known && (isRead || unreachable || known.freshUntil > Date.now());
  return { job, task, url, isForSession: true, rules: isUsable ? known.rules : null };
}

function timed({ pace }: HostContext, next: Omit<Step, 'at'>, now: number): Step {
  const { job, task, rules, url } = next;
  const askAgainAt = rules || task.errand ? 0 : job.notesOn(originOf(url)).robotsAt?.askAgainAt;
  return { ...next, at: Math.max(task.notBefore ?? 0, askAgainAt ?? 0, pace.blockOn(job.site, now)?.until ?? 0) };
}

function loadStepOf(host: HostContext, job: Job, load: PendingLoad, now: number): Step | Refusal {
  const block = host.pace.blockOn(job.site, now);
  const stopped =
    job.snapshot.status !== 'running'
      ? 'Its crawl has stopped.'
      : (job.givenUp ??
        (block && block.until - now > LONGEST_LOAD_WAIT_MS ? `Its host is blocked. ${block.cause}` : null));
  if (stopped !== null) return { reason: 'host-blocked', detail: stopped };
  const verdict = judge(host, job, load.task, now);
  const next =
    verdict !== null && 'reason' in verdict ? verdict : requestOf(host, job, load.task, verdict, load.isTrusted);
  return 'reason' in next ? next : timed(host, { ...next, load }, now);
}

/** Refuses the loads that may not be made. Each of the others has a step, so that one that must wait holds up no other. */
function loadStepsOf(host: HostContext, job: Job, now: number): Step[] {
  const open = job.loads.filter(({ isOpen }) => isOpen);
  return job.loads.flatMap((load) => {
    if (load.isOpen || open.some(({ key }) => key !== undefined && key === load.key)) return [];
    const step = loadStepOf(host, job, load, now);
    if (!('reason' in step)) return step;
    const isPassing = step.reason === 'host-blocked' || step.reason === 'robots-unreachable';
    answerLoads(job, (each) => each === load, { refusal: step.detail, isPassing });
    return [];
  });
}

/** Settles the job's tasks that need no request, up to the first that does. */
function nextOf(host: HostContext, job: Job, now: number): Step | null {
  job.returnStale(now);
  if (job.snapshot.status !== 'running') return null;
  giveUpIfBlocked(host, job, now);
  stopAtWall(job, now);
  const failures = host.pace.healthOf(job.site)?.failures ?? 0;
  const suspects = failures >= SUSPECT_AFTER ? failures : job.watch.suspectRun;
  for (;;) {
    const task = (suspects > 0 && job.frontier.sample(suspects)) || job.frontier.peek(now);
    if (!task) return null;
    const verdict = judge(host, job, task, now);
    const next = verdict !== null && 'reason' in verdict ? verdict : requestOf(host, job, task, verdict);
    const isRefused = 'reason' in next;
    if (!isRefused && (task.crashes ?? 0) < MAX_CRASHES) {
      return timed(host, next, now);
    }
    job.frontier.take(task);
    if (isRefused) skip(host, job, task, next, now);
    else
      job.finish(
        task,
        { state: 'failed', reason: 'undecodable', detail: `Reading it brought the crawler down ${MAX_CRASHES} times.` },
        now,
      );
  }
}

/**
 * The best request over all crawls: the soonest, then one that a browser waits for, then by priority, then of the crawl
 * that has waited longest. Without `takesPages`, only those that something else waits for.
 */
export function nextStep(host: HostContext, jobs: Job[], now: number, takesPages = true): Step | null {
  const steps: Step[] = [];
  for (const job of jobs) {
    const step = nextOf(host, job, now);
    if (step && (takesPages || step.task.errand)) steps.push(step);
    if (job.loads.length > 0) steps.push(...loadStepsOf(host, job, now));
  }
  const earliest = Math.max(now, host.pace.gapEnd(host.pace.gapMs(jobs)));
  for (const step of steps) step.at = Math.max(step.at, earliest);
  return (
    steps.sort(
      (a, b) =>
        a.at - b.at ||
        Number(!a.load) - Number(!b.load) ||
        levelOf(a.task.tier) - levelOf(b.task.tier) ||
        a.job.lastTurn - b.job.lastTurn,
    )[0] ?? null
  );
}
