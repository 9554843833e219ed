import { measure, medianFor, type Run } from '../measure.ts';
import { figure, target } from '../report.ts';
import { leadOver } from './race.ts';
import { generatedSites, type Workload } from './workload.ts';

const HOSTS = 200;
const LATENCY_MS = 50;
const DELAY_MS = 1000;

/** The least time that the requests really made could take, as a percentage of the time that they took. */
function percentOfAllowed({ requests, seconds }: Run): number {
  const perHost = requests / HOSTS;
  const leastSeconds = (perHost * LATENCY_MS + (perHost - 1) * DELAY_MS) / 1000;
  return (100 * leastSeconds) / seconds;
}

/** Over all runs: a median must not hide a broken gap. */
const leastGapOf = (runs: Run[]): number => Math.min(...runs.map((run) => run.leastGapMs ?? Infinity));

export const polite: Workload = {
  name: 'polite',
  summary: '200 hosts x 20 pages, 50 ms responses, 1 s delay',
  async run(settings) {
    const sites = generatedSites(HOSTS, 20, LATENCY_MS, settings);
    const job = { name: 'polite', sites, delayMs: DELAY_MS, concurrency: 1, limitSeconds: 300 };
    // Crawlee's delay, `sameDomainDelaySecs`, does not apply to hosts that are IP addresses.
    const measurements = await measure([job], settings, ['edgecrawl', 'scrapy', 'wget', 'spider']);
    const rows = measurements.flatMap(({ crawler, version, median, runs }) => {
      if (!median) return [];
      const row = [
        `${crawler} ${version}`,
        figure(median.pagesPerSecond),
        figure(leadOver(measurements, crawler), 2),
        figure(median.seconds, 2),
        figure(median.requests),
        `${figure(percentOfAllowed(median), 1)}%`,
        figure(leastGapOf(runs), 1),
      ];
      return [row];
    });
    const ours = medianFor(measurements, 'edgecrawl');
    const ourRuns = measurements.find(({ crawler }) => crawler === 'edgecrawl')?.runs ?? [];
    return {
      table: [['Crawler', 'Pages/s', 'Ours / theirs', 'Seconds', 'Requests', 'Of allowed', 'Least gap, ms'], ...rows],
      targets: [
        target('90% of what the delay allows', ours && percentOfAllowed(ours), { least: 90, unit: '%' }),
        target('no gap broken', ours && leastGapOf(ourRuns), { least: DELAY_MS, unit: ' ms' }),
      ],
      measurements,
      caveats: measurements
        .filter(({ runs }) => leastGapOf(runs) < DELAY_MS)
        .map(({ crawler }) => `${crawler} broke the gap`),
    };
  },
};
