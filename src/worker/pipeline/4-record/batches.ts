// Opens result batches, records them, and lets their hosts forget them.

import type { Result, ResultBatch } from '../../../core/crawl/messages.ts';
import { inParallel } from '../../../core/crawl/slices.ts';
import { log } from '../../platform/log.ts';
import { callHost } from '../../platform/objects.ts';
import { decompress, deletePacks, readFrame } from '../../store/bodies.ts';
import type { Context } from '../../store/context.ts';
import type { Transactor } from '../../transaction/transaction.ts';
import { CHARS_A_LINK, type Entry, linkCountOf, record } from './record.ts';

/** A result costs a commit about as much as this many links. */
const RESULT_WEIGHT = 5;
/** Compressed results run to about this many bytes a link. */
const BYTES_A_LINK = 8;

export async function entriesOf({ env }: Context, batch: ResultBatch): Promise<Entry[]> {
  if (Array.isArray(batch.results)) return batch.results.map((result) => ({ batch, result }));
  // A missing pack was recorded and then collected. If it was lost instead, the next audit finds its URLs still leased.
  const frame = batch.pack && (await readFrame(env.BODIES, { pack: batch.pack.key, ...batch.results }));
  const results = frame ? (JSON.parse(new TextDecoder().decode(decompress(frame))) as Result[]) : [];
  return results.map((result) => ({ batch, result }));
}

/** In links. */
export function weightOfBatch({ results }: ResultBatch): number {
  if (!Array.isArray(results)) return Math.max(results.length / BYTES_A_LINK, results.bytes / CHARS_A_LINK);
  return results.reduce((weight, result) => weight + RESULT_WEIGHT + linkCountOf(result), 0);
}

/** A lost acknowledgement costs only a resend, so it fails nothing. */
export function acknowledge(context: Context, batches: ResultBatch[]): Promise<void> {
  return inParallel([...Map.groupBy(batches, ({ object }) => object)], 20, ([object, own]) =>
    callHost(context, object, (host) => host.acknowledge(own.map(({ id }) => id))).catch((error: unknown) =>
      log('warn', 'acknowledge-failed', { crawl: own[0]?.crawl, host: object, error }),
    ),
  );
}

/** Answers once they are recorded. Their hosts are told meanwhile, so the next commit need not wait for that. */
export async function recordBatches(
  context: Context,
  writer: Transactor,
  batches: ResultBatch[],
): Promise<{ told: Promise<void> }> {
  const entries = (await Promise.all(batches.map((batch) => entriesOf(context, batch)))).flat();
  const crawl = await record(context, writer, entries);
  if (crawl && crawl.status !== 'deleted') return { told: acknowledge(context, batches) };
  await deletePacks(
    context.env.BODIES,
    batches.flatMap(({ pack }) => pack?.key ?? []),
  );
  await inParallel(batches, 20, ({ object, crawl }) => callHost(context, object, (host) => host.forget(crawl)));
  return { told: Promise.resolve() };
}
