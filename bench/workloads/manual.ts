import type { Job } from '../crawlers/crawler.ts';
import { measure } from '../measure.ts';
import { pythonManual } from '../sites/python-manual.ts';
import { aheadInEachRun, leadTarget, raceReport } from './race.ts';
import type { Workload } from './workload.ts';

export async function manualJob(): Promise<Job> {
  const sites = { kind: 'folder', hosts: 1, folder: await pythonManual(), latencyMs: 0 } as const;
  return { name: 'manual', sites, delayMs: 0, concurrency: 6, limitSeconds: 300 };
}

export const manual: Workload = {
  name: 'manual',
  summary: 'the Python 3.11 manual, no delay, six requests at a time',
  async run(settings) {
    const job = await manualJob();
    const measurements = await measure([job], settings);
    return raceReport(job, measurements, [
      ...['crawlee', 'scrapy'].map((peer) => leadTarget(measurements, peer, 5)),
      ...['wget', 'spider'].map((peer) => aheadInEachRun(measurements, peer)),
    ]);
  },
};
