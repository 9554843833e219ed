import type { Command } from 'commander';
import { formatCount } from '../../../client/format.ts';
import { UsageError } from '../exit.ts';
import { CRAWL_ARGUMENT, findCrawl, OPTIONAL_CRAWL_ARGUMENT } from '../find-crawl.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { print, printJson, table } from '../terminal.ts';
import { stayIfEmbedded } from './control.ts';

const MOST_SHAPES = 1000;

type Flags = SessionFlags & { host?: string };

function list(prefix: string | undefined, flags: Flags): Promise<void> {
  return withSession(flags, async ({ client }) => {
    const shapes = await client.shapes((await findCrawl(client, prefix)).id, { host: flags.host, limit: MOST_SHAPES });
    if (flags.json) return printJson(shapes);
    const rows = shapes.map(({ host, shape, fetched, skipped, reopened, evidence }) => [
      host,
      shape,
      formatCount(fetched),
      formatCount(skipped),
      reopened ? 'Reopened.' : evidence ? `Closed. ${evidence}` : '',
    ]);
    print(...table([['Host', 'Shape', 'Fetched', 'Skipped', ''], ...rows]));
  });
}

function reopen(prefix: string, shape: string, flags: Flags): Promise<void> {
  return withSession(flags, async (session) => {
    const { client } = session;
    const { id } = await findCrawl(client, prefix);
    const all = flags.host ? [] : await client.shapes(id, { limit: MOST_SHAPES });
    const hosts = flags.host ? [flags.host] : all.filter((each) => each.shape === shape).map(({ host }) => host);
    const [host] = hosts;
    if (!host) throw new UsageError(`The crawl has no shape ${shape}. "edgecrawl shapes" lists them.`);
    if (hosts.length > 1) throw new UsageError(`${hosts.length} hosts have that shape. Choose one with --host.`);
    await stayIfEmbedded(session, await client.reopenShape(id, { host, shape }));
  });
}

export function addShapeCommands(program: Command): void {
  addSessionFlags(program.command('shapes'))
    .description('list the families of URLs, and why any was closed')
    .argument('[crawl]', OPTIONAL_CRAWL_ARGUMENT)
    .option('--host <hostname>', 'only this host')
    .action(list);
  addSessionFlags(program.command('reopen'))
    .description('fetch and index the URLs of a closed shape after all')
    .argument('<crawl>', CRAWL_ARGUMENT)
    .argument('<shape>', 'as "edgecrawl shapes" shows it')
    .option('--host <hostname>', 'needed if several hosts have the shape')
    .action(reopen);
}
