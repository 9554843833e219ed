import type { Command } from 'commander';
import { formatCount } from '../../../client/format.ts';
import { ApiError, type ApplyResult, type Difference } from '../../../client/index.ts';
import { EXIT, interruptible, UsageError } from '../exit.ts';
import { awaitFollowers, SCHEDULE_NEEDS_SERVE, watch } from '../follow.ts';
import { addSessionFlags, type Session, type SessionFlags, withSession } from '../session.ts';
import { readSettingsFile } from '../settings-file.ts';
import { commandLine, hasMetWall } from '../summary.ts';
import { print, printJson, warn } from '../terminal.ts';

export function addApplyCommand(program: Command): void {
  addSessionFlags(program.command('apply'))
    .summary('make the crawls agree with a TOML file')
    .description('Make the crawls agree with a TOML file. With no server running, stay until they end.')
    .argument('<file>', '[crawls.NAME] tables of seeds and options')
    .option('--dry-run', 'only print what would change')
    .action(apply);
}

const show = (value: unknown): string => (value === undefined ? 'unset' : JSON.stringify(value));

function describeChange({ key, type, count, old, new: next }: Difference): string[] {
  if (count !== undefined) {
    const listed = (sign: string, seeds: unknown): string[] =>
      ((seeds ?? []) as unknown[]).map((seed) => `    ${sign} ${show(seed)}`);
    return [`  ${key}: ${formatCount(count)} ${type}`, ...listed('-', old), ...listed('+', next)];
  }
  return [`  ${key}: ${old === undefined && next === undefined ? type : `${show(old)} -> ${show(next)}`}`];
}

function describe({ crawls, others, dryRun }: ApplyResult): string[] {
  const lines = crawls.flatMap(({ name, id, status, action, changes }) => {
    const verb = dryRun && action !== 'unchanged' ? `would be ${action}` : action;
    const heading = `${name}${id ? ` (${id})` : ''}: ${verb}${status === 'paused' ? ', and stays paused' : ''}`;
    return [heading, ...changes.flatMap(describeChange)];
  });
  return others.length > 0 ? [...lines, `Not in the file, and left alone: ${others.join(', ')}`] : lines;
}

/** The Worker ends with this command, so it stays for the work. It prints no URL, which may hold a variable's value. */
async function stay(session: Session, { crawls }: ApplyResult, signal: AbortSignal): Promise<void> {
  let hasSchedule = false;
  for (const { id, name, status, action } of crawls) {
    if (id === null || signal.aborted) continue;
    let crawl = await session.client.getCrawl(id);
    hasSchedule ||= crawl.options.recrawl !== null;
    if (status === 'paused' || (status !== 'running' && action === 'unchanged')) continue;
    if (status === 'running') {
      warn(`Waiting for ${name}, since no server is running.`);
      crawl = await watch(session, crawl, signal);
      if (signal.aborted) break;
      const { counts, stopReason } = crawl;
      warn(`${name}: ${formatCount(counts.fetched)} fetched, ${formatCount(counts.failed)} failed (${stopReason}).`);
      if (counts.fetched === 0 || hasMetWall(crawl)) {
        warn(`To see what went wrong: ${commandLine(session.flags, `status ${id}`)}`);
        process.exitCode = EXIT.failed;
      }
    }
    await awaitFollowers(session, crawl);
  }
  if (signal.aborted) {
    process.exitCode = signal.reason;
    warn('The file is applied. Its crawls go on when this command or `serve` next runs.');
  } else if (hasSchedule) warn(SCHEDULE_NEEDS_SERVE);
}

function apply(file: string, flags: SessionFlags & { dryRun?: boolean }): Promise<void> {
  const request = readSettingsFile(file);
  return withSession(flags, async (session) => {
    const result = await session.client.apply(request, { dryRun: flags.dryRun }).catch((error: unknown) => {
      const isMistake = error instanceof ApiError && [400, 413].includes(error.status);
      throw isMistake ? new UsageError(`${file}: ${error.message}`) : error;
    });
    if (flags.json) printJson(result);
    else print(...describe(result));
    if (session.isEmbedded && !result.dryRun) await interruptible((signal) => stay(session, result, signal));
  });
}
