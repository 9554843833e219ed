// Takes runs off the queue: opens them, records them, and lets their hosts forget them.

import type { Result, ResultBatch } from '../../../core/crawl/messages.ts';
import { inParallel, slicesOf } from '../../../core/crawl/slices.ts';
import { log } from '../../platform/log.ts';
import { decompress, deletePacks, readFrame } from '../../store/bodies.ts';
import { type Context, callHost } from '../../store/context.ts';
import { CHARS_A_LINK, type Entry, LINKS_A_COMMIT, linkCountOf, record } from './record.ts';

/** A result costs a commit about as much as this many links. */
const RESULT_WEIGHT = 5;
/** Compressed results run to about this many bytes a link. */
const BYTES_A_LINK = 8;

export async function entriesOf({ env }: Context, batch: ResultBatch): Promise<Entry[]> {
  if (Array.isArray(batch.results)) return batch.results.map((result) => ({ batch, result }));
  // A pack goes only once its batch is recorded, so a missing one leaves nothing to do.
  const frame = batch.pack && (await readFrame(env.BODIES, { pack: batch.pack.key, ...batch.results }));
  const results = frame ? (JSON.parse(new TextDecoder().decode(decompress(frame))) as Result[]) : [];
  return results.map((result) => ({ batch, result }));
}

function weightOf({ results }: ResultBatch): number {
  if (!Array.isArray(results)) return Math.max(results.length / BYTES_A_LINK, results.bytes / CHARS_A_LINK);
  return results.reduce((weight, result) => weight + RESULT_WEIGHT + linkCountOf(result), 0);
}

/** Groups that fit one commit. */
export function groupBatches<Holder>(holders: Holder[], batchOf: (holder: Holder) => ResultBatch): Holder[][] {
  return slicesOf(holders, LINKS_A_COMMIT, (holder) => weightOf(batchOf(holder)));
}

/** A lost acknowledgement costs only a resend, so it fails nothing. */
export function acknowledge(context: Context, batches: ResultBatch[]): Promise<void> {
  return inParallel([...Map.groupBy(batches, ({ object }) => object)], 20, ([object, own]) =>
    callHost(context, object, (host) => host.acknowledge(own.map(({ id }) => id))).catch((error: unknown) =>
      log('warn', 'acknowledge-failed', { crawl: own[0]?.crawl, host: object, error }),
    ),
  );
}

export async function recordBatches(context: Context, id: string, repeated: ResultBatch[]): Promise<void> {
  const batches = [...new Map(repeated.map((batch) => [batch.id, batch])).values()];
  const entries = (await Promise.all(batches.map((batch) => entriesOf(context, batch)))).flat();
  const crawl = await record(context, id, entries);
  if (crawl && crawl.status !== 'deleted') return acknowledge(context, batches);
  await deletePacks(
    context.env.BODIES,
    batches.flatMap(({ pack }) => pack?.key ?? []),
  );
  await inParallel(batches, 20, ({ object }) => callHost(context, object, (host) => host.forget(id)));
}
