import { Buffer } from 'node:buffer';

const READ_BYTES = 64 * 1024;

/** The chunks of a stream. Leaving the loop early cancels the stream. */
export async function* streamChunks(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const byob = byobReader(stream);
  const reader = byob ?? stream.getReader();
  let scratch: ArrayBufferLike | undefined;
  let done = false;
  try {
    while (!done) {
      const result = await (byob
        ? byob.read(new Uint8Array(scratch ?? new ArrayBuffer(READ_BYTES)))
        : (reader as ReadableStreamDefaultReader<Uint8Array>).read());
      const chunk: Uint8Array | undefined = result.value;
      done = result.done;
      scratch = chunk?.buffer;
      // A copy, so that a chunk of ten bytes does not hold a whole read buffer.
      if (chunk?.length) yield byob ? chunk.slice() : chunk;
    }
  } finally {
    // Not awaited: a peer that ignores the cancellation must not hold up the crawl.
    if (!done) reader.cancel().catch(() => {});
  }
}

/** workerd's default reader hands over 4 KB at a time; a BYOB reader takes all that has arrived. */
function byobReader(stream: ReadableStream<Uint8Array>): ReadableStreamBYOBReader | null {
  try {
    return stream.getReader({ mode: 'byob' });
  } catch {
    return null; // Not a byte stream.
  }
}

/** Chunks that can be looked at before they are taken. */
export class ByteSource {
  bytesTaken = 0;
  readonly #chunks: AsyncIterator<Uint8Array>;
  #held: Uint8Array = new Uint8Array(0);

  constructor(chunks: AsyncIterator<Uint8Array>) {
    this.#chunks = chunks;
  }

  /** The next bytes, left in place: at least `count` unless the source ends first, and often more. */
  async peek(count: number): Promise<Uint8Array> {
    while (this.#held.length < count) {
      const { done, value } = await this.#chunks.next();
      if (done) break;
      this.#held = this.#held.length ? Buffer.concat([this.#held, value]) : value;
    }
    return this.#held;
  }

  /** Drops bytes that `peek` has shown. */
  skip(count: number): void {
    this.bytesTaken += count;
    this.#held = this.#held.subarray(count);
  }

  async *rest(): AsyncGenerator<Uint8Array> {
    for (let chunk = await this.peek(1); chunk.length; chunk = await this.peek(1)) {
      this.skip(chunk.length);
      yield chunk;
    }
  }
}
