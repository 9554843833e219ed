// Makes a step's request, and acts on the answer.

import { refuseByRobots } from '../../../../core/crawl/robots-gate.ts';
import { isSitemap } from '../../../../core/crawl/url-records.ts';
import type { RobotsRules } from '../../../../core/robots/rules.ts';
import { originOf } from '../../../../core/url/parts.ts';
import type { HostContext } from '../context.ts';
import { tendSession } from '../login/sign-in.ts';
import { fetchLoad } from '../render/loads.ts';
import { concludeRendering } from '../render/rendered.ts';
import { fetchRobots, fetchRobotsHop } from '../robots/obtain.ts';
import { noteFault, retryOrFail } from '../schedule/faults.ts';
import type { Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';
import type { Step } from '../schedule/scheduler.ts';
import { type FetchOutcome, fetchPage, unreadable, urlToRequest } from './fetch-page.ts';
import { fetchSitemap, withSitemaps } from './fetch-sitemap.ts';

async function fetchTask(host: HostContext, job: Job, task: Task, rules: RobotsRules): Promise<void> {
  const { pace, jobs } = host;
  job.frontier.take(task);
  task.at = Date.now();
  if (pace.isCareful) {
    task.crashes = (task.crashes ?? 0) + 1;
    jobs.save(job);
  }
  const fetched = await (isSitemap(task) ? fetchSitemap : fetchPage)(host, job, task);
  const now = Date.now();
  if (!('toRender' in fetched && fetched.isShared)) {
    pace.noteEnd(now);
    if (!('fault' in fetched) && !job.isForgotten) pace.noteSuccess(job.site);
  }
  if (!('toRender' in fetched)) return settle(host, job, task, rules, fetched);
  const page = fetched.toRender;
  host.renders.add(job, task, page, async (rendering) =>
    settle(
      host,
      job,
      task,
      rules,
      await concludeRendering(host, job, task, page, rendering).catch((error) => unreadable(page.response, error)),
    ),
  );
}

function settle(host: HostContext, job: Job, task: Task, rules: RobotsRules, fetched: FetchOutcome): void {
  const now = Date.now();
  task.crashes = undefined;
  if (job.isForgotten) return;
  if ('fault' in fetched) {
    retryOrFail(job, task, fetched.fault, now);
    noteFault(host, job, fetched.fault, undefined, now);
    return;
  }
  if ('isPutBack' in fetched) return;
  if ('movedTo' in fetched) {
    job.putBack(Object.assign(task, fetched));
    host.jobs.save(job);
    return;
  }
  host.traps.learnFrom(job, task, fetched.outcome);
  fetched.outcome.signals = rules.signalsFor(urlToRequest(task)) ?? undefined;
  job.finish(task, withSitemaps(job, task, rules, fetched.outcome), now, fetched.frame);
}

export function perform(host: HostContext, { job, task, url, rules, isForSession, load }: Step): Promise<void> {
  host.pace.noteGap(job);
  if (task.errand) return fetchRobotsHop(host, job, task, task.errand);
  if (!rules) return fetchRobots(host, job, originOf(url));
  if (isForSession) return tendSession(host, job, url, refuseByRobots(rules, url, job.snapshot.options));
  return load ? fetchLoad(host, job, load) : fetchTask(host, job, task, rules);
}
