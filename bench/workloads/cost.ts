import { estimateDollars, noUsage, type Usage } from '../../src/core/crawl/usage.ts';
import { measure, medianFor, type Run } from '../measure.ts';
import { figure, target } from '../report.ts';
import { generatedSites, type Workload } from './workload.ts';

/** What a deployed Worker uses. The local runtime's own values would write far more often. */
const DEPLOYED_VARS = { MAX_RUN_SECONDS: '60', MAX_SLEEP_SECONDS: '0.72', AUDIT_SECONDS: '50' };
const METERS = Object.keys(noUsage()) as (keyof Usage)[];

const perMillionPages = (dollars: number, { pages }: Run): number => (dollars * 1e6) / pages;

function meterRows(run: Run, usage: Usage): string[][] {
  const rows = METERS.map((meter) => [
    meter,
    figure(usage[meter]),
    figure(usage[meter] / run.pages, 3),
    figure(perMillionPages(estimateDollars({ ...noUsage(), [meter]: usage[meter] }), run), 2),
  ]);
  const total = figure(perMillionPages(estimateDollars(usage), run), 2);
  return [...rows, [`All, for ${figure(run.pages)} pages at ${figure(run.pagesPerSecond, 1)} a second`, '', '', total]];
}

export const cost: Workload = {
  name: 'cost',
  summary: '12 hosts x 200 pages, 300 ms responses, 1 s delay, at list prices',
  async run(settings) {
    const sites = generatedSites(12, 200, 300, settings);
    const job = {
      name: 'cost',
      sites,
      delayMs: 1000,
      concurrency: 1,
      limitSeconds: 900,
      vars: DEPLOYED_VARS,
      billsCron: true,
    };
    const measurements = await measure([job], settings, ['edgecrawl']);
    const run = medianFor(measurements, 'edgecrawl');
    const dollars = run?.usage && perMillionPages(estimateDollars(run.usage), run);
    return {
      table: [
        ['Meter', 'Count', 'A page', 'Dollars a million pages'],
        ...(run?.usage ? meterRows(run, run.usage) : []),
      ],
      targets: [
        target('at most $10 a million pages', dollars, { most: 10 }),
        target('the aim of $7', dollars, { most: 7 }),
      ],
      measurements,
    };
  },
};
