import type { Command } from 'commander';
import type { Client, SearchHit } from '../../../client/index.ts';
import { piecesOf } from '../../../client/snippet.ts';
import { UsageError } from '../exit.ts';
import { OPTIONAL_CRAWL_ARGUMENT, textAndCrawl } from '../find-crawl.ts';
import { follow } from '../follow.ts';
import { numberBetween } from '../parse.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { print, printJson, printMarked, warn } from '../terminal.ts';

interface SearchFlags extends SessionFlags {
  limit: number;
  index?: boolean;
  all?: boolean;
}

export function addSearchCommand(program: Command): void {
  addSessionFlags(program.command('search'))
    .description('print the best hits in a crawl that was made with --search')
    .argument('<query>', 'any text; quote it if it has several words')
    .argument('[crawl]', OPTIONAL_CRAWL_ARGUMENT)
    .option('--limit <n>', 'hits to print', numberBetween(1, 200), 10)
    .option('--all', 'search every crawl that has an index')
    .option('--index', 'first build the index from the stored pages, if the crawl has none')
    .action(runSearch);
}

function orQuote(error: Error): never {
  if (error.message.includes('"')) error.message += '. A query of several words needs quotes.';
  throw error;
}

async function hasAnyIndex(client: Client): Promise<boolean> {
  for await (const { options } of client.crawls()) if (options.search) return true;
  return false;
}

function runSearch(first: string, second: string | undefined, flags: SearchFlags): Promise<void> {
  return withSession(flags, async (session) => {
    const { client } = session;
    if (flags.all && (second !== undefined || flags.index))
      throw new UsageError('--all takes no crawl and no --index. A query of several words needs quotes.');
    if (flags.all) {
      const hits = await client.searchAll(first, { limit: flags.limit });
      printHits(flags, hits);
      if (hits.length === 0 && !(await hasAnyIndex(client)))
        warn('No crawl has an index. Build one with `search QUERY CRAWL --index`, or crawl with --search.');
      return;
    }
    const [query, { id, options }] = await textAndCrawl(client, first, second).catch(orQuote);
    if (!options.search) {
      if (!flags.index) throw new Error(`crawl ${id} has no index. Add --index to build one, or crawl with --search.`);
      const crawl = await client.updateCrawl(id, { search: true });
      if (crawl.status === 'running' && !(await follow(session, crawl))) return;
    }
    printHits(flags, await client.search(id, query, { limit: flags.limit }));
  });
}

function printHits({ json }: SearchFlags, hits: (SearchHit & { crawl?: string })[]): void {
  if (json) {
    printJson(hits);
    return;
  }
  if (hits.length === 0) warn('No page matches.');
  for (const [place, hit] of hits.entries()) {
    print(`${place + 1}. ${hit.title ?? hit.url}`, `   ${hit.url}${hit.crawl ? ` in ${hit.crawl}` : ''}`);
    printMarked('   ', piecesOf(hit));
    print('');
  }
}
