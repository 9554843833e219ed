import type { Job } from '../crawlers/crawler.ts';
import { type Measurement, measure, medianFor, type Run } from '../measure.ts';
import { figure, ratio, type Target, target } from '../report.ts';
import { hostsJob } from './hosts.ts';
import { manualJob } from './manual.ts';
import type { Workload } from './workload.ts';

const withSearch = (job: Job): Job => ({ ...job, name: `${job.name} with search`, search: true });

const FIGURES: [title: string, read: (run: Run) => number | undefined, decimals: number][] = [
  ['seconds', (run) => run.seconds, 2],
  ['CPU seconds', (run) => run.cpuSeconds, 2],
  ['peak RSS, MiB', (run) => run.peakRssMb, 0],
  ['rows written a page', (run) => ratio(run.usage?.rowsWritten, run.pages), 2],
];

function rowsFor(job: Job, measurements: Measurement[]): string[][] {
  if (measurements.length === 0) return [];
  const pair = [job, withSearch(job)].map(({ name }) => medianFor(measurements, 'edgecrawl', name));
  return FIGURES.map(([title, read, decimals]) => {
    const [off, on] = pair.map((median) => median && read(median));
    return [`${job.name}: ${title}`, figure(off, decimals), figure(on, decimals), figure(ratio(on, off), 2)];
  });
}

function timeTarget(job: Job, measurements: Measurement[]): Target {
  const [off, on] = [job, withSearch(job)].map(({ name }) => medianFor(measurements, 'edgecrawl', name)?.seconds);
  return target(`${job.name}: at most 1.8 x the time`, ratio(on, off), { most: 1.8, unit: ' x' });
}

export const search: Workload = {
  name: 'search',
  summary: 'the crawls of hosts and manual, with search off and on',
  async run(settings) {
    const jobs = [hostsJob(settings), await manualJob()];
    const offAndOn = jobs.flatMap((job) => [job, withSearch(job)]);
    const measurements = await measure(offAndOn, settings, ['edgecrawl']);
    return {
      table: [['Figure', 'Search off', 'Search on', 'On / off'], ...jobs.flatMap((job) => rowsFor(job, measurements))],
      targets: jobs.map((job) => timeTarget(job, measurements)),
      measurements,
    };
  },
};
