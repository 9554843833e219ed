// Hands each message to its stage. Crawls go side by side, so that none waits for another's calls.

import { backOff } from '../../core/crawl/back-off.ts';
import type { Message as Body, ResultBatch, Versioned } from '../../core/crawl/messages.ts';
import { MESSAGE_VERSION } from '../../core/crawl/messages.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { inParallel } from '../../core/crawl/slices.ts';
import { deliver } from '../pipeline/2-dispatch/deliver.ts';
import { consumeDocument } from '../pipeline/3-fetch/documents/consume.ts';
import { syncDestination } from '../pipeline/5-publish/destination/follow.ts';
import { updateIndex } from '../pipeline/5-publish/search-index.ts';
import { notify } from '../pipeline/5-publish/webhooks.ts';
import type { CoordinatorObject } from '../platform/env.ts';
import { log } from '../platform/log.ts';
import { callCoordinator } from '../platform/objects.ts';
import type { Context } from '../store/context.ts';
import { readCrawl } from '../store/crawls.ts';
import { databaseOf } from '../store/databases.ts';
import { saveDeadLetter } from '../store/dead-letters.ts';
import { send } from '../store/queues.ts';

/** After this many failures a message is a dead letter, on whichever queue: a deployment may rename them all. */
const TRIES = 5;
/** A seventh connection waits, and its time-out would run meanwhile. D1 needs one too. */
const WEBHOOKS_AT_ONCE = 5;
/** The bodies that one invocation reads for the search index, and the most for one crawl. */
const INDEX_BYTES = { all: 12 * 1024 * 1024, each: 6 * 1024 * 1024 };

type Of<Type extends Body['type']> = Message<Extract<Body, { type: Type }>>;

async function orRetry(messages: Message<Body>[], work: () => Promise<unknown>): Promise<void> {
  if (messages.length === 0) return;
  try {
    await work();
    for (const message of messages) message.ack();
  } catch (error) {
    log('warn', 'message-failed', { crawl: messages[0]?.body.crawl, detail: messages[0]?.body.type, error });
    for (const message of messages) message.retry();
  }
}

/** Its work is still held by D1 or a host, so the cron sends it again. */
async function bury(context: Context, { id, body }: Message<Body>): Promise<void> {
  const site = body.type === 'run' || body.type === 'document' ? body.site : null;
  log('error', 'dead-letter', { crawl: body.crawl, host: site ?? undefined, detail: body.type });
  const outcome =
    body.type === 'run'
      ? await callCoordinator(context, body.crawl, (coordinator) => coordinator.rescue(body.crawl, body))
      : 'The cron will send its work again.';
  const crawl = await readCrawl(context, body.crawl);
  if (crawl)
    await saveDeadLetter(databaseOf(context, crawl), crawl.id, { id, type: body.type, site, at: Date.now(), outcome });
}

/** A batch that brings its coordinator down is never marked as failed, but its host has to keep sending it. */
const isSuspect = ({ hasFailed, resends = 0 }: ResultBatch): boolean => hasFailed === true || resends >= 3;

async function submit(context: Context, crawl: string, batches: ResultBatch[]): Promise<void> {
  const refused = new Set(await callCoordinator(context, crawl, (coordinator) => coordinator.submit(crawl, batches)));
  for (const [deferrals, own] of Map.groupBy(
    batches.filter(({ id }) => refused.has(id)),
    (batch) => batch.deferrals ?? 0,
  )) {
    const later = own.map((batch) => ({ ...batch, deferrals: deferrals + 1 }));
    await send(context.env.FETCHED, later, backOff(1, deferrals));
  }
}

async function consumeForCrawl(
  context: Context,
  id: string,
  messages: Message<Body>[],
  indexBytes: number,
): Promise<void> {
  const of = <Type extends Body['type']>(...types: Type[]): Of<Type>[] =>
    messages.filter((message): message is Of<Type> => types.includes(message.body.type as Type));
  const tell = (call: (coordinator: CoordinatorObject) => Promise<unknown>) => () => callCoordinator(context, id, call);
  const ready = of('leases', 'audit', 'signal', 'errand');
  let crawl: Promise<CrawlRecord | null> | undefined;
  const { failed = [], fresh = [] } = Object.groupBy(of('run'), ({ body }) => (isSuspect(body) ? 'failed' : 'fresh'));
  await Promise.all([
    ...ready.map((message) =>
      orRetry([message], async () => {
        crawl ??= readCrawl(context, id);
        await deliver(context, await crawl, message.body);
      }),
    ),
    orRetry(fresh, () =>
      submit(
        context,
        id,
        fresh.map(({ body }) => body),
      ),
    ),
    // A batch that has failed before goes alone, so that it cannot fail the others again.
    inParallel(failed, 1, (message) =>
      orRetry(
        [message],
        tell((coordinator) => coordinator.record(id, message.body)),
      ),
    ),
    ...of('idle').map((message) =>
      orRetry(
        [message],
        tell((coordinator) => coordinator.report(id, message.body)),
      ),
    ),
    orRetry(
      of('advance'),
      tell((coordinator) => coordinator.maintain(id)),
    ),
    inParallel(of('document'), 1, (message) =>
      orRetry([message], () => consumeDocument(context, message.body, message.attempts)),
    ),
    orRetry(of('index'), () => updateIndex(context, id, indexBytes)),
    orRetry(of('sync'), () => syncDestination(context, id)),
  ]);
}

export async function consume(context: Context, { messages }: MessageBatch<Body>): Promise<void> {
  const {
    dead = [],
    live = [],
    newer = [],
  } = Object.groupBy(messages, ({ attempts, body }) =>
    (body as Versioned<Body>).v > MESSAGE_VERSION ? 'newer' : attempts > TRIES ? 'dead' : 'live',
  );
  // During a deploy, the next try may reach the release that sent it.
  for (const message of newer) message.retry();
  const byCrawl = Map.groupBy(live, ({ body }) => body.crawl);
  const prompts = Map.groupBy(
    live.filter(({ body }) => body.type === 'notify'),
    ({ body }) => body.crawl,
  );
  const indexBytes = Math.min(INDEX_BYTES.each, INDEX_BYTES.all / byCrawl.size);
  await Promise.all([
    ...[...byCrawl].map(([crawl, own]) => consumeForCrawl(context, crawl, own, indexBytes)),
    inParallel([...prompts], WEBHOOKS_AT_ONCE, ([crawl, own]) => orRetry(own, () => notify(context, crawl))),
    inParallel(dead, 1, (message) => orRetry([message], () => bury(context, message))),
  ]);
}
