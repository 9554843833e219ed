// `npm run bench`. The method is in docs/performance.md.
import { writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { compareWithBaseline } from './baseline.ts';
import type { Crawler } from './crawlers/crawler.ts';
import { checkoutAt } from './crawlers/edgecrawl/crawler.ts';
import { CRAWLERS } from './crawlers/index.ts';
import { describeMachine, messageOf, Unavailable } from './machine.ts';
import type { Settings } from './measure.ts';
import { formatReport, type Report } from './report.ts';
import { WORKLOADS } from './workloads/index.ts';
import type { Workload } from './workloads/workload.ts';

type Result = (Report & { comparison?: Report }) | { unavailable: string };

const namesOf = (list: { name: string }[]): string[] => list.map(({ name }) => name);

/** npm runs scripts in the package's folder, and tells where the user stood. */
const userPath = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

function parseBaseline(dir: string): Crawler {
  try {
    return checkoutAt('baseline', userPath(dir));
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

function parseCrawlers(text: string, earlier: Crawler[] = []): Crawler[] {
  const names = text.split(',');
  const unknown = names.find((name) => !namesOf(CRAWLERS).includes(name));
  if (unknown !== undefined) throw new InvalidArgumentError(`Choose from ${namesOf(CRAWLERS).join(', ')}.`);
  return CRAWLERS.filter((crawler) => names.includes(crawler.name) || earlier.includes(crawler));
}

const numberThat =
  (isValid: (value: number) => boolean, rule: string) =>
  (text: string): number => {
    if (!isValid(Number(text))) throw new InvalidArgumentError(`It must be ${rule}.`);
    return Number(text);
  };
const parseRepeat = numberThat((value) => Number.isInteger(value) && value > 0, 'a whole number above 0');
const parseSize = numberThat((value) => value > 0 && value <= 1, 'above 0 and at most 1');

async function resultOf(workload: Workload, settings: Settings): Promise<Result> {
  try {
    const report = await workload.run(settings);
    return { ...report, comparison: compareWithBaseline(report.measurements) };
  } catch (error) {
    if (error instanceof Unavailable) return { unavailable: error.message };
    throw error;
  }
}

const command = new Command('npm run bench --')
  .addArgument(new Argument('[workloads...]', 'all of them by default').choices(namesOf(WORKLOADS)))
  .option('--only <crawlers>', `some of ${namesOf(CRAWLERS).join(',')}`, parseCrawlers)
  .option('--against <dir>', 'another checkout of edgecrawl, to take turns with this one', parseBaseline)
  .option('--repeat <n>', 'run each crawl this often, and report the median', parseRepeat, 1)
  .option('--size <share>', "crawl this share of each generated host's pages, for a quick look", parseSize, 1)
  .option('--json <file>', 'also write every run to this file')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();
const { only, against, repeat, size, json } = command.opts<{
  only?: Crawler[];
  against?: Crawler;
  repeat: number;
  size: number;
  json?: string;
}>();
const chosen = WORKLOADS.filter(({ name }) => command.args.length === 0 || command.args.includes(name));

// Exit handlers end the peers and remove the scratch folders. There is one for each wget.
process.setMaxListeners(0);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

const results: Record<string, Result> = {};
const summary = { startedAt: new Date().toISOString(), machine: describeMachine(), repeat, size, workloads: results };
function save(): void {
  if (json) writeFileSync(userPath(json), `${JSON.stringify(summary, null, 2)}\n`);
}

save();
console.log(`Hardware: ${summary.machine}`);
if (repeat > 1) console.log(`Figures are medians of ${repeat} runs.`);
if (size < 1) console.log(`Generated sites are at ${size} of their size; the targets are meant for full size.`);
for (const workload of chosen) {
  console.log(`\n## ${workload.name}: ${workload.summary}\n`);
  const result = await resultOf(workload, { crawlers: only ?? CRAWLERS, baseline: against, repeat, size });
  results[workload.name] = result;
  console.log('unavailable' in result ? `Unavailable: ${result.unavailable}` : formatReport(result));
  if ('comparison' in result && result.comparison) console.log(`\n${formatReport(result.comparison)}`);
  if ('measurements' in result && result.measurements.some(({ failure }) => failure)) process.exitCode = 1;
  save();
}
