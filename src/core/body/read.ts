import { streamChunks } from './byte-source.ts';
import { decompress } from './decompress.ts';
import { UndecodableError } from './undecodable.ts';

export { UndecodableError };

export interface Body {
  bytes: Uint8Array;
  truncated: boolean;
}

/** Each may hold a window of 16 MB. Servers stack two by mistake, and never more. */
const MAX_CODINGS = 3;
/** A part costs some hundred bytes however short it is, so those of a trickling body are joined as they come. */
const MAX_LOOSE_PARTS = 1000;
/** `identity`, and what servers write when they mean it. */
const NO_CODING = new Set(['', 'identity', 'none', 'binary', '7bit', '8bit', 'chunked', 'utf-8', 'utf8']);

/**
 * The decoded chunks of a raw response body, read no faster than they are taken. Leaving the loop cancels the stream.
 * The stream's own errors pass through; corrupt data throws UndecodableError.
 */
export function decodedChunks(
  stream: ReadableStream<Uint8Array>,
  contentEncoding: string | null,
): AsyncGenerator<Uint8Array> {
  if (!contentEncoding) return streamChunks(stream);
  const codings = contentEncoding
    .split(',')
    .map((coding) => coding.trim().toLowerCase())
    .filter((coding) => !NO_CODING.has(coding));
  if (codings.length > MAX_CODINGS) return refuse(stream, codings.length);
  return codings.reduceRight((chunks, coding) => decompress(chunks, coding), streamChunks(stream));
}

async function* refuse(stream: ReadableStream<Uint8Array>, codingCount: number): AsyncGenerator<Uint8Array> {
  stream.cancel().catch(() => {});
  yield Promise.reject(new UndecodableError(`The body has ${codingCount} codings; the limit is ${MAX_CODINGS}.`));
}

/** Reads up to `maxBytes` decoded bytes. `onChunk` hears of each part that is kept, and may hold back the next. */
export async function readBody(
  stream: ReadableStream<Uint8Array> | null,
  contentEncoding: string | null,
  maxBytes: number,
  onChunk?: (byteCount: number) => Promise<void> | undefined,
): Promise<Body> {
  const parts: Uint8Array[] = [];
  let joined = 0;
  let length = 0;
  let truncated = false;
  for await (const chunk of stream ? decodedChunks(stream, contentEncoding) : []) {
    truncated = length + chunk.length > maxBytes;
    const part = truncated ? chunk.subarray(0, maxBytes - length) : chunk;
    if (parts.push(part) > joined + MAX_LOOSE_PARTS) joined = parts.push(join(parts.splice(joined)));
    length += part.length;
    const allowance = part.length ? onChunk?.(part.length) : undefined;
    if (allowance) await allowance;
    if (truncated) break;
  }
  return { bytes: join(parts), truncated };
}

/** The result fills its buffer, so a body holds no more memory than its length says. */
function join(parts: Uint8Array[]): Uint8Array {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const [first] = parts;
  if (first?.length === length && first.buffer.byteLength === length) return new Uint8Array(first.buffer);
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}
