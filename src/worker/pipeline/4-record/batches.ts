// Takes runs off the queue: opens them, records them, and lets their hosts forget them.
import { batchesOf, inParallel } from '../../../core/crawl/batches.ts';
import type { Result, Run } from '../../../core/crawl/messages.ts';
import { log } from '../../platform/log.ts';
import { decompress, deletePacks, readFrame } from '../../store/bodies.ts';
import { type Context, callHost } from '../../store/context.ts';
import { CHARS_A_LINK, type Entry, LINKS_A_COMMIT, linkCountOf, record } from './record.ts';

/** A result costs a commit about as much as this many links. */
const RESULT_WEIGHT = 5;
/** Compressed results run to about this many bytes a link. */
const BYTES_A_LINK = 8;

export async function entriesOf({ env }: Context, run: Run): Promise<Entry[]> {
  if (Array.isArray(run.results)) return run.results.map((result) => ({ run, result }));
  // A pack goes only once its run is recorded, so a missing one leaves nothing to do.
  const frame = run.pack && (await readFrame(env.BODIES, { pack: run.pack.key, ...run.results }));
  const results = frame ? (JSON.parse(new TextDecoder().decode(decompress(frame))) as Result[]) : [];
  return results.map((result) => ({ run, result }));
}

function weightOf({ results }: Run): number {
  if (!Array.isArray(results)) return Math.max(results.length / BYTES_A_LINK, results.bytes / CHARS_A_LINK);
  return results.reduce((weight, result) => weight + RESULT_WEIGHT + linkCountOf(result), 0);
}

/** Groups that fit one commit. */
export function groupRuns<Holder>(holders: Holder[], runOf: (holder: Holder) => Run): Holder[][] {
  return batchesOf(holders, LINKS_A_COMMIT, (holder) => weightOf(runOf(holder)));
}

/** A lost acknowledgement costs only a resend, so it fails nothing. */
export function acknowledge(context: Context, runs: Run[]): Promise<void> {
  return inParallel([...Map.groupBy(runs, ({ object }) => object)], 20, ([object, own]) =>
    callHost(context, object, (host) => host.acknowledge(own.map(({ id }) => id))).catch((error: unknown) =>
      log('warn', 'acknowledge-failed', { crawl: own[0]?.crawl, host: object, error }),
    ),
  );
}

export async function recordRuns(context: Context, id: string, repeated: Run[]): Promise<void> {
  const runs = [...new Map(repeated.map((run) => [run.id, run])).values()];
  const entries = (await Promise.all(runs.map((run) => entriesOf(context, run)))).flat();
  const crawl = await record(context, id, entries);
  if (crawl && crawl.status !== 'deleted') return acknowledge(context, runs);
  await deletePacks(
    context.env.BODIES,
    runs.flatMap(({ pack }) => pack?.key ?? []),
  );
  await inParallel(runs, 20, ({ object }) => callHost(context, object, (host) => host.forget(id)));
}
