import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { Crawl, SeedInput } from '../../../client/index.ts';
import { UsageError } from '../exit.ts';
import { addExportFlags, type ExportFlags, exportTarget } from '../export-file.ts';
import { conclude, follow } from '../follow.ts';
import { addLoginFlags, type LoginFlags, loginFromFlags } from '../login-flags.ts';
import { addOptionFlags, optionsFromFlags } from '../option-flags.ts';
import { repeated } from '../parse.ts';
import { addSessionFlags, type Session, type SessionFlags, withSession } from '../session.ts';
import { type SeedBytes, startOrResume } from '../start-crawl.ts';
import { commandLine, describeSeeds } from '../summary.ts';
import { warn } from '../terminal.ts';

const REJECTED_SHOWN = 10;

interface CrawlFlags extends SessionFlags, ExportFlags, LoginFlags {
  seeds?: string;
  high?: string[];
  low?: string[];
}

export function addCrawlCommand(program: Command): void {
  const command = program
    .command('crawl')
    .summary('crawl sites and print a summary')
    .description('Crawl sites and print a summary. Ctrl-C pauses the crawl, and the same command resumes it.')
    .argument('[url...]', 'where to start')
    .option('--seeds <file>', 'more URLs: one a line, or a .csv or .tsv file; - reads standard input')
    .option('--high <url>', 'a seed with high priority; repeatable', repeated)
    .option('--low <url>', 'a seed with low priority; repeatable', repeated);
  addLoginFlags(addOptionFlags(addSessionFlags(addExportFlags(command)))).action(runCrawl);
}

async function runCrawl(urls: string[], flags: CrawlFlags, command: Command): Promise<void> {
  const seeds: SeedInput[] = [...urls];
  for (const priority of ['high', 'low'] as const)
    seeds.push(...(flags[priority] ?? []).map((url) => ({ url, priority })));
  if (seeds.length === 0 && flags.seeds === undefined) throw new UsageError('give a URL to crawl, or --seeds FILE');
  const target = exportTarget(flags);
  if (!target && (flags.format || flags.content)) throw new UsageError('--format and --content need --out FILE');
  const request = { seeds, ...optionsFromFlags(command), login: await loginFromFlags(flags) };
  const file = flags.seeds === undefined ? undefined : await readSeedFile(flags.seeds);

  await withSession(flags, async (session) => {
    const { crawl, isResumed, forget } = await startOrResume(session, request, file);
    warnOfRejected(crawl);
    warn(`${isResumed ? 'Resuming' : 'Starting'} crawl ${crawl.id} of ${describeSeeds(crawl)}`);
    if (!isResumed) await mentionPaused(session, crawl);
    const ended = await follow(session, crawl);
    if (!ended) return warn('Run the same command again to resume it.');
    forget();
    await conclude(session, ended, target);
  });
}

/** A changed flag starts a new crawl, which may surprise someone who meant to go on. */
async function mentionPaused({ client, flags }: Session, started: Crawl): Promise<void> {
  const { crawls } = await client.listCrawls({ limit: 10 });
  const paused = crawls.find((each) => each.status === 'paused' && describeSeeds(each) === describeSeeds(started));
  if (paused)
    warn(`Crawl ${paused.id} has other options, and stays paused: ${commandLine(flags, `resume ${paused.id}`)}`);
}

async function readSeedFile(path: string): Promise<SeedBytes> {
  try {
    const content = path === '-' ? await buffer(process.stdin) : await readFile(path);
    return { type: /\.[ct]sv$/i.test(path) ? 'text/csv' : 'text/plain', content };
  } catch (error) {
    throw new UsageError(`cannot read the seed file ${path}: ${(error as Error).message}`);
  }
}

function warnOfRejected({ rejected = [] }: Crawl): void {
  for (const { seed, message } of rejected.slice(0, REJECTED_SHOWN)) {
    warn(`Left out "${seed.slice(0, 200)}": ${message}`);
  }
  if (rejected.length > REJECTED_SHOWN) warn(`Left out ${rejected.length - REJECTED_SHOWN} more seeds.`);
}
