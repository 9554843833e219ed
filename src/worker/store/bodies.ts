// A pack is one R2 object: zstd frames end to end, one a body, each read back by its range.

import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import type { StoredBody } from '../../core/crawl/messages.ts';
import { inParallel } from '../../core/crawl/slices.ts';
import { throwStorageError } from './failures.ts';

const PACK_FORMAT = 'p1';
const FAST = { params: { [constants.ZSTD_c_compressionLevel]: 1 } };
const MAX_CHUNK_BYTES = 1024 * 1024;
/** Bodies this close together in a pack are read in one request. */
const NEAR_BYTES = 512 * 1024;
/** An invocation has six connections. */
const READS_AT_ONCE = 4;
const READ_TRIES = 3;

const packPrefix = (crawl: string): string => `${crawl}/`;
export const newPackKey = (crawl: string): string => `${packPrefix(crawl)}${crypto.randomUUID()}.${PACK_FORMAT}`;

/** For what is made of a pack, and must be found again from its key. */
export const siblingKey = (pack: string, name: string): string => pack.replace(/\.\w+$/, `-${name}.${PACK_FORMAT}`);

/** A page shrinks to under a quarter, and so needs one buffer and one call. */
export function compress(body: Uint8Array): Uint8Array {
  const frame = zstdCompressSync(body, {
    ...FAST,
    chunkSize: Math.min(Math.max(body.length >> 2, 1024), MAX_CHUNK_BYTES),
  });
  // The frame may be a view of a much larger buffer, which it would keep alive.
  return frame.buffer.byteLength > frame.length * 2 ? new Uint8Array(frame) : frame;
}

export const decompress = (frame: Uint8Array): Uint8Array => zstdDecompressSync(frame);

/** Knowing the body's size, it fills one buffer, where `decompress` holds the pieces and their join at once. */
export const decompressSized = (frame: Uint8Array, bytes: number): Uint8Array =>
  zstdDecompressSync(frame, { chunkSize: bytes + constants.Z_MIN_CHUNK });

export async function writePack(bucket: R2Bucket, key: string, frames: Uint8Array[], note?: unknown): Promise<void> {
  const options = note === undefined ? undefined : { customMetadata: { note: JSON.stringify(note) } };
  await bucket.put(key, Buffer.concat(frames), options).catch(throwStorageError);
}

/** What was written with a pack. Null if there is no such pack. */
export async function readNote<Note>(bucket: R2Bucket, key: string): Promise<Note | null> {
  const object = await bucket.head(key).catch(throwStorageError);
  return JSON.parse(object?.customMetadata?.note ?? 'null') as Note | null;
}

/** Null if the pack is gone, as it is once its bodies were superseded or moved. */
export async function readFrame(
  bucket: R2Bucket,
  { pack, offset, length }: StoredBody,
  mostTries = READ_TRIES,
): Promise<Uint8Array | null> {
  // Work that needs many reads would otherwise seldom get through a bad spell.
  for (let tries = 1; ; tries++) {
    try {
      const object = await bucket.get(pack, { range: { offset, length } });
      return object && new Uint8Array(await object.arrayBuffer());
    } catch (error) {
      if (tries === mostTries) throwStorageError(error);
    }
  }
}

export type Frames = Map<StoredBody, Uint8Array>;

/** Reads many frames with few requests. The caller bounds their total length. */
export async function readFrames(bucket: R2Bucket, bodies: StoredBody[]): Promise<{ frames: Frames; reads: number }> {
  const frames = new Map<StoredBody, Uint8Array>();
  const ranges: (StoredBody & { bodies: StoredBody[] })[] = [];
  for (const body of bodies.toSorted((a, b) => a.pack.localeCompare(b.pack) || a.offset - b.offset)) {
    const last = ranges.at(-1);
    if (last?.pack === body.pack && body.offset - (last.offset + last.length) < NEAR_BYTES) {
      last.length = body.offset + body.length - last.offset;
      last.bodies.push(body);
    } else ranges.push({ ...body, bodies: [body] });
  }
  await inParallel(ranges, READS_AT_ONCE, async (range) => {
    const bytes = await readFrame(bucket, range);
    if (!bytes) return;
    for (const body of range.bodies) {
      const start = body.offset - range.offset;
      // A large frame comes alone, and needs no copy.
      frames.set(body, range.bodies.length === 1 ? bytes : bytes.slice(start, start + body.length));
    }
  });
  return { frames, reads: ranges.length };
}

export async function listPacks(
  bucket: R2Bucket,
  crawl: string,
  after = '',
): Promise<{ keys: string[]; more: boolean }> {
  const { objects, truncated } = await bucket.list({
    prefix: packPrefix(crawl),
    limit: 1000,
    ...(after && { startAfter: after }),
  });
  return { keys: objects.map(({ key }) => key), more: truncated };
}

export async function deletePacks(bucket: R2Bucket, keys: string[]): Promise<void> {
  if (keys.length > 0) await bucket.delete(keys);
}
