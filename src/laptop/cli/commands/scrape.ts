import { type Command, Option } from 'commander';
import type { ScrapeRequest } from '../../../client/index.ts';
import { addLoginFlags, type LoginFlags, loginFromFlags } from '../login-flags.ts';
import { addOptionFlags, optionsFromFlags } from '../option-flags.ts';
import { count, number } from '../parse.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { printJson, printText, warn } from '../terminal.ts';

type Format = NonNullable<ScrapeRequest['format']>;

const FORMS: Format[] = ['markdown', 'text', 'raw', 'rendered', 'fields', 'metadata', 'chunks'];

interface Flags extends SessionFlags, LoginFlags {
  as?: Format;
  maxChars?: number;
  maxSeconds?: number;
}

export function addScrapeCommand(program: Command): void {
  const command = program
    .command('scrape')
    .description('fetch one page and print it as Markdown, keeping nothing')
    .argument('<url>', "the page's address")
    .addOption(
      new Option('--as <form>', 'what to print of it (default: markdown, or with --field fields)').choices(FORMS),
    )
    .option('--max-chars <n>', 'the size of a chunk', count)
    .option('--max-seconds <seconds>', 'give up after this long (default: 60)', number);
  addLoginFlags(addOptionFlags(addSessionFlags(command), 'scrape')).action(runScrape);
}

async function runScrape(url: string, flags: Flags, command: Command): Promise<void> {
  const options = optionsFromFlags(command);
  const { as: format = options.fields ? 'fields' : 'markdown', maxChars, maxSeconds } = flags;
  const request = { ...options, url, format, maxChars, maxSeconds, login: await loginFromFlags(flags) };
  await withSession(flags, async ({ client }) => {
    const answer = await client.scrape(request);
    const { page, [format]: content, encoding } = answer;
    if (flags.json) printJson(answer);
    if (content === null || page.reason || (content === '' && page.noText))
      throw new Error(
        `${page.url}: ${page.reason ?? page.noText ?? `it has no ${format}`}. ${page.detail ?? ''}`.trim(),
      );
    if (page.truncated) warn('The page was cut short, so its end is missing. --max-bytes sets how much is read.');
    if (flags.json) return;
    if (typeof content !== 'string') printJson(content);
    // A pipe gets the exact text. A terminal gets lines that cannot control it.
    else if (process.stdout.isTTY) printText(content);
    else
      process.stdout.write(
        Buffer.from(format === 'markdown' || format === 'text' ? `${content}\n` : content, encoding),
      );
  });
}
