import type { Buffer } from 'node:buffer';
import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { asBuffer } from './buffer.ts';
import { ByteSource } from './byte-source.ts';
import { sniffMediaType } from './media-type.ts';
import { UndecodableError } from './undecodable.ts';

const STREAMING = { chunkSize: 64 * 1024 };
/** Small bodies are decoded in one call, which spares them a stream. */
const AT_ONCE = { maxOutputLength: 1024 * 1024 };
/** The 8 MB window that HTTP allows; a frame could otherwise ask for the isolate's whole memory. */
const ZSTD = { ...STREAMING, params: { [zlib.constants.ZSTD_d_windowLogMax]: 23 } };
/** How far the input may outrun the output before the body counts as endless padding. */
const MAX_PADDING_BYTES = 1024 * 1024;
const MAX_GZIP_HEADER_BYTES = 128 * 1024;
/** Each member costs an engine. A 50 MiB sitemap in bgzip's blocks has 800. */
const MAX_GZIP_MEMBERS = 2000;
const SNIFF_BYTES = 256;

type Chunks = AsyncGenerator<Uint8Array>;

/** Undoes one content coding. Servers mislabel bodies, so the bytes count for more than the label. */
export async function* decompress(chunks: Chunks, coding: string): Chunks {
  const source = new ByteSource(chunks);
  let produced = 0;
  try {
    for await (const chunk of await chooseDecoder(source, coding)) {
      produced += chunk.length;
      if (source.bytesTaken > 2 * produced + MAX_PADDING_BYTES) {
        throw new UndecodableError(`The ${coding} body is padding that decodes to almost nothing.`);
      }
      if (chunk.length) yield chunk;
    }
    // Seeing the end of the response lets its connection be used again.
    await source.peek(1);
  } finally {
    await chunks.return(undefined);
  }
}

async function chooseDecoder(source: ByteSource, coding: string): Promise<Chunks> {
  const magic = await source.peek(4);
  if (!magic.length) return source.rest();
  if (['gzip', 'x-gzip', 'deflate', 'br', 'zstd'].includes(coding)) {
    if (isGzip(magic)) return gunzip(source);
    if (isZstd(magic)) return unzstd(source);
  }
  const head = await source.peek(SNIFF_BYTES);
  const sample = head.subarray(0, SNIFF_BYTES);
  const textLike = sample.every((byte) => byte >= 0x20 || (byte >= 0x09 && byte <= 0x0d));
  // Compressed data this long is never free of control bytes; a shorter body has to be tried.
  if (textLike && (sample.length === SNIFF_BYTES || sample[0] === 0x3c)) return source.rest();

  const codec = codecFor(coding, head);
  const whole = codec && attempt(() => codec.atOnce(head, AT_ONCE));
  if (whole) return only(source, head.length, whole);
  // A stored deflate or brotli block shows its text, so a guess of text/plain proves nothing here.
  const type = sniffMediaType(head);
  if (textLike || (type !== 'application/octet-stream' && (!codec || type !== 'text/plain'))) return source.rest();
  if (codec) return pump(source, codec.stream(STREAMING), coding);
  throw new UndecodableError(
    `The body is labelled ${coding.slice(0, 40)}, but is neither plain nor in a known coding.`,
  );
}

/** The formats that have no magic number to go by. */
function codecFor(coding: string, head: Uint8Array) {
  if (coding === 'br') return { atOnce: zlib.brotliDecompressSync, stream: createBrotliEngine };
  if (!['deflate', 'gzip', 'x-gzip'].includes(coding)) return null;
  if (isZlib(head)) return { atOnce: zlib.inflateSync, stream: zlib.createInflate };
  return coding === 'deflate' ? { atOnce: zlib.inflateRawSync, stream: zlib.createInflateRaw } : null;
}

/**
 * workerd's brotli engine, unlike its others, finishes a step before `write` returns. Its stream then never pauses,
 * and one `read` decodes all of the input, however large that comes out. Deferring each step lets it pause.
 */
function createBrotliEngine(options: zlib.BrotliOptions): zlib.BrotliDecompress {
  const engine = zlib.createBrotliDecompress(options);
  const { _handle: handle } = engine as unknown as { _handle: { write(...step: unknown[]): void } };
  const write = handle.write.bind(handle);
  handle.write = (...step) => queueMicrotask(() => engine.destroyed || write(...step));
  return engine;
}

export const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;
const isZlib = ([first = 0, second = 0]: Uint8Array): boolean =>
  (first & 0x8f) === 8 && (first * 256 + second) % 31 === 0;

function isZstd(head: Uint8Array): boolean {
  const magic = head.length < 4 ? 0 : uint32(head, 0);
  const skippableFrame = magic >>> 4 === 0x184d2a5;
  return magic === 0xfd2fb528 || skippableFrame;
}

function uint32(bytes: Uint8Array, at: number): number {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(at, true);
}

/** A failure says little, as the input may be incomplete or large: the streaming decoder gives the verdict. */
function attempt(decode: () => Uint8Array): Uint8Array | null {
  try {
    return decode();
  } catch {
    return null;
  }
}

async function* only(source: ByteSource, inputBytes: number, output: Uint8Array): Chunks {
  source.skip(inputBytes);
  yield output;
}

async function* unzstd(source: ByteSource): Chunks {
  try {
    while (isZstd(await source.peek(4))) yield* pump(source, zlib.createZstdDecompress(ZSTD), 'zstd');
  } catch (error) {
    // The first frame's magic number was checked, so this can only mean stray bytes after a whole frame.
    if (!(error instanceof UndecodableError && error.message.includes('Unknown frame descriptor'))) throw error;
  }
}

/** Reads the gzip framing itself, because workerd's gunzip drops good output when stray bytes follow it. */
async function* gunzip(source: ByteSource): Chunks {
  const head = await source.peek(1);
  const looksWhole = head.length >= 18 && uint32(head, head.length - 4) <= AT_ONCE.maxOutputLength;
  const whole = looksWhole && attempt(() => zlib.gunzipSync(head, AT_ONCE));
  if (whole) yield* only(source, head.length, whole);

  for (let members = 1; isGzip(await source.peek(2)); members++) {
    if (members > MAX_GZIP_MEMBERS)
      throw new UndecodableError(`The gzip body is in more than ${MAX_GZIP_MEMBERS} parts.`);
    await skipGzipHeader(source);
    let checksum = 0;
    for await (const chunk of pump(source, zlib.createInflateRaw(STREAMING), 'gzip')) {
      if (chunk.length) checksum = zlib.crc32(chunk, checksum);
      yield chunk;
    }
    // Browsers forgive a missing trailer.
    const trailer = await source.peek(8);
    if (trailer.length >= 8 && uint32(trailer, 0) !== checksum) {
      throw new UndecodableError('The gzip body is corrupt: its checksum does not match.');
    }
    source.skip(8);
  }
}

async function skipGzipHeader(source: ByteSource): Promise<void> {
  for (let wanted = 10; wanted <= MAX_GZIP_HEADER_BYTES; wanted *= 2) {
    const head = await source.peek(wanted);
    const length = gzipHeaderLength(asBuffer(head));
    if (length <= head.length) return source.skip(length);
  }
  throw new UndecodableError('The gzip body is corrupt: its header never ends.');
}

/** RFC 1952, section 2.3. More than `head.length` when the header is incomplete. */
function gzipHeaderLength(head: Buffer): number {
  const [hasChecksum, hasExtra, hasName, hasComment] = [2, 4, 8, 16].map((flag) => (head[3] ?? 0) & flag);
  let length = 10;
  if (hasExtra) length += 2 + (head[10] ?? 0) + 256 * (head[11] ?? 0);
  for (const present of [hasName, hasComment]) {
    if (present) length = head.indexOf(0, length) + 1 || head.length + 1;
  }
  return hasChecksum ? length + 2 : length;
}

/**
 * Feeds an engine only as fast as its output is taken, and leaves in the source whatever follows the compressed data.
 * Yields an empty chunk after each write, so that the caller can notice input that produces nothing.
 */
async function* pump(source: ByteSource, engine: Transform & zlib.Zlib, coding: string): Chunks {
  let failure: Error | undefined;
  let writing = false;
  let finished = false;
  let wake = () => {};
  const written = () => {
    writing = false;
    wake();
  };
  engine.on('readable', () => wake());
  engine.on('error', (error) => {
    failure = error;
    wake();
  });
  engine.on('end', () => {
    finished = true;
    wake();
  });

  async function* output(isDone: () => boolean): Chunks {
    for (;;) {
      if (failure) throw new UndecodableError(`The ${coding} body is corrupt: ${failure.message}.`, { cause: failure });
      const chunk: Uint8Array | null = engine.read();
      if (chunk) yield chunk;
      else if (isDone()) return;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  }

  try {
    for (let input = await source.peek(1); input.length; input = await source.peek(1)) {
      const before = engine.bytesWritten;
      writing = true;
      engine.write(input, written);
      yield* output(() => !writing || finished);
      const used = engine.bytesWritten - before;
      source.skip(used);
      yield new Uint8Array(0);
      if (finished || used < input.length) return;
    }
    engine.end();
    yield* output(() => finished);
  } finally {
    engine.destroy();
  }
}
