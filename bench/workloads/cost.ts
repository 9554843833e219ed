import { estimateDollars, noUsage, type Usage, usageSince } from '../../src/core/crawl/usage.ts';
import { measure, medianFor, type Run } from '../measure.ts';
import { figure, target } from '../report.ts';
import { generatedSites, type Workload } from './workload.ts';

/** What a deployed Worker uses. The local runtime's own values would write far more often. */
const DEPLOYED_VARS = { MAX_RUN_SECONDS: '60', MAX_SLEEP_SECONDS: '0.72', AUDIT_SECONDS: '50' };
const METERS = Object.keys(noUsage()) as (keyof Usage)[];

const perMillionPages = (dollars: number, { pages }: Run): number => (dollars * 1e6) / pages;

const dollarsOf = (usage: Usage, run: Run): number => perMillionPages(estimateDollars(usage), run);

function meterRows(run: Run, rounds: Usage[]): string[][] {
  const rows = METERS.map((meter) => [
    meter,
    ...rounds.flatMap((usage) => [
      figure(usage[meter] / run.pages, 3),
      figure(dollarsOf({ ...noUsage(), [meter]: usage[meter] }, run), 2),
    ]),
  ]);
  const totals = rounds.flatMap((usage) => ['', figure(dollarsOf(usage, run), 2)]);
  return [...rows, [`All, for ${figure(run.pages)} pages at ${figure(run.pagesPerSecond, 1)} a second`, ...totals]];
}

/** The second gives no figure unless every page answered 304. */
function roundsOf({ usage, usageOfTwo, notModified, pages }: Run): Usage[] {
  if (!usage) return [];
  return usageOfTwo && notModified === pages ? [usage, usageSince(usageOfTwo, usage)] : [usage];
}

export const cost: Workload = {
  name: 'cost',
  summary: '12 hosts x 200 pages, 300 ms responses, 1 s delay, at list prices: a first round, and one of 304s',
  async run(settings) {
    const job = {
      name: 'cost',
      sites: { ...generatedSites(12, 200, 300, settings), hasEtags: true },
      delayMs: 1000,
      concurrency: 1,
      limitSeconds: 900,
      vars: DEPLOYED_VARS,
      billsTwoRounds: true,
    };
    const measurements = await measure([job], settings, ['edgecrawl']);
    const run = medianFor(measurements, 'edgecrawl');
    const [first, unchanged] = run ? roundsOf(run).map((usage) => dollarsOf(usage, run)) : [];
    return {
      table: [
        ['Meter', 'First round, a page', 'Dollars a million', 'Round of 304s, a page', 'Dollars a million'],
        ...(run ? meterRows(run, roundsOf(run)) : []),
      ],
      targets: [
        target('a first round: at most $5 a million pages', first, { most: 5 }),
        target('a round of 304s: at most $2 a million pages', unchanged, { most: 2 }),
      ],
      measurements,
    };
  },
};
