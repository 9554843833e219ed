import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Crawl } from '../../client/index.ts';
import { ignoreStatus } from './api-errors.ts';
import { EXIT, interruptible } from './exit.ts';
import { type ExportTarget, saveExport } from './export-file.ts';
import { openProgressView, ProgressMeter } from './progress.ts';
import type { Session } from './session.ts';
import { describeCrawl, describeProblems, describeResults, hasMetWall } from './summary.ts';
import { print, printJson, warn } from './terminal.ts';

const LOCAL_POLL_MS = 250;
const REMOTE_POLL_MS = 1000;
/** Hosts stop within this time of a pause, and hand in what they have fetched. */
const SETTLE_MS = 2000;
export const SCHEDULE_NEEDS_SERVE = 'Later rounds run only while `serve` is running on this data folder.';

export function isUnfinished({ status }: Crawl): boolean {
  return status === 'running' || status === 'paused';
}

export function warnIfUnfinished(crawl: Crawl): void {
  if (isUnfinished(crawl)) warn(`Crawl ${crawl.id} is ${crawl.status}, so this is only what it has so far.`);
}

/** Shows progress until the crawl ends, and returns it. Ctrl-C pauses it, sets the exit status and returns nothing. */
export function follow(session: Session, started: Crawl): Promise<Crawl | undefined> {
  return interruptible(async (signal) => {
    const crawl = await watch(session, started, signal);
    if (!signal.aborted) return crawl;
    process.exitCode = signal.reason;
    // It may be paused already, or have just ended.
    await session.client.pause(crawl.id).catch(ignoreStatus(409));
    warn(`Paused crawl ${crawl.id}.`);
    if (session.isEmbedded) await sleep(SETTLE_MS);
    return undefined;
  });
}

async function pauseIfDiskIsFull(session: Session, crawl: Crawl): Promise<void> {
  const problem = session.diskProblem();
  if (!problem) return;
  // With no room even for that, the crawl resumes as it does after a crash.
  await session.client.pause(crawl.id).catch(() => undefined);
  throw problem;
}

export async function watch(session: Session, started: Crawl, signal: AbortSignal): Promise<Crawl> {
  const meter = new ProgressMeter();
  const view = openProgressView();
  let crawl = started;
  try {
    view.show(meter.read(crawl, performance.now()));
    // A scheduled crawl may begin its next round between two polls.
    while (isUnfinished(crawl) && crawl.round === started.round && !signal.aborted) {
      await pauseIfDiskIsFull(session, crawl);
      await sleep(session.flags.server ? REMOTE_POLL_MS : LOCAL_POLL_MS);
      crawl = await session.client.getCrawl(crawl.id);
      view.show(meter.read(crawl, performance.now()));
    }
    return crawl;
  } finally {
    view.close();
  }
}

/** An embedded runtime ends with the command, so it stays until the webhook has been told, or is failing. */
async function awaitWebhook({ client }: Session, crawl: Crawl): Promise<void> {
  let status = crawl.webhookStatus;
  while (status?.pending && !status.nextAttemptAt && !status.isDisabled) {
    await sleep(LOCAL_POLL_MS);
    status = (await client.getCrawl(crawl.id)).webhookStatus;
  }
  if (status?.pending)
    warn(
      `The webhook has ${status.pending} events still to get. ${status.lastFailure?.message} \`serve\` will try again.`,
    );
}

/** Likewise for the destination. Answers the crawl as it then is. */
async function awaitDestination({ client }: Session, ended: Crawl): Promise<Crawl> {
  let { destinationStatus: status, notes } = ended;
  while (status?.pending && !status.nextAttemptAt) {
    await sleep(LOCAL_POLL_MS);
    ({ destinationStatus: status, notes } = await client.getCrawl(ended.id));
  }
  if (status?.pending) warn('The destination is not up to date. `serve` will try again.');
  return { ...ended, destinationStatus: status, notes };
}

export async function awaitFollowers(session: Session, ended: Crawl): Promise<Crawl> {
  const crawl = await awaitDestination(session, ended);
  await awaitWebhook(session, crawl);
  return crawl;
}

/** Writes the export if one was asked for, prints the summary, and sets the exit status. */
export async function conclude(session: Session, ended: Crawl, target?: ExportTarget): Promise<void> {
  const { client, flags } = session;
  const crawl = session.isEmbedded ? await awaitFollowers(session, ended) : ended;
  const isSpared = target && crawl.counts.fetched === 0 && existsSync(target.file);
  if (isSpared) warn(`Left ${target.file} as it was, since this crawl has no pages.`);
  else if (target) await saveExport(client, crawl.id, target);
  if (flags.json) printJson(crawl);
  else {
    print(...describeCrawl(crawl), ...(await describeProblems(client, crawl)));
    print(...describeResults(crawl, flags, isSpared ? undefined : target?.file));
  }
  if (crawl.nextRoundAt && session.isEmbedded) warn(SCHEDULE_NEEDS_SERVE);
  if (crawl.counts.fetched === 0) warn('edgecrawl: no page could be fetched');
  else if (hasMetWall(crawl)) warn(`edgecrawl: a site was left alone (${crawl.stopReason})`);
  if (crawl.counts.fetched === 0 || crawl.status === 'cancelled' || hasMetWall(crawl)) process.exitCode = EXIT.failed;
}
