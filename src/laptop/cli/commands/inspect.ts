import type { Command } from 'commander';
import type { Crawl } from '../../../client/index.ts';
import { findCrawl, OPTIONAL_CRAWL_ARGUMENT } from '../find-crawl.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { commandLine, describeCrawl, describeSeeds, describeShapes } from '../summary.ts';
import { print, printJson, table } from '../terminal.ts';

export function addInspectCommands(program: Command): void {
  addSessionFlags(program.command('list')).description('list crawls, newest first').action(list);
  addSessionFlags(program.command('status'))
    .description("show a crawl's counts by state and reason, and where its budget went")
    .argument('[crawl]', OPTIONAL_CRAWL_ARGUMENT)
    .action(status);
}

function list(flags: SessionFlags): Promise<void> {
  return withSession(flags, async ({ client }) => {
    const crawls = await Array.fromAsync(client.crawls());
    if (flags.json) return printJson(crawls);
    if (crawls.length === 0) return print(`No crawls yet. Start one with: ${commandLine(flags, 'crawl URL')}`);
    print(
      ...table([
        [
          'ID',
          'STATUS',
          'FETCHED',
          'QUEUED',
          'STARTED (UTC)',
          'SEEDS',
          ...(crawls.some(({ name }) => name) ? ['NAME'] : []),
        ],
        ...crawls.map(listRow),
      ]),
    );
  });
}

function listRow(crawl: Crawl): (string | number)[] {
  const started = crawl.createdAt.slice(0, 16).replace('T', ' ');
  return [
    crawl.id,
    crawl.status,
    crawl.counts.fetched,
    crawl.counts.queued,
    started,
    describeSeeds(crawl),
    crawl.name ?? [],
  ].flat();
}

function describeLastRound({ lastRound }: Crawl): string[] {
  if (!lastRound) return [];
  const { round, added, modified, removed, usage } = lastRound;
  const dollars = usage.estimatedDollars < 0.01 ? 'under a cent' : `about $${usage.estimatedDollars.toFixed(2)}`;
  return [
    `Round ${round} added ${added}, modified ${modified} and removed ${removed}. On Cloudflare that costs ${dollars}.`,
  ];
}

function status(prefix: string | undefined, flags: SessionFlags): Promise<void> {
  return withSession(flags, async ({ client }) => {
    const crawl = await findCrawl(client, prefix);
    if (flags.json) printJson(crawl);
    else print(...describeCrawl(crawl), ...describeLastRound(crawl), ...describeShapes(await client.shapes(crawl.id)));
  });
}
