import type { Message as Body, FetchedMessage, ReadyMessage, ResultBatch } from '../../core/crawl/messages.ts';
import { runMaintenance } from '../maintenance/run.ts';
import { deliver } from '../pipeline/2-dispatch/deliver.ts';
import { groupBatches, recordBatches } from '../pipeline/4-record/batches.ts';
import { buryLetter } from '../pipeline/4-record/dead-letters.ts';
import { notify } from '../pipeline/5-publish/webhooks.ts';
import { log } from '../platform/log.ts';
import { type Context, isSpent } from '../store/context.ts';
import { readCrawl } from '../store/crawls.ts';
import { send } from '../store/queues.ts';

async function orRetry(messages: Message<Body>[], work: () => Promise<void>): Promise<void> {
  try {
    await work();
    for (const message of messages) message.ack();
  } catch (error) {
    log('warn', 'message-failed', { crawl: messages[0]?.body.crawl, detail: messages[0]?.body.type, error });
    for (const message of messages) message.retry();
  }
}

/** An invocation that is near its limits puts the rest back, which costs them no retry. */
function orHandOver(context: Context, messages: Message<FetchedMessage>[], work: () => Promise<void>): Promise<void> {
  return orRetry(messages, () =>
    isSpent(context)
      ? send(
          context.env.FETCHED,
          messages.map(({ body }) => body),
        )
      : work(),
  );
}

async function consumeFetched(context: Context, crawl: string, messages: Message<FetchedMessage>[]): Promise<void> {
  const batches = messages.filter((message): message is Message<ResultBatch> => message.body.type === 'run');
  // A run that has failed before goes alone, so that it cannot fail the others again.
  const groups = [
    ...groupBatches(
      batches.filter(({ attempts }) => attempts <= 1),
      ({ body }) => body,
    ),
    ...batches.filter(({ attempts }) => attempts > 1).map((message) => [message]),
  ];
  for (const group of groups)
    await orHandOver(context, group, () =>
      recordBatches(
        context,
        crawl,
        group.map(({ body }) => body),
      ),
    );
  const prompts = messages.filter(({ body }) => body.type === 'advance');
  if (prompts.length > 0) await orHandOver(context, prompts.slice(0, 1), () => runMaintenance(context, crawl));
}

async function consumeReady(context: Context, id: string, messages: Message<ReadyMessage>[]): Promise<void> {
  const crawl = readCrawl(context.db, id);
  await Promise.all(
    messages.map((message) => orRetry([message], async () => deliver(context, await crawl, message.body))),
  );
}

const isFetched = (message: Message<Body>): message is Message<FetchedMessage> =>
  message.body.type === 'run' || message.body.type === 'advance';
const isReady = (message: Message<Body>): message is Message<ReadyMessage> =>
  !isFetched(message) && message.body.type !== 'notify';

/** Messages are told apart by their type, since a deployment may rename its queues; only the dead letters' must end in "dead". */
export async function consume(context: Context, { queue, messages }: MessageBatch<Body>): Promise<void> {
  if (queue.endsWith('dead')) {
    for (const message of messages) await orRetry([message], () => buryLetter(context, message.id, message.body));
    return;
  }
  const prompts = Map.groupBy(
    messages.filter(({ body }) => body.type === 'notify'),
    ({ body }) => body.crawl,
  );
  await Promise.all([...prompts].map(([crawl, own]) => orRetry(own, () => notify(context, crawl))));
  for (const [crawl, own] of Map.groupBy(messages, ({ body }) => body.crawl)) {
    const ready = own.filter(isReady);
    if (ready.length > 0) await consumeReady(context, crawl, ready);
    await consumeFetched(context, crawl, own.filter(isFetched));
  }
}
