import { measure, medianFor } from '../measure.ts';
import { figure, ratio, target } from '../report.ts';
import { generatedSites, type Workload } from './workload.ts';

export const scale: Workload = {
  name: 'scale',
  summary: 'one crawl of 100,000 pages against one of 10,000, both over 50 hosts',
  async run(settings) {
    const jobs = Object.entries({ small: 200, large: 2000 }).map(([name, pagesPerHost]) => ({
      name,
      sites: generatedSites(50, pagesPerHost, 0, settings),
      delayMs: 0,
      concurrency: 1,
      limitSeconds: 1800,
    }));
    const measurements = await measure(jobs, settings, ['edgecrawl']);
    const [small, large] = jobs.map(({ name }) => medianFor(measurements, 'edgecrawl', name));
    const rows = [small, large]
      .filter((run) => run !== undefined)
      .map((run) => [
        figure(run.pages),
        figure(run.pagesPerSecond),
        figure(run.seconds, 2),
        figure(run.cpuSeconds, 1),
        figure(run.peakRssMb),
      ]);
    return {
      table: [['Pages', 'Pages/s', 'Seconds', 'CPU seconds', 'Peak RSS, MiB'], ...rows],
      targets: [
        target('0.8 x the rate', ratio(large?.pagesPerSecond, small?.pagesPerSecond), { least: 0.8, unit: ' x' }),
        target('at most 1.5 x the peak memory', ratio(large?.peakRssMb, small?.peakRssMb), { most: 1.5, unit: ' x' }),
      ],
      measurements,
    };
  },
};
