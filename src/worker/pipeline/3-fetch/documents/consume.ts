// A document's batch comes by a queue of its own, one to an invocation, and goes on to be recorded with its text.
// Its host holds the batch meanwhile, so one that is lost or that brings the Worker down is sent again.

import { hash } from 'node:crypto';
import type { DocumentBatch, Result, ResultBatch } from '../../../../core/crawl/messages.ts';
import type { Options } from '../../../../core/crawl/options.ts';
import { factsOf } from '../../../../core/documents/facts.ts';
import { fileNameOf } from '../../../../core/documents/kinds.ts';
import { readDocument } from '../../../../core/documents/read-document.ts';
import type { DocumentReading } from '../../../../core/documents/reading.ts';
import { LinkHashes, MAX_HASHES_A_BATCH } from '../../../../core/url/link-hashes.ts';
import { withRoom } from '../../../platform/allowance.ts';
import { compress, decompressSized, readFrame, readNote, siblingKey, writePack } from '../../../store/bodies.ts';
import type { Context } from '../../../store/context.ts';
import { readCrawl } from '../../../store/crawls.ts';
import { send } from '../../../store/queues.ts';
import { compareDocument } from './compare.ts';

/** Readings that began and never ended. */
const MAX_CRASHES = 3;
/** A note on an R2 object may hold 8 KB. */
const MAX_LINKS_CHARS = 6000;
/** The file, its frame, and a reader's copy. */
const MEMORY_A_BYTE = 3;

type Packed = Pick<ResultBatch, 'pack' | 'results'>;
interface Work {
  context: Context;
  batch: DocumentBatch;
  options: Options;
  /** It has been sent before. */
  isRepeat: boolean;
}

/** Null if its pack is gone. */
const frameOf = ({ context, batch: { pack, result } }: Work): Promise<Uint8Array | null> =>
  readFrame(context.env.BODIES, { pack: pack.key, ...result.span });

/** Counted in the bucket, since nothing else outlives a crash. Most documents come once, and need no count. */
async function hasCrashedTooOften({ context: { env }, batch, isRepeat }: Work): Promise<boolean> {
  if (!isRepeat) return false;
  const key = siblingKey(batch.pack.key, 'tries');
  const tries = (await readNote<number>(env.BODIES, key)) ?? 1;
  await writePack(env.BODIES, key, [], tries + 1);
  return tries >= MAX_CRASHES;
}

async function read(work: Work): Promise<DocumentReading | null> {
  const { content } = work.batch.result;
  // First, so that a bucket that is down is not taken for a crash.
  const bytes = await frameOf(work).then((frame) => frame && decompressSized(frame, content.bytes));
  if (bytes && (await hasCrashedTooOften(work)))
    return { noText: 'too-large', detail: `Reading it ran past a Worker's memory or time, ${MAX_CRASHES} times.` };
  return bytes && readDocument(content, bytes);
}

async function readAndPack(work: Work, key: string): Promise<Packed | null> {
  const { context, options } = work;
  const { result: fetched, url, stored } = work.batch;
  const reading = await read(work);
  if (!reading) return null;
  const fileName = fileNameOf(url, fetched.response?.headers['content-disposition']);
  const { content, links, html } = factsOf(fetched.content, reading, url, fileName, options);
  const comparison = await compareDocument(context, stored, content, url, options);
  // It was let go while the reader needed the room.
  const raw = await frameOf(work);
  if (!raw) return null;
  const text = html ? compress(html) : new Uint8Array();
  const derived = html && {
    by: 'document' as const,
    hash: hash('sha256', html, 'hex').slice(0, 32),
    bytes: html.length,
    length: text.length,
  };
  const span = { offset: 0, length: text.length + raw.length };
  const result: Result = { ...fetched, ...comparison, content: { ...content, derived }, span, links };
  const json = Buffer.from(JSON.stringify([result]));
  const results = compress(json);
  const hashes = new LinkHashes(MAX_HASHES_A_BATCH, options.dedupe);
  hashes.add(links);
  const encoded = hashes.encode();
  const packed = {
    pack: { key, bytes: span.length, links: (encoded?.length ?? 0) <= MAX_LINKS_CHARS ? encoded : undefined },
    results: { offset: span.length, length: results.length, bytes: json.length },
  };
  await writePack(context.env.BODIES, key, [text, raw, results], packed);
  return packed;
}

/** Reading it again changes nothing. */
export async function consumeDocument(context: Context, batch: DocumentBatch, attempts: number): Promise<void> {
  const { env } = context;
  const key = siblingKey(batch.pack.key, 'read');
  const [crawl, earlier] = await Promise.all([readCrawl(context, batch.crawl), readNote<Packed>(env.BODIES, key)]);
  const isRepeat = attempts > 1 || batch.resends !== undefined;
  const work = crawl && crawl.status !== 'deleted' && { context, batch, options: crawl.options, isRepeat };
  const packed =
    earlier ?? (work ? await withRoom(MEMORY_A_BYTE * batch.result.content.bytes, () => readAndPack(work, key)) : null);
  const { crawl: id, site, object, usage } = batch;
  const { messages = 0, r2Reads = 0, r2Writes = 0 } = usage;
  // With no results it is only acknowledged, and the next audit finds out whether its URL is still leased.
  await send(env.FETCHED, [
    {
      type: 'run',
      crawl: id,
      site,
      object,
      id: batch.id,
      resends: batch.resends,
      spentPack: batch.pack.key,
      usage: { ...usage, messages: messages + 1, r2Reads: r2Reads + 4, r2Writes: r2Writes + 1 },
      ...(packed ?? { pack: batch.pack, results: [] }),
    },
  ]);
}
