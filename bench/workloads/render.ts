import { findBrowser } from '../../src/laptop/local/find-browser.ts';
import type { Job } from '../crawlers/crawler.ts';
import { Unavailable } from '../machine.ts';
import { measure, medianFor } from '../measure.ts';
import { figure, ratio, target } from '../report.ts';
import type { Workload } from './workload.ts';

const CRAWLERS = ['edgecrawl', 'crawlee-adaptive'];

export const render: Workload = {
  name: 'render',
  summary: '500 pages, of which a fifth need scripts, no delay, six requests at a time',
  async run(settings) {
    if (!findBrowser()) throw new Unavailable('it needs Chromium or Chrome');
    const sites = { kind: 'scripted', hosts: 1, pagesPerHost: Math.ceil(500 * settings.size), latencyMs: 0 } as const;
    const job: Job = { name: 'render', sites, delayMs: 0, concurrency: 6, limitSeconds: 600 };
    const measurements = await measure([job], settings, CRAWLERS);
    const rows = measurements.flatMap(({ crawler, version, median, runs }) => {
      const times = runs.map((run) => run.seconds);
      const range = `${figure(Math.min(...times), 1)}-${figure(Math.max(...times), 1)}`;
      return median
        ? [[`${crawler} ${version}`, figure(median.seconds, 1), range, figure(median.pages), figure(median.requests)]]
        : [];
    });
    const [ours, theirs] = CRAWLERS.map((name) => medianFor(measurements, name)?.seconds);
    return {
      table: [['Crawler', 'Seconds', 'Range', 'Pages', 'Requests'], ...rows],
      targets: [target("the same text in half of Crawlee's time", ratio(ours, theirs), { most: 0.5, unit: ' x' })],
      measurements,
    };
  },
};
