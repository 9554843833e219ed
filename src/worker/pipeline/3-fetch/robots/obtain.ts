// Gets an origin's robots.txt, a request at a time. A hop to another host is delegated to that host.
import type { RobotsHop, RobotsOutcome } from '../../../../core/crawl/messages.ts';
import { refuseByRobots } from '../../../../core/crawl/robots-gate.ts';
import { originOf, siteOf } from '../../../../core/url/parts.ts';
import { send } from '../../../store/queues.ts';
import type { HostContext } from '../context.ts';
import { bareRequestFor, requestFor } from '../request/outgoing.ts';
import { backOffMs, noteFault } from '../schedule/faults.ts';
import { ROBOTS_HOP_SHAPE, type Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';
import { fetchRobotsFile, MAX_ROBOTS_REDIRECTS } from './fetch-robots.ts';

const hopName = ({ crawl, origin, url }: RobotsHop): string => `${crawl} ${origin} ${url}`;

/** One origin's redirect must not spend the crawl's login on another's pages, or reach what that one is known to forbid. */
async function fetchFor(host: HostContext, job: Job, origin: string, url: string): Promise<RobotsOutcome> {
  const target = originOf(url);
  if (target === origin || url === `${target}/robots.txt`) return fetchRobotsFile(requestFor(host, job, url));
  const known = host.robots.get(job, target);
  const refusal = known && refuseByRobots(known.rules, url, job.snapshot.options);
  if (refusal?.reason !== 'robots') return fetchRobotsFile(bareRequestFor(host, job, url));
  return { fault: { outcome: { state: 'skipped', detail: `It redirects to ${url}. ${refusal.detail}` }, final: true } };
}

export function applyRobotsOutcome(
  host: HostContext,
  job: Job,
  origin: string,
  fetched: RobotsOutcome,
  now: number,
): void {
  const { pace, robots } = host;
  const notes = job.notesOn(origin);
  const hops = notes.robotsAt?.hops ?? 0;
  notes.robotsAt = undefined;
  if ('fault' in fetched) {
    const failures = (notes.robotsFailures ?? 0) + 1;
    const givesUp = failures > job.snapshot.options.retries || fetched.fault.final;
    notes.robotsFailures = failures;
    if (givesUp)
      notes.unreachable = `${origin}/robots.txt could not be read, so nothing there may be fetched. ${fetched.fault.outcome.detail}`;
    noteFault(host, job, fetched.fault, givesUp ? undefined : backOffMs(job, failures), now);
  } else if ('redirect' in fetched && hops < MAX_ROBOTS_REDIRECTS) {
    notes.robotsAt = { url: fetched.redirect, hops: hops + 1 };
    host.jobs.save(job);
  } else {
    robots.put(job, origin, 'text' in fetched ? fetched.text : '', now);
    notes.robotsFailures = undefined;
    notes.isRead = true;
    notes.crawlDelayMs = robots.get(job, origin)?.rules.crawlDelayMs ?? undefined;
    pace.noteGap(job);
    pace.noteSuccess(job.site);
  }
}

export async function fetchRobots(host: HostContext, job: Job, origin: string): Promise<void> {
  const { robotsAt } = job.notesOn(origin);
  if (robotsAt && siteOf(robotsAt.url) !== job.site) {
    // Asking again covers any message that is lost on the way there or back.
    robotsAt.askAgainAt = Date.now() + host.settings.auditMs;
    host.jobs.save(job);
    host.usage.messages += 2;
    const { site, object, snapshot } = job;
    return send(host.env.READY, [{ type: 'errand', crawl: snapshot.crawl, site, object, origin, url: robotsAt.url }]);
  }
  const fetched = await fetchFor(host, job, origin, robotsAt?.url ?? `${origin}/robots.txt`);
  const now = Date.now();
  host.pace.noteEnd(now);
  applyRobotsOutcome(host, job, origin, fetched, now);
}

/** Answers a hop that has been fetched. Otherwise it makes sure that the job will fetch it, and answers null. */
export function takeRobotsHop({ storage, jobs }: HostContext, job: Job, hop: RobotsHop): RobotsOutcome | null {
  const name = hopName(hop);
  const fetched = storage.read<RobotsOutcome>('errand', name);
  if (fetched) {
    storage.delete('errand', name);
    return fetched;
  }
  if (job.givenUp) return { fault: { outcome: { state: 'skipped', detail: job.givenUp }, final: true } };
  if (job.tasks.values().some((task) => task.errand && hopName(task.errand) === name)) return null;
  const task = {
    url: hop.url,
    errand: hop,
    shape: ROBOTS_HOP_SHAPE,
    tier: 0,
    depth: 0,
    lease: -1,
    epoch: job.snapshot.epoch,
  };
  job.tasks.add(task);
  job.frontier.add([task]);
  jobs.save(job);
  return null;
}

export async function fetchRobotsHop(host: HostContext, job: Job, task: Task, hop: RobotsHop): Promise<void> {
  const { storage, jobs, pace, env } = host;
  job.frontier.take(task);
  const fetched = await fetchFor(host, job, hop.origin, hop.url);
  pace.noteEnd(Date.now());
  if (job.isForgotten) return;
  job.tasks.delete(task);
  jobs.save(job);
  storage.write('errand', hopName(hop), fetched);
  await send(env.READY, [hop]);
}
