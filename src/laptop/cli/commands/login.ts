import type { Command } from 'commander';
import { UsageError } from '../exit.ts';
import { CRAWL_ARGUMENT, findCrawl } from '../find-crawl.ts';
import { addLoginFlags, type LoginFlags, loginFromFlags } from '../login-flags.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { commandLine } from '../summary.ts';
import { print, printJson } from '../terminal.ts';

export function addLoginCommand(program: Command): void {
  const command = program
    .command('edit-login')
    .summary("change a crawl's login, or allow it new tries")
    .description("Change a crawl's login, and allow it new tries. Without --login, fields that are not given stay.")
    .argument('<crawl>', CRAWL_ARGUMENT);
  addLoginFlags(addSessionFlags(command)).action((prefix: string, flags: SessionFlags & LoginFlags) =>
    withSession(flags, async ({ client }) => {
      const { id, options } = await findCrawl(client, prefix);
      const login = await loginFromFlags(flags, options.login);
      if (!login) throw new UsageError(`crawl ${id} has no login yet: give --login URL and its fields`);
      const crawl = await client.updateCrawl(id, { login });
      if (flags.json) printJson(crawl);
      else
        print(
          `Crawl ${id} will sign in afresh.${crawl.status === 'completed' ? ` To try now: ${commandLine(flags, `recrawl ${id}`)}` : ''}`,
        );
    }),
  );
}
