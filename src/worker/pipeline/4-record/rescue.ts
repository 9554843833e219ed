// A result batch that has failed every retry.
import { messageOf, RequestError } from '../../../core/crawl/errors.ts';
import type { ResultBatch } from '../../../core/crawl/messages.ts';
import { type Context, isSpent } from '../../store/context.ts';
import { mayBeBadData } from '../../store/failures.ts';
import type { Transactor } from '../../transaction/transaction.ts';
import { acknowledge, entriesOf } from './batches.ts';
import { type Entry, record } from './record.ts';

const TRIES_ALONE = 3;

/** A host reports each link once, so these stand for other pages too. They are kept unless they are what D1 refuses. */
async function recordAsFailed(
  context: Context,
  writer: Transactor,
  { batch, result }: Entry,
  cause: string,
): Promise<void> {
  const { key, lease, epoch, depth, at, links, sitemaps } = result;
  const detail = `Its result could not be recorded: ${cause}`;
  const failed = { key, lease, epoch, depth, at, state: 'failed', reason: 'undecodable', detail } as const;
  try {
    await record(context, writer, [{ batch, result: { ...failed, links, sitemaps } }]);
  } catch (error) {
    if (!mayBeBadData(error)) throw error;
    await record(context, writer, [{ batch, result: failed }]);
  }
}

/** Halves a batch until the results that cannot be recorded stand alone, and records those as failed. Answers how many. */
async function recordApart(context: Context, writer: Transactor, entries: Entry[]): Promise<number> {
  const [first] = entries;
  if (!first) return 0;
  let cause = '';
  for (let tries = entries.length === 1 ? TRIES_ALONE : 1; tries > 0; tries--) {
    if (isSpent(context))
      throw new RequestError('unavailable', 'This invocation has made too many calls to go on splitting the batch.');
    try {
      await record(context, writer, entries);
      return 0;
    } catch (error) {
      if (!mayBeBadData(error)) throw error;
      cause = messageOf(error).slice(0, 200);
    }
  }
  if (entries.length > 1) {
    const half = Math.ceil(entries.length / 2);
    return (
      (await recordApart(context, writer, entries.slice(0, half))) +
      (await recordApart(context, writer, entries.slice(half)))
    );
  }
  await recordAsFailed(context, writer, first, cause);
  return 1;
}

/** Answers what was done about it. */
export async function rescue(context: Context, writer: Transactor, batch: ResultBatch): Promise<string> {
  // The first time, an outage is likelier than a bad page.
  if (!batch.resends) return 'Its host will send the batch again.';
  const failed = await recordApart(context, writer, await entriesOf(context, batch));
  await acknowledge(context, [batch]);
  return failed === 0
    ? 'The batch was recorded on a later try.'
    : `The batch was recorded in parts; ${failed} of its pages failed.`;
}
