// Turns an open run into a pack and a message, and keeps the message until it is acknowledged.

import { MESSAGE_BYTES, type Run } from '../../../../core/crawl/messages.ts';
import { noUsage } from '../../../../core/crawl/usage.ts';
import { log } from '../../../platform/log.ts';
import { compress, deletePacks, newPackKey, writePack } from '../../../store/bodies.ts';
import { send } from '../../../store/queues.ts';
import type { Parts } from '../context.ts';
import type { Job } from '../schedule/job.ts';
import { markReported } from './link-cache.ts';
import type { OpenRun } from './open-batch.ts';

/** Leaves room in a message for the run's own fields. */
const INLINE_BYTES = MESSAGE_BYTES - 1000;

/** Saving a run and forgetting it come after its usage is taken. They are charged ahead, and set off against the next. */
const AHEAD = { rowsWritten: 5, objectRequests: 1 };

interface SavedRun {
  run: Run;
  sentAt: number;
}

async function pack({ env }: Parts, crawl: string, open: OpenRun): Promise<Pick<Run, 'pack' | 'results'>> {
  const frames: Uint8Array[] = [];
  let bytes = 0;
  const inline = open.finished.map(({ result, frame }) => {
    if (!frame) return result;
    const span = { offset: bytes, length: frame.length };
    frames.push(frame);
    bytes += frame.length;
    return { ...result, span };
  });
  let results: Run['results'] = inline;
  const json = Buffer.from(JSON.stringify(inline));
  if (json.length > INLINE_BYTES) {
    const frame = compress(json);
    frames.push(frame);
    results = { offset: bytes, length: frame.length, bytes: json.length };
  }
  if (frames.length === 0) return { results };
  const key = newPackKey(crawl);
  await writePack(env.BODIES, key, frames);
  return { pack: { key, bytes }, results };
}

/** A run that cannot be sent is safe in storage, and the next audit sends it. */
async function sendRuns({ env }: Parts, runs: Run[]): Promise<void> {
  await send(env.FETCHED, runs).catch((error: unknown) =>
    log('warn', 'send-failed', { crawl: runs[0]?.crawl, host: runs[0]?.site, error }),
  );
}

/** Saves the job's oldest run. If the pack cannot be written this throws, and the run stays open. */
export async function closeRun(parts: Parts, job: Job, open: OpenRun): Promise<void> {
  const { storage, jobs, usage, settings } = parts;
  const { crawl } = job.orders;
  job.seal(open);
  const packed = await pack(parts, crawl, open);
  if (job.isForgotten) return deletePacks(parts.env.BODIES, packed.pack ? [packed.pack.key] : []);

  const run: Run = {
    type: 'run',
    crawl,
    site: job.site,
    object: job.object,
    id: `${job.name} ${crypto.randomUUID()}`,
    ...packed,
    usage: {
      ...usage,
      rowsWritten: usage.rowsWritten + AHEAD.rowsWritten,
      objectRequests: usage.objectRequests + AHEAD.objectRequests,
      messages: usage.messages + 1,
      r2Writes: Number(packed.pack !== undefined),
      r2Reads: Number(!Array.isArray(packed.results)),
    },
  };
  Object.assign(usage, noUsage(), { rowsWritten: -AHEAD.rowsWritten, objectRequests: -AHEAD.objectRequests });
  job.runs.splice(job.runs.indexOf(open), 1);
  for (const { task } of open.finished) job.tasks.delete(task);
  storage.atomically(() => {
    storage.write('run', run.id, { run, sentAt: Date.now() } satisfies SavedRun);
    jobs.save(job);
    parts.traps.save(job);
  });
  open.hold.release();
  markReported(open.cacheKey, open.links);
  parts.pace.noteProgress(job.tasks.size === 0);
  job.runAgeMs = Math.min(Math.max(job.runAgeMs * 4, 1000), settings.maxRunMs);
  await sendRuns(parts, [run]);
}

/** Sends again the job's runs that have gone unacknowledged for half an audit period. */
export async function resendRuns(parts: Parts, jobName: string, now: number): Promise<void> {
  const { storage, settings } = parts;
  const overdue: Run[] = [];
  for (const name of storage.names('run', `${jobName} `)) {
    const { run, sentAt } = storage.read('run', name) as SavedRun;
    if (now - sentAt < settings.auditMs / 2) continue;
    run.resends = (run.resends ?? 0) + 1;
    storage.write('run', name, { run, sentAt: now } satisfies SavedRun);
    overdue.push(run);
  }
  parts.usage.messages += overdue.length;
  await sendRuns(parts, overdue);
}
