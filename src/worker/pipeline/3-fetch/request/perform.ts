// Makes a step's request, and acts on the answer.
import { isSitemap } from '../../../../core/crawl/records.ts';
import type { RobotsRules } from '../../../../core/robots/rules.ts';
import { originOf } from '../../../../core/url/parts.ts';
import type { Parts } from '../context.ts';
import { fetchRobots, runErrand } from '../robots/obtain.ts';
import { noteFault, retryOrFail } from '../schedule/faults.ts';
import type { Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';
import type { Step } from '../schedule/scheduler.ts';
import { urlToAsk, visitPage } from './fetch-page.ts';
import { visitSitemap, withSitemaps } from './fetch-sitemap.ts';

async function fetchTask(parts: Parts, job: Job, task: Task, rules: RobotsRules): Promise<void> {
  const { pace, jobs } = parts;
  job.frontier.take(task);
  task.at = Date.now();
  if (pace.isCareful) {
    task.crashes = (task.crashes ?? 0) + 1;
    jobs.save(job);
  }
  const visit = await (isSitemap(task) ? visitSitemap : visitPage)(parts, job, task);
  const now = Date.now();
  pace.noteEnd(now);
  task.crashes = undefined;
  if (job.isForgotten) return;
  if ('fault' in visit) {
    retryOrFail(job, task, visit.fault, now);
    noteFault(parts, job, visit.fault, undefined, now);
    return;
  }
  pace.noteSuccess(job.site);
  if ('movedTo' in visit) {
    job.putBack(Object.assign(task, visit));
    jobs.save(job);
    return;
  }
  visit.outcome.signals = rules.signalsFor(urlToAsk(task)) ?? undefined;
  job.finish(task, withSitemaps(job, task, rules, visit.outcome), now, visit.frame);
}

export function perform(parts: Parts, { job, task, rules }: Step): Promise<void> {
  parts.pace.noteGap(job);
  if (task.errand) return runErrand(parts, job, task, task.errand);
  return rules ? fetchTask(parts, job, task, rules) : fetchRobots(parts, job, originOf(urlToAsk(task)));
}
