// The report of a workload in which every crawler goes as fast as it can.
import type { Job } from '../crawlers/crawler.ts';
import { type Measurement, medianFor } from '../measure.ts';
import { figure, type Report, ratio, target } from '../report.ts';

/** How many times as fast edgecrawl is as the fastest of `peers`. Undefined unless all of them were measured. */
export function leadOver(measurements: Measurement[], ...peers: string[]): number | undefined {
  const rates = peers.flatMap((peer) => medianFor(measurements, peer)?.pagesPerSecond ?? []);
  if (rates.length < peers.length) return undefined;
  return ratio(medianFor(measurements, 'edgecrawl')?.pagesPerSecond, Math.max(...rates));
}

/** One socket more is allowed, since some crawlers fetch robots.txt with a client of its own. */
function overLimit({ concurrency }: Job, { crawler, runs }: Measurement): string[] {
  const sockets = Math.max(0, ...runs.map((run) => run.peakConnections));
  return sockets > concurrency + 1
    ? [`${crawler} opened ${sockets} sockets to a host; the limit is ${concurrency}`]
    : [];
}

export function raceReport(job: Job, measurements: Measurement[], lead: number): Report {
  const rows = measurements.flatMap(({ crawler, version, median, runs }) => {
    if (!median) return [];
    const rates = runs.map((run) => run.pagesPerSecond);
    const row = [
      `${crawler} ${version}`,
      figure(median.pagesPerSecond),
      `${figure(Math.min(...rates))}-${figure(Math.max(...rates))}`,
      figure(leadOver(measurements, crawler), 2),
      figure(median.seconds, 2),
      figure(median.pages),
      figure(median.requests),
      figure(median.peakConnections),
    ];
    return [row];
  });
  const heading = ['Crawler', 'Pages/s', 'Range', 'Ours / theirs', 'Seconds', 'Pages', 'Requests', 'Sockets a host'];
  const found = leadOver(measurements, 'scrapy', 'crawlee');
  const overFiltered = leadOver(measurements, 'scrapy-filtered', 'crawlee-filtered');
  return {
    table: [heading, ...rows],
    targets: [
      target(`${lead} x the faster of Scrapy and Crawlee`, found, { least: lead, unit: ' x' }),
      target('the aim of passing both with hand-written link filters', overFiltered, { least: 1, unit: ' x' }),
    ],
    measurements,
    caveats: measurements.flatMap((measurement) => overLimit(job, measurement)),
  };
}
