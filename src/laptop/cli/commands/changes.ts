import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import type { Change, ContentForm } from '../../../client/index.ts';
import { interruptible } from '../exit.ts';
import { findCrawl, OPTIONAL_CRAWL_ARGUMENT } from '../find-crawl.ts';
import { number } from '../parse.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { commandLine } from '../summary.ts';
import { print, printJson, warn } from '../terminal.ts';

const POLL_MS = 1000;

interface ChangesFlags extends SessionFlags {
  since?: string;
  follow?: boolean;
  round?: number;
  indexable?: true;
  content?: ContentForm;
}

export function addChangesCommand(program: Command): void {
  addSessionFlags(program.command('changes'))
    .description('list the pages that were added, modified or removed, oldest first')
    .argument('[crawl]', OPTIONAL_CRAWL_ARGUMENT)
    .option('--since <cursor>', 'the cursor that an earlier call ended with, or "now"')
    .option('--round <n>', 'only that round', number)
    .option('--indexable', 'follow only the pages that belong in an index')
    .addOption(
      new Option('--content <form>', "add each page's present content, as JSON")
        .choices(['text', 'markdown'])
        .implies({ json: true }),
    )
    .option('--follow', 'wait for more until Ctrl-C; with --json, each batch is a line')
    .action(runChanges);
}

const lineOf = ({ at, type, url }: Change): string => `${at}  ${type.padEnd(8)}  ${url}`;

function runChanges(prefix: string | undefined, flags: ChangesFlags): Promise<void> {
  return withSession(flags, async ({ client }) => {
    const { id } = await findCrawl(client, prefix);
    const { round, indexable, content } = flags;
    const asOneDocument = flags.json && !flags.follow;
    const gathered: Change[] = [];
    let nextCursor = flags.since;
    await interruptible(async (signal) => {
      while (!signal.aborted) {
        const { changes, hasMore, ...list } = await client.listChanges(id, {
          cursor: nextCursor,
          round,
          indexable,
          content,
        });
        nextCursor = list.nextCursor;
        if (asOneDocument) gathered.push(...changes);
        else if (!flags.json) print(...changes.map(lineOf));
        else if (changes.length > 0) print(JSON.stringify({ changes, nextCursor }));
        if (hasMore) continue;
        if (!flags.follow) return;
        await sleep(POLL_MS);
      }
      process.exitCode = signal.reason;
    });
    if (asOneDocument) printJson({ changes: gathered, nextCursor });
    else
      warn(
        `To go on from here: ${commandLine(flags, `changes ${id} --since ${nextCursor}${indexable ? ' --indexable' : ''}`)}`,
      );
  });
}
