// What a user can do to a crawl. Each action raises the epoch, so that hosts hand back what they hold.

import type { Command } from '../../core/crawl/commands.ts';
import { noSuchCrawl } from '../../core/crawl/errors.ts';
import { withStoredSecrets } from '../../core/crawl/hidden-values.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Seed } from '../../core/crawl/seeds.ts';
import type { CrawlStatus } from '../../core/crawl/states.ts';
import { newWebhookState } from '../../core/crawl/webhook.ts';
import { admitSeeds } from '../pipeline/1-admit/seeds.ts';
import { addWebhook } from '../store/webhooks.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { adoptSettings, prioritize } from './apply.ts';
import { startDestination } from './destination.ts';
import { dispatchOrFinish } from './dispatch-or-finish.ts';
import { dropSeeds } from './drop-seeds.ts';
import { editOptions, requireSeedAtLogin } from './edit.ts';
import { erase } from './erase.ts';
import { askForBodyAudit } from './lost-bodies.ts';
import { reopenSkipped } from './plan.ts';
import { refetch } from './refetch.ts';
import { reopenShape } from './reopen-shape.ts';
import { scheduleRound, startRound } from './rounds.ts';
import { scan } from './scan.ts';
import {
  askForGarbageCollection,
  LOADING_MS,
  reopen,
  requireNotCancelled,
  requireStatus,
  run,
  stopClock,
} from './status.ts';

const COMMANDS_KEPT = 10;

/** A crawl with a schedule is not over between its rounds. */
const betweenRounds = (crawl: CrawlRecord): CrawlStatus[] => (crawl.options.recrawl ? ['completed'] : []);

function pause(crawl: CrawlRecord, now: number): void {
  requireStatus(crawl, 'be paused', ['running', ...betweenRounds(crawl)]);
  stopClock(crawl, now);
  crawl.status = 'paused';
  crawl.epoch++;
}

function resume(crawl: CrawlRecord, now: number): void {
  requireStatus(crawl, 'be resumed', ['paused']);
  if (crawl.finishedAt === null) run(crawl, now);
  else crawl.status = 'completed';
}

function cancel(crawl: CrawlRecord, now: number): void {
  requireStatus(crawl, 'be cancelled', ['running', 'paused', ...betweenRounds(crawl)]);
  stopClock(crawl, now);
  crawl.status = 'cancelled';
  crawl.stopReason = 'cancelled';
  crawl.ending = 'cancelled';
  // What is stored must still come to agree with the options.
  crawl.sweeps = crawl.sweeps.filter(({ type }) => type === 'rekey' || type === 'edit' || type === 'index');
  crawl.nextRoundAt = null;
  crawl.finishedAt = now;
  crawl.epoch++;
  askForGarbageCollection(crawl);
}

function recrawl(crawl: CrawlRecord, now: number): void {
  requireStatus(crawl, 'start another round', ['completed']);
  startRound(crawl, now, 'all');
  askForBodyAudit(crawl);
}

export function markDeleted(crawl: CrawlRecord): void {
  crawl.status = 'deleted';
  crawl.epoch++;
  crawl.problems = {};
  // The index's consumer takes its documents out, as one more task.
  const { queued, isUsed } = crawl.index;
  crawl.index = { queued: queued + Number(isUsed), done: queued, promptAt: 0, prompts: 0, isUsed };
}

const ACTIONS = { pause, resume, cancel, recrawl, delete: markDeleted };

export async function applyCommand(tx: CrawlTransaction, command: Command, id: string): Promise<void> {
  const { crawl, now } = tx;
  if (crawl.commands.includes(id)) return;
  if (crawl.status === 'deleted') noSuchCrawl(crawl.id);
  crawl.commands = [...crawl.commands, id].slice(-COMMANDS_KEPT);
  if (command.type === 'edit' && command.patch.login) await requireSeedAtLogin(tx, command.patch.login);
  if (crawl.job && command.type === 'edit' && ('headers' in command.patch || 'login' in command.patch))
    crawl.hasChangedLogin = true;
  if (command.type === 'edit') editOptions(tx, withStoredSecrets(command.patch, crawl.options));
  else if (command.type === 'apply') adoptSettings(tx, command);
  else if (command.type === 'prioritize') await prioritize(tx, command.seeds);
  else if (command.type === 'refetch') await refetch(tx, command.urls);
  else if (command.type === 'drop-seeds') await dropSeeds(tx, command.urls);
  else if (command.type === 'reopen-shape') await reopenShape(tx, command.site, command.shape);
  else if (command.type === 'erase') await erase(tx, command.url);
  else ACTIONS[command.type](crawl, now);
  if (command.type === 'recrawl' && command.accept) crawl.isAccepting = true;
  // This transaction still holds the roots that the command has dropped.
  if (crawl.status === 'running' && command.type !== 'drop-seeds') await scan(tx);
  await dispatchOrFinish(tx);
  if (crawl.status === 'completed') await scheduleRound(tx);
}

/** `isLast` is false while more slices of the same request are to come. */
export async function takeSeeds(tx: CrawlTransaction, seeds: Seed[], isLast: boolean): Promise<void> {
  const { crawl, now } = tx;
  if (crawl.status === 'deleted') noSuchCrawl(crawl.id);
  requireNotCancelled(crawl, 'take more seeds');
  if (!crawl.request.admitted && crawl.options.webhook) tx.statements.push(addWebhook(crawl.id, newWebhookState(0)));
  const { scopeVersion } = crawl;
  if (!crawl.request.admitted) startDestination(tx);
  await admitSeeds(tx, seeds);
  if (crawl.scopeVersion > scopeVersion && crawl.tally.reasons['out-of-scope'])
    reopenSkipped(crawl, ['out-of-scope'], false);
  if (tx.changedRows().length > 0 || !isLast) reopen(crawl, now);
  crawl.loadingUntil = isLast ? null : now + LOADING_MS;
  crawl.request.admitted ||= isLast;
  await dispatchOrFinish(tx);
}
