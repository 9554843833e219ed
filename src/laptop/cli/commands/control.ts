import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Crawl } from '../../../client/index.ts';
import { CRAWL_ARGUMENT, findCrawl } from '../find-crawl.ts';
import { conclude, follow } from '../follow.ts';
import { addSessionFlags, type Session, type SessionFlags, withSession } from '../session.ts';
import { print, printJson } from '../terminal.ts';

/** Stored data goes in the background. What an embedded runtime has not removed by then goes when one next runs. */
export const PURGE_MS = 2000;

type ControlFlags = SessionFlags & { accept?: boolean };
type Act = (session: Session, crawl: Crawl, flags: ControlFlags) => Promise<void>;

export function addControlCommands(program: Command): void {
  const add = (name: string, description: string, act: Act): Command =>
    addSessionFlags(program.command(name))
      .description(description)
      .argument('<crawl>', CRAWL_ARGUMENT)
      .action((prefix: string, flags: ControlFlags) =>
        withSession(flags, async (session) => act(session, await findCrawl(session.client, prefix), flags)),
      );

  add('pause', 'stop fetching until the crawl is resumed', async (session, { id }) => {
    report(session, await session.client.pause(id));
  });
  add('resume', 'continue a crawl; with no server running, stay until it ends', resume);
  add(
    'recrawl',
    'start a round over every known page; with no server running, stay until it ends',
    async (session, { id }, { accept }) => stayIfEmbedded(session, await session.client.recrawl(id, { accept })),
  ).option('--accept', 'record what the sites now answer, even if it looks like a wall');
  add('cancel', 'end a crawl and its schedule, and keep its results', async (session, { id }) => {
    report(session, await session.client.cancel(id));
  });
  add('delete', 'remove a crawl and everything it stored', async (session, { id }) => {
    await session.client.deleteCrawl(id);
    if (session.isEmbedded) await sleep(PURGE_MS);
    report(session, { id, status: 'deleted' });
  });
}

async function resume(session: Session, found: Crawl): Promise<void> {
  // A crawl whose process was killed is still `running`, and needs only a runtime.
  return stayIfEmbedded(session, found.status === 'running' ? found : await session.client.resume(found.id));
}

export async function stayIfEmbedded(session: Session, crawl: Crawl): Promise<void> {
  if (!session.isEmbedded) return report(session, crawl);
  const ended = await follow(session, crawl);
  if (ended) await conclude(session, ended);
}

export function report({ flags }: Session, crawl: { id: string; status: string }): void {
  if (flags.json) printJson(crawl);
  else print(`Crawl ${crawl.id} is ${crawl.status}.`);
}
