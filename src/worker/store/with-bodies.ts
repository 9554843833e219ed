// Joins rows to their stored bodies, a few megabytes at a time.

import { isText } from '../../core/body/media-type.ts';
import { isIndexable } from '../../core/crawl/indexable.ts';
import type { StoredBody } from '../../core/crawl/messages.ts';
import type { PartOf } from '../../core/crawl/readable.ts';
import { readableOf } from '../../core/crawl/readable.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { readableIn, urlOf } from '../../core/crawl/url-records.ts';
import type { Usage } from '../../core/crawl/usage.ts';
import type { Frames } from './bodies.ts';
import { decompressSized, readFrames } from './bodies.ts';
import type { Database } from './database.ts';
import { readUrls } from './urls.ts';

const FRAME_BYTES_A_READ = 4 * 1024 * 1024;
const REREADS = 3;

interface BodySource {
  db: Database;
  bucket: R2Bucket;
  crawl: string;
  /** Whether bodies of this media type are to be read. */
  wants: (mediaType: string) => boolean;
  /** By default the readable one. */
  partOf?: PartOf;
  /** Counts the reads of the bucket. */
  usage?: Usage;
}

/** A row points to a pack that the bucket does not have. */
export class LostBodyError extends Error {
  readonly pack: string;

  constructor(row: UrlRecord, pack: string) {
    super(`The body of ${urlOf(row)} is missing from the bucket.`);
    this.pack = pack;
  }
}

/** What reading the row for an index takes of the memory allowance. */
export const bytesToIndex = (row: UrlRecord | undefined): number =>
  (row && isIndexable(row.page) && readableIn(row, isText)?.bytes) || 0;

export interface RowWithBody {
  row: UrlRecord;
  /** Null if the row has none that is wanted. */
  body: Uint8Array | null;
}

function wantedBody(
  { wants, partOf = readableOf }: BodySource,
  { page: { stored } }: UrlRecord,
): StoredBody | undefined {
  const part = stored && partOf(stored);
  return part && wants(part.type) ? part.body : undefined;
}

async function framesOf(source: BodySource, rows: UrlRecord[]): Promise<Frames> {
  const bodies = rows.flatMap((row) => wantedBody(source, row) ?? []);
  const { frames, reads } = await readFrames(source.bucket, bodies);
  if (source.usage) source.usage.r2Reads += reads;
  return frames;
}

function takeBody(
  { partOf = readableOf }: BodySource,
  frames: Frames,
  { page: { stored } }: UrlRecord,
): Uint8Array | null {
  const part = stored && partOf(stored);
  const frame = part?.body && frames.get(part.body);
  if (!part?.body || !frame) return null;
  frames.delete(part.body);
  return decompressSized(frame, part.bytes);
}

async function reread({ db, crawl }: BodySource, rows: UrlRecord[]): Promise<UrlRecord[]> {
  const fresh = new Map((await readUrls(db, crawl, rows)).map((row) => [row.key, row]));
  return rows.map((row) => fresh.get(row.key) ?? row);
}

/**
 * The rows in their order. A pack goes once its bodies were moved or superseded, which may happen after the rows were
 * read: the rows still to come are then read again. A body that stays missing is an error.
 */
export async function* withBodies(source: BodySource, rows: UrlRecord[], rereads = 0): AsyncGenerator<RowWithBody> {
  let done = 0;
  for (const batch of slicesOf(rows, FRAME_BYTES_A_READ, (row) => wantedBody(source, row)?.length ?? 0)) {
    const frames = await framesOf(source, batch);
    for (const row of batch) {
      const wanted = wantedBody(source, row);
      if (wanted && !frames.has(wanted)) {
        if (rereads === REREADS && done === 0) throw new LostBodyError(row, wanted.pack);
        frames.clear();
        yield* withBodies(source, await reread(source, rows.slice(done)), done === 0 ? rereads + 1 : 1);
        return;
      }
      yield { row, body: takeBody(source, frames, row) };
      done++;
    }
  }
}
