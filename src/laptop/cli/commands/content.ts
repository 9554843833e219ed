// The commands that read one page.

import { type Command, Option } from 'commander';
import type { Client, ContentFormat } from '../../../client/index.ts';
import { OPTIONAL_CRAWL_ARGUMENT, urlAndCrawl } from '../find-crawl.ts';
import { addOptionFlags, optionsFromFlags } from '../option-flags.ts';
import { count, number } from '../parse.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { print, printJson, printText, table, warn } from '../terminal.ts';

const FORMS: ContentFormat[] = ['markdown', 'text', 'raw', 'rendered', 'fields', 'metadata', 'chunks'];

interface Flags extends SessionFlags {
  as: ContentFormat;
  at?: number;
  maxChars?: number;
  from?: number;
  to?: number;
}

type Reader = (client: Client, id: string, url: string, flags: Flags, command: Command) => Promise<void>;

const content: Reader = async (client, id, url, { as, at, maxChars, json }) => {
  const response = await client.content(id, url, as, { version: at, maxChars });
  if (as === 'fields' || as === 'metadata' || as === 'chunks') printJson(await response.json());
  else if (json) printJson({ [as]: await response.text() });
  // A pipe gets the exact bytes. A terminal gets lines that cannot control it.
  else if (process.stdout.isTTY) printText(await response.text());
  else process.stdout.write(new Uint8Array(await response.arrayBuffer()));
};

const preview: Reader = async (client, id, url, { json }, command) => {
  const { content, fields } = optionsFromFlags(command);
  const answer = await client.preview(id, { url, content, fields });
  if (json) printJson(answer);
  else if (fields) printJson(answer.fields);
  else printText(answer.markdown ?? '');
};

const versions: Reader = async (client, id, url, { json }) => {
  const kept = await client.versions(id, url);
  if (json) printJson(kept);
  else if (kept.length === 0) print('No version of it is stored.');
  else
    print(
      ...table([
        ['VERSION', 'SINCE', 'HASH'],
        ...kept.map(({ version, at, contentHash }) => [version, at, contentHash.slice(0, 12)]),
      ]),
    );
};

const diff: Reader = async (client, id, url, { from, to, json }) => {
  const answer = await client.diff(id, url, { from, to });
  if (json) printJson(answer);
  else if (answer.diff === '') warn(`Versions ${answer.from} and ${answer.to} have the same Markdown.`);
  else printText(answer.diff, true);
};

export function addContentCommands(program: Command): void {
  const add = (name: string, description: string, read: Reader): Command =>
    addSessionFlags(program.command(name))
      .description(description)
      .argument('<url>', "the page's address")
      .argument('[crawl]', OPTIONAL_CRAWL_ARGUMENT)
      .action((first: string, second: string | undefined, flags: Flags, command: Command) => {
        return withSession(flags, async ({ client }) => {
          const [url, { id }] = await urlAndCrawl(client, first, second);
          await read(client, id, url, flags, command);
        });
      });

  add('content', 'print a stored page', content)
    .addOption(new Option('--as <form>', 'what to print of it').choices(FORMS).default('markdown'))
    .option('--at <version>', 'an earlier version', number)
    .option('--max-chars <n>', 'the size of a chunk', count);
  addOptionFlags(add('preview', 'try selectors on a stored page, and change nothing', preview), 'preview');
  add('versions', "list a page's versions, newest first", versions);
  add('diff', "show how a page's Markdown has changed", diff)
    .option('--from <version>', 'by default, the one before --to', number)
    .option('--to <version>', 'by default, the latest', number);
}
