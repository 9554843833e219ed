import type { Command } from 'commander';
import { formatCount } from '../../../client/format.ts';
import type { BrokenLink, ChainStep, PageFilter } from '../../../client/index.ts';
import { findCrawl, OPTIONAL_CRAWL_ARGUMENT, urlAndCrawl } from '../find-crawl.ts';
import { warnIfUnfinished } from '../follow.ts';
import { number } from '../parse.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { describePage, describeSeeds } from '../summary.ts';
import { print, printJson, table, warn } from '../terminal.ts';

const STEP_NAMES: Record<ChainStep['via'], string> = {
  seed: 'seed',
  link: 'links to',
  redirect: 'redirects to',
  sitemap: 'has the sitemap',
  'sitemap-entry': 'lists',
};

export function addReportCommands(program: Command): void {
  addSessionFlags(program.command('why'))
    .description('explain what became of a URL, and how the crawl came to it')
    .argument('<url>', 'any URL or path, whether or not the crawl met it')
    .argument('[crawl]', OPTIONAL_CRAWL_ARGUMENT)
    .action(why);
  addSessionFlags(program.command('broken'))
    .description('list the failed URLs, each with the pages that link to it')
    .argument('[crawl]', OPTIONAL_CRAWL_ARGUMENT)
    .option('--status <code>', 'only this HTTP status', number)
    .option('--reason <reason>', 'only this reason, such as timeout')
    .option('--host <hostname>', 'only this host')
    .option('--prefix <url>', 'only URLs that start with this')
    .action(broken);
}

function why(first: string, second: string | undefined, flags: SessionFlags): Promise<void> {
  return withSession(flags, async ({ client }) => {
    const [url, crawl] = await urlAndCrawl(client, first, second);
    if (second === undefined) warn(`In the latest crawl, ${crawl.id} of ${describeSeeds(crawl)}:`);
    const page = await client.explain(crawl.id, url);
    if (flags.json) printJson(page);
    else print(...describePage(page), ...describeChain(page.chain));
  });
}

function describeChain(chain: ChainStep[]): string[] {
  const [first] = chain;
  if (!first) return [];
  const steps = table(chain.map(({ via, url }) => ['', STEP_NAMES[via] ?? via, url]));
  return [
    '',
    first.via === 'seed' ? 'The way from the seed:' : `The last ${chain.length} steps from the seed:`,
    ...steps,
  ];
}

function broken(idPrefix: string | undefined, flags: SessionFlags & PageFilter): Promise<void> {
  const { status, reason, host, prefix } = flags;
  return withSession(flags, async ({ client }) => {
    const crawl = await findCrawl(client, idPrefix);
    warnIfUnfinished(crawl);
    const links = client.brokenLinks(crawl.id, { status, reason, host, prefix });
    if (flags.json) return printJsonList(links);
    let count = 0;
    for await (const link of links) {
      print(...describeBroken(link), '');
      count++;
    }
    const { failed } = crawl.counts;
    const share = count < failed ? `${formatCount(count)} of ${formatCount(failed)}` : formatCount(count);
    print(`${share} failed ${Math.max(count, failed) === 1 ? 'URL' : 'URLs'}.`);
  });
}

function describeSources({ url, linkedFrom, linkedAs, links, hasMoreLinks }: BrokenLink): string[] {
  const detour = (by: string): string => (by === url ? '' : `, by way of ${by}`);
  const pages = links.map((link) => `Linked from ${link.url}${detour(link.linkedAs)}`);
  if (hasMoreLinks) pages.push('Other pages may link to it too');
  if (linkedFrom === null) return [`Given as a seed${detour(linkedAs)}`, ...pages];
  return pages.length > 0 ? pages : [`No page links to it now. It was found on ${linkedFrom}${detour(linkedAs)}`];
}

function describeBroken(link: BrokenLink): string[] {
  const lines = [`${link.reason}${link.detail ? `: ${link.detail}` : ''}`, ...describeSources(link)];
  return [link.url, ...lines.map((line) => `  ${line}`)];
}

/** A JSON array with an item a line, printed as the items arrive. */
async function printJsonList(items: AsyncIterable<unknown>): Promise<void> {
  let held: string | undefined;
  for await (const item of items) {
    print(held === undefined ? '[' : `  ${held},`);
    held = JSON.stringify(item);
  }
  print(...(held === undefined ? ['[]'] : [`  ${held}`, ']']));
}
