// Turns an open batch into a pack and a message, and keeps the message until it is acknowledged.

import { backOff } from '../../../../core/crawl/back-off.ts';
import type { Content, DocumentBatch } from '../../../../core/crawl/messages.ts';
import { MESSAGE_BYTES, type ResultBatch } from '../../../../core/crawl/messages.ts';
import { noUsage } from '../../../../core/crawl/usage.ts';
import { isSignInUnconfirmed } from '../../../../core/login/evidence.ts';
import { log } from '../../../platform/log.ts';
import { compress, deletePacks, newPackKey, writePack } from '../../../store/bodies.ts';
import { send } from '../../../store/queues.ts';
import type { HostContext } from '../context.ts';
import type { Job } from '../schedule/job.ts';
import { markReported } from './link-cache.ts';
import type { Finished, OpenBatch } from './open-batch.ts';

/** Leaves room in a message for the batch's own fields. */
const INLINE_BYTES = MESSAGE_BYTES - 1000;

/** Saving a batch and forgetting it come after its usage is taken. They are charged ahead, and set off against the next. */
const AHEAD = { rowsWritten: 5, objectRequests: 1 };

interface SavedBatch {
  run: ResultBatch | DocumentBatch;
  sentAt: number;
}

async function pack(
  { env }: HostContext,
  crawl: string,
  open: OpenBatch,
): Promise<Pick<ResultBatch, 'pack' | 'results'>> {
  const frames: Uint8Array[] = [];
  let bytes = 0;
  const inline = open.finished.map(({ result, frame }) => {
    if (!frame) return result;
    const span = { offset: bytes, length: frame.length };
    frames.push(frame);
    bytes += frame.length;
    return { ...result, span };
  });
  let results: ResultBatch['results'] = inline;
  const json = Buffer.from(JSON.stringify(inline));
  const links = frames.length > 0 ? open.linkHashes.encode() : '';
  if (json.length + (links?.length ?? 0) > INLINE_BYTES) {
    const frame = compress(json);
    frames.push(frame);
    results = { offset: bytes, length: frame.length, bytes: json.length };
  }
  if (frames.length === 0) return { results };
  const key = newPackKey(crawl);
  await writePack(env.BODIES, key, frames);
  return { pack: { key, bytes, links }, results };
}

function asDocumentBatch({ results, pack, ...batch }: ResultBatch, { finished: [first] }: OpenBatch): DocumentBatch {
  const { task, result, frame } = first as Required<Finished>;
  return {
    ...batch,
    type: 'document',
    pack: pack as DocumentBatch['pack'],
    result: { ...result, content: result.content as Content, span: { offset: 0, length: frame.length } },
    url: task.movedTo ?? task.url,
    stored: task.known?.stored,
  };
}

/** A batch that cannot be sent is safe in storage, and the next audit sends it. */
async function sendBatches({ env }: HostContext, batches: SavedBatch['run'][]): Promise<void> {
  await Promise.all([
    send(
      env.FETCHED,
      batches.filter((batch) => batch.type === 'run'),
    ),
    send(
      env.DOCUMENTS,
      batches.filter((batch) => batch.type === 'document'),
    ),
  ]).catch((error: unknown) => log('warn', 'send-failed', { crawl: batches[0]?.crawl, host: batches[0]?.site, error }));
}

/** Saves the job's oldest batch. If the pack cannot be written this throws, and the batch stays open. */
export async function closeBatch(host: HostContext, job: Job, open: OpenBatch): Promise<void> {
  const { storage, jobs, usage, settings } = host;
  const { crawl } = job.snapshot;
  job.seal(open);
  const packed = await pack(host, crawl, open);
  if (job.isForgotten) return deletePacks(host.env.BODIES, packed.pack ? [packed.pack.key] : []);

  const closed: ResultBatch = {
    type: 'run',
    crawl,
    site: job.site,
    object: job.object,
    id: `${job.name} ${crypto.randomUUID()}`,
    ...packed,
    standing: job.standing,
    isSignInUnconfirmed: job.session && isSignInUnconfirmed(job.session.evidence),
    usage: {
      ...usage,
      rowsWritten: usage.rowsWritten + AHEAD.rowsWritten,
      objectRequests: usage.objectRequests + AHEAD.objectRequests,
      browserSeconds: job.unreportedBrowserMs / 1000,
      messages: usage.messages + 1,
      r2Writes: Number(packed.pack !== undefined),
      r2Reads: Number(!Array.isArray(packed.results)),
    },
  };
  const batch = open.isDocument ? asDocumentBatch(closed, open) : closed;
  Object.assign(usage, noUsage(), { rowsWritten: -AHEAD.rowsWritten, objectRequests: -AHEAD.objectRequests });
  job.unreportedBrowserMs = 0;
  job.batches.splice(job.batches.indexOf(open), 1);
  for (const { task } of open.finished) job.tasks.delete(task);
  storage.atomically(() => {
    storage.write('run', batch.id, { run: batch, sentAt: Date.now() } satisfies SavedBatch);
    jobs.save(job);
    host.traps.save(job);
  });
  open.hold.release();
  markReported(open.cacheKey, open.links);
  host.pace.noteProgress(job.tasks.size === 0);
  job.batchAgeMs = Math.min(Math.max(job.batchAgeMs * 4, 1000), settings.maxBatchMs);
  await sendBatches(host, [batch]);
}

/** Sends again the job's batches that have gone unacknowledged for half an audit period, and then for twice as long each time. */
export async function resendBatches(host: HostContext, jobName: string, now: number): Promise<void> {
  const { storage, settings } = host;
  const overdue: SavedBatch['run'][] = [];
  for (const name of storage.names('run', `${jobName} `)) {
    const { run: batch, sentAt } = storage.read('run', name) as SavedBatch;
    const { resends = 0 } = batch;
    if (now - sentAt < backOff(settings.auditMs / 2, resends)) continue;
    batch.resends = resends + 1;
    storage.write('run', name, { run: batch, sentAt: now } satisfies SavedBatch);
    overdue.push(batch);
  }
  host.usage.messages += overdue.length;
  await sendBatches(host, overdue);
}

/** D1 holds open leases for a job that has nothing left to do or to report. Unless that is old news, results were lost. */
export async function reportIfIdle(host: HostContext, job: Job, nextLease: number): Promise<void> {
  if (job.tasks.size > 0 || host.storage.names('run', `${job.name} `).length > 0) return;
  host.usage.messages++;
  await send(host.env.FETCHED, [{ type: 'idle', crawl: job.snapshot.crawl, site: job.site, nextLease }]);
}
