// Gets an origin's robots.txt, a request at a time. A hop to another host goes there as an errand.
import type { Errand, RobotsVisit } from '../../../../core/crawl/messages.ts';
import { refuseByRobots } from '../../../../core/crawl/robots-gate.ts';
import { originOf, siteOf } from '../../../../core/url/parts.ts';
import { send } from '../../../store/queues.ts';
import type { Parts } from '../context.ts';
import { askOf, bareAskOf } from '../request/outgoing.ts';
import { backOffMs, noteFault } from '../schedule/faults.ts';
import { ERRAND_SHAPE, type Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';
import { MAX_ROBOTS_REDIRECTS, visitRobots } from './fetch-robots.ts';

const errandName = ({ crawl, origin, url }: Errand): string => `${crawl} ${origin} ${url}`;

/** One origin's redirect must not spend the crawl's login on another's pages, or reach what that one is known to forbid. */
async function visitFor(parts: Parts, job: Job, origin: string, url: string): Promise<RobotsVisit> {
  const target = originOf(url);
  if (target === origin || url === `${target}/robots.txt`) return visitRobots(askOf(parts, job, url));
  const known = parts.robots.get(job, target);
  const refusal = known && refuseByRobots(known.rules, url, job.orders.options);
  if (refusal?.reason !== 'robots') return visitRobots(bareAskOf(parts, job, url));
  return { fault: { outcome: { state: 'skipped', detail: `It redirects to ${url}. ${refusal.detail}` }, final: true } };
}

export function takeRobotsVisit(parts: Parts, job: Job, origin: string, visit: RobotsVisit, now: number): void {
  const { pace, robots } = parts;
  const notes = job.notesOn(origin);
  const hops = notes.robotsAt?.hops ?? 0;
  notes.robotsAt = undefined;
  if ('fault' in visit) {
    const failures = (notes.robotsFailures ?? 0) + 1;
    const givesUp = failures > job.orders.options.retries || visit.fault.final;
    notes.robotsFailures = failures;
    if (givesUp)
      notes.unreachable = `${origin}/robots.txt could not be read, so nothing there may be fetched. ${visit.fault.outcome.detail}`;
    noteFault(parts, job, visit.fault, givesUp ? undefined : backOffMs(job, failures), now);
  } else if ('redirect' in visit && hops < MAX_ROBOTS_REDIRECTS) {
    notes.robotsAt = { url: visit.redirect, hops: hops + 1 };
    parts.jobs.save(job);
  } else {
    robots.put(job, origin, 'text' in visit ? visit.text : '', now);
    notes.robotsFailures = undefined;
    notes.isRead = true;
    notes.crawlDelayMs = robots.get(job, origin)?.rules.crawlDelayMs ?? undefined;
    pace.noteGap(job);
    pace.noteSuccess(job.site);
  }
}

export async function fetchRobots(parts: Parts, job: Job, origin: string): Promise<void> {
  const { robotsAt } = job.notesOn(origin);
  if (robotsAt && siteOf(robotsAt.url) !== job.site) {
    // Asking again covers any message that is lost on the way there or back.
    robotsAt.askAgainAt = Date.now() + parts.settings.auditMs;
    parts.jobs.save(job);
    parts.usage.messages += 2;
    const { site, object, orders } = job;
    return send(parts.env.READY, [{ type: 'errand', crawl: orders.crawl, site, object, origin, url: robotsAt.url }]);
  }
  const visit = await visitFor(parts, job, origin, robotsAt?.url ?? `${origin}/robots.txt`);
  const now = Date.now();
  parts.pace.noteEnd(now);
  takeRobotsVisit(parts, job, origin, visit, now);
}

/** Answers an errand that has been run. Otherwise it makes sure that the job will run it, and answers null. */
export function takeErrand({ storage, jobs }: Parts, job: Job, errand: Errand): RobotsVisit | null {
  const name = errandName(errand);
  const visit = storage.read<RobotsVisit>('errand', name);
  if (visit) {
    storage.delete('errand', name);
    return visit;
  }
  if (job.givenUp) return { fault: { outcome: { state: 'skipped', detail: job.givenUp }, final: true } };
  if (job.tasks.values().some((task) => task.errand && errandName(task.errand) === name)) return null;
  const task = { url: errand.url, errand, shape: ERRAND_SHAPE, tier: 0, depth: 0, lease: -1, epoch: job.orders.epoch };
  job.tasks.add(task);
  job.frontier.add([task]);
  jobs.save(job);
  return null;
}

export async function runErrand(parts: Parts, job: Job, task: Task, errand: Errand): Promise<void> {
  const { storage, jobs, pace, env } = parts;
  job.frontier.take(task);
  const visit = await visitFor(parts, job, errand.origin, errand.url);
  pace.noteEnd(Date.now());
  if (job.isForgotten) return;
  job.tasks.delete(task);
  jobs.save(job);
  storage.write('errand', errandName(errand), visit);
  await send(env.READY, [errand]);
}
