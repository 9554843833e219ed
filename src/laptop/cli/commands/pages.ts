// The commands that act on some of a crawl's URLs.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { CRAWL_ARGUMENT, findCrawl } from '../find-crawl.ts';
import { addSessionFlags, type Session, type SessionFlags, withSession } from '../session.ts';
import { print, printJson } from '../terminal.ts';
import { PURGE_MS, stayIfEmbedded } from './control.ts';

async function erase({ client, flags, isEmbedded }: Session, id: string, urls: string[]): Promise<void> {
  for (const url of urls) {
    await client.erase(id, url);
    if (!flags.json) print(`Erased ${url}`);
  }
  if (flags.json) printJson({ id, erased: urls });
  if (isEmbedded) await sleep(PURGE_MS);
}

export function addPageCommands(program: Command): void {
  const add = (name: string, description: string, act: typeof erase): void => {
    addSessionFlags(program.command(name))
      .description(description)
      .argument('<crawl>', CRAWL_ARGUMENT)
      .argument('<urls...>')
      .action((prefix: string, urls: string[], flags: SessionFlags) =>
        withSession(flags, async (session) => act(session, (await findCrawl(session.client, prefix)).id, urls)),
      );
  };

  add('refetch', 'fetch known pages again now', async (session, id, urls) =>
    stayIfEmbedded(session, await session.client.refetch(id, urls)),
  );
  add('drop-seeds', 'stop crawling from these seeds, and keep what was stored', async (session, id, urls) =>
    stayIfEmbedded(session, await session.client.dropSeeds(id, urls)),
  );
  add('erase', 'remove pages and their versions everywhere, and fetch them no more', erase);
}
