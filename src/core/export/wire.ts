// Shapes an export's bytes for the wire.

import { Readable } from 'node:stream';
import { createGzip, gzipSync } from 'node:zlib';
import { sum } from '../crawl/slices.ts';

export type Piece = string | Uint8Array;

const CHUNK_BYTES = 128 * 1024;
const GZIP_AT_ONCE_BYTES = 1024 * 1024;

function* slicesOf(pieces: Uint8Array[]): Generator<Uint8Array> {
  for (const piece of pieces)
    for (let start = 0; start < piece.length; start += CHUNK_BYTES) yield piece.subarray(start, start + CHUNK_BYTES);
}

/** One gzip member. A large one is made as it is read. */
export async function* gzipMember(pieces: Uint8Array[]): AsyncGenerator<Uint8Array> {
  if (sum(pieces.map(({ length }) => length)) <= GZIP_AT_ONCE_BYTES) yield gzipSync(Buffer.concat(pieces));
  else yield* Readable.from(slicesOf(pieces)).pipe(createGzip({ chunkSize: CHUNK_BYTES }));
}

/** Joins small pieces, since every chunk costs a write. */
export async function* inChunks(pieces: AsyncIterable<Piece>): AsyncGenerator<Uint8Array> {
  let waiting: Uint8Array[] = [];
  let size = 0;
  for await (const piece of pieces) {
    const bytes = typeof piece === 'string' ? Buffer.from(piece) : piece;
    waiting.push(bytes);
    size += bytes.length;
    if (size < CHUNK_BYTES) continue;
    yield Buffer.concat(waiting);
    waiting = [];
    size = 0;
  }
  if (size > 0) yield Buffer.concat(waiting);
}
