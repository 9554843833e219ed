// A message that failed every retry. Its work is still held by D1 or a host, so the next audit sends it again.
import { messageOf } from '../../../core/crawl/errors.ts';
import type { Message, ResultBatch } from '../../../core/crawl/messages.ts';
import { log } from '../../platform/log.ts';
import { type Context, isSpent } from '../../store/context.ts';
import { isOutage } from '../../store/database.ts';
import { saveDeadLetter } from '../../store/dead-letters.ts';
import { acknowledge, entriesOf } from './batches.ts';
import { type Entry, record } from './record.ts';

const TRIES_ALONE = 3;

/** A host reports each link once, so these stand for other pages too. They are kept unless they are what D1 refuses. */
async function recordAsFailed(context: Context, crawl: string, { batch, result }: Entry, cause: string): Promise<void> {
  const { key, lease, depth, at, links, sitemaps } = result;
  const detail = `Its result could not be recorded: ${cause}`;
  const failed = { key, lease, depth, at, state: 'failed', reason: 'undecodable', detail } as const;
  try {
    await record(context, crawl, [{ batch, result: { ...failed, links, sitemaps } }]);
  } catch (error) {
    if (isOutage(error)) throw error;
    await record(context, crawl, [{ batch, result: failed }]);
  }
}

/** Halves a batch until the results that cannot be recorded stand alone, and records those as failed. Answers how many. */
async function recordApart(context: Context, crawl: string, entries: Entry[]): Promise<number> {
  const [first] = entries;
  if (!first) return 0;
  let cause = '';
  for (let tries = entries.length === 1 ? TRIES_ALONE : 1; tries > 0; tries--) {
    if (isSpent(context)) throw new Error('This invocation has made too many calls to go on splitting the run.');
    try {
      await record(context, crawl, entries);
      return 0;
    } catch (error) {
      if (isOutage(error)) throw error;
      cause = messageOf(error).slice(0, 200);
    }
  }
  if (entries.length > 1) {
    const half = Math.ceil(entries.length / 2);
    return (
      (await recordApart(context, crawl, entries.slice(0, half))) +
      (await recordApart(context, crawl, entries.slice(half)))
    );
  }
  await recordAsFailed(context, crawl, first, cause);
  return 1;
}

async function rescue(context: Context, batch: ResultBatch): Promise<string> {
  // The first time, an outage is likelier than a bad page.
  if (!batch.resends) return 'Its host will send the run again.';
  const failed = await recordApart(context, batch.crawl, await entriesOf(context, batch));
  await acknowledge(context, [batch]);
  return failed === 0
    ? 'The run was recorded on a later try.'
    : `The batch was recorded in parts; ${failed} of its pages failed.`;
}

export async function buryLetter(context: Context, id: string, message: Message): Promise<void> {
  const site = message.type === 'run' ? message.site : null;
  log('error', 'dead-letter', { crawl: message.crawl, host: site ?? undefined, detail: message.type });
  const outcome = message.type === 'run' ? await rescue(context, message) : 'The cron will send its work again.';
  await saveDeadLetter(context.db, message.crawl, { id, type: message.type, site, at: Date.now(), outcome });
}
