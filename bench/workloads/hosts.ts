import type { Job } from '../crawlers/crawler.ts';
import { measure, type Settings } from '../measure.ts';
import { leadTarget, raceReport } from './race.ts';
import { generatedSites, type Workload } from './workload.ts';

export function hostsJob(settings: Settings): Job {
  return { name: 'hosts', sites: generatedSites(50, 200, 0, settings), delayMs: 0, concurrency: 1, limitSeconds: 600 };
}

export const hosts: Workload = {
  name: 'hosts',
  summary: '50 hosts x 200 pages of 20 KB, no delay, one request at a time a host',
  async run(settings) {
    const job = hostsJob(settings);
    const measurements = await measure([job], settings);
    return raceReport(job, measurements, [
      leadTarget(measurements, 'crawlee', 4),
      leadTarget(measurements, 'scrapy', 4),
      leadTarget(measurements, 'crawlee-filtered', 2.5),
    ]);
  },
};
