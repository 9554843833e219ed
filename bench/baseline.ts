// This checkout against the one that `--against` names.
import { type Measurement, medianFor } from './measure.ts';
import { figure, type Report, ratio, target } from './report.ts';

/** "No slower" is within a tenth. */
const MOST = 1.1;

/** Undefined if the baseline did not run. A workload is as slow as its worst job, and has no verdict if one failed. */
export function compareWithBaseline(measurements: Measurement[]): Report | undefined {
  const jobs = measurements
    .filter(({ crawler }) => crawler === 'baseline')
    .map(({ job, median }) => {
      const [ours, theirs] = [medianFor(measurements, 'edgecrawl', job)?.seconds, median?.seconds];
      return { job, ours, theirs, slowdown: ratio(ours, theirs) };
    });
  if (jobs.length === 0) return undefined;
  const rows = jobs.map(({ job, ours, theirs, slowdown }) => [
    job,
    figure(ours, 2),
    figure(theirs, 2),
    figure(slowdown, 2),
    slowdown === undefined ? '-' : slowdown <= MOST ? 'no slower' : 'slower',
  ]);
  const slowdowns = jobs.flatMap(({ slowdown }) => slowdown ?? []);
  const worst = slowdowns.length === jobs.length ? Math.max(...slowdowns) : undefined;
  return {
    table: [['Job', 'Seconds', 'Baseline', 'Ours / baseline', 'Verdict'], ...rows],
    targets: [target('no slower than the baseline, within a tenth', worst, { most: MOST, unit: ' x its time' })],
    measurements: [],
  };
}
