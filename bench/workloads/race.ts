// The report of a workload in which every crawler goes as fast as it can.
import type { Job } from '../crawlers/crawler.ts';
import { type Measurement, medianFor } from '../measure.ts';
import { figure, type Report, ratio, type Target, target } from '../report.ts';

/** How many times as fast edgecrawl is as the peer, by their medians. */
export const leadOver = (measurements: Measurement[], peer: string): number | undefined =>
  ratio(medianFor(measurements, 'edgecrawl')?.pagesPerSecond, medianFor(measurements, peer)?.pagesPerSecond);

export const leadTarget = (measurements: Measurement[], peer: string, least: number): Target =>
  target(`${least} x ${peer}`, leadOver(measurements, peer), { least, unit: ' x' });

export function aheadInEachRun(measurements: Measurement[], peer: string): Target {
  const [ours = [], theirs = []] = ['edgecrawl', peer].map(
    (name) => measurements.find(({ crawler, median }) => crawler === name && median)?.runs,
  );
  const leads = ours.flatMap((run, turn) => ratio(run.pagesPerSecond, theirs[turn]?.pagesPerSecond) ?? []);
  const least = leads.length > 0 ? Math.min(...leads) : undefined;
  return target(`ahead of ${peer} in each run`, least, { least: 1, unit: ' x at the least' });
}

/** One socket more is allowed, since some crawlers fetch robots.txt with a client of its own. */
function overLimit({ concurrency }: Job, { crawler, runs }: Measurement): string[] {
  const sockets = Math.max(0, ...runs.map((run) => run.peakConnections));
  return sockets > concurrency + 1
    ? [`${crawler} opened ${sockets} sockets to a host; the limit is ${concurrency}`]
    : [];
}

export function raceReport(job: Job, measurements: Measurement[], targets: Target[]): Report {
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
  return {
    table: [heading, ...rows],
    targets,
    measurements,
    caveats: measurements.flatMap((measurement) => overLimit(job, measurement)),
  };
}
