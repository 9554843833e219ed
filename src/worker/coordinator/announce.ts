// Who is told of a commit. It stands whatever becomes of these: the cron makes up for any that are lost.

import { backOff } from '../../core/crawl/back-off.ts';
import type { ReadyMessage } from '../../core/crawl/messages.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import { isIndexBehind } from '../lifecycle/status.ts';
import { leaseMessages } from '../pipeline/2-dispatch/leases.ts';
import { signalHosts } from '../pipeline/2-dispatch/signal.ts';
import { log } from '../platform/log.ts';
import type { Context } from '../store/context.ts';
import { databaseOf } from '../store/databases.ts';
import { send } from '../store/queues.ts';
import { readLeaseRanges } from '../store/sites.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';

const HOSTS_A_MESSAGE = 50;

interface News {
  leases: ReadyMessage[];
  signalsHosts: boolean;
  audits: boolean;
  promptsIndex: boolean;
  promptsWebhook: boolean;
  promptsDestination: boolean;
  isCompleted: boolean;
}

/** Call it before the commit, which is to count these messages and note the prompt. */
export function newsOf(
  { context, crawl, leases, audits, now }: CrawlTransaction,
  before: Pick<CrawlRecord, 'epoch' | 'status'> & { activeSites: number },
): Omit<News, 'promptsWebhook' | 'promptsDestination'> {
  const { index, usage } = crawl;
  const promptsIndex = isIndexBehind(crawl) && now >= index.promptAt;
  if (promptsIndex) index.promptAt = now + backOff(context.settings.auditMs, index.prompts++);
  const messages = leaseMessages(crawl.id, leases);
  usage.messages += messages.length + Number(promptsIndex);
  if (audits) usage.messages += Math.ceil(crawl.tally.activeSites / HOSTS_A_MESSAGE);
  return {
    leases: messages,
    signalsHosts: crawl.epoch !== before.epoch && before.activeSites > 0,
    audits,
    promptsIndex,
    isCompleted: crawl.status === 'completed' && before.status === 'running',
  };
}

async function askForAudit(context: Context, crawl: CrawlRecord): Promise<void> {
  const ranges = await readLeaseRanges(databaseOf(context, crawl), crawl.id);
  await send(
    context.env.READY,
    slicesOf(ranges, HOSTS_A_MESSAGE).map((hosts) => ({ type: 'audit', crawl: crawl.id, hosts })),
  );
}

export async function announce(context: Context, crawl: CrawlRecord, news: News): Promise<void> {
  const { env } = context;
  const { id, tally, stopReason } = crawl;
  if (news.isCompleted)
    log('info', 'round-completed', { crawl: id, count: tally.spent, detail: stopReason ?? undefined });
  const sends = await Promise.allSettled([
    news.signalsHosts && signalHosts(context, crawl),
    send(env.READY, news.leases),
    news.audits && askForAudit(context, crawl),
    news.promptsIndex && send(env.INDEX, [{ type: 'index', crawl: id }]),
    news.promptsWebhook && send(env.WEBHOOKS, [{ type: 'notify', crawl: id }]),
    news.promptsDestination && send(env.DESTINATIONS, [{ type: 'sync', crawl: id }]),
  ]);
  for (const each of sends)
    if (each.status === 'rejected') log('warn', 'send-failed', { crawl: id, error: each.reason });
}
