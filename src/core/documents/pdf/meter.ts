// PDF.js has no limit on what it unpacks or parses, and cannot be interrupted. So its streams are made to count.
// That rests on names inside it: the package's version is pinned, and the tests of bombs fail if one changes.
import { Buffer } from 'node:buffer';
import { brotliDecompressSync, inflateSync } from 'node:zlib';
import type { PDFDocumentLoadingTask } from 'unpdf/pdfjs';

const MIB = 1024 * 1024;
export const MAX_STREAM_BYTES = 16 * MIB;
/** Of a stream past 1 MiB. Parsing can take ten times its size again, and only a bomb packs so well. */
export const MAX_RATIO = 100;
/** The streams of one page are all held at once. */
const MAX_STEP_BYTES = 32 * MIB;
const MAX_UNPACKED_BYTES = 512 * MIB;
export const MAX_PARSED_BYTES = 96 * MIB;
/** Beginning a drawing takes as long as parsing this much, and drawings may call each other without end. */
const BYTES_A_DRAWING = 500;

interface Stream {
  getByte(): number;
  getBytes(): Uint8Array;
  reset(): void;
}
interface DecodeStream extends Stream {
  buffer: Uint8Array;
  minBufferLength: number;
  stream: Stream;
  ensureBuffer(bytes: number): Uint8Array;
  asyncGetBytesFromDecompressionStream(format: string): Promise<Record<string, Uint8Array | null>>;
}

/** What one document has used. PDF.js swallows most errors, so a refusal is noted as well as thrown. */
export class Meter {
  parsed = 0;
  unpacked = 0;
  refusals = 0;
  #stepBegan = 0;

  get isSpent(): boolean {
    return this.parsed > MAX_PARSED_BYTES || this.unpacked > MAX_UNPACKED_BYTES;
  }

  /** The most that the next stream may unpack to. */
  get room(): number {
    return Math.min(MAX_STREAM_BYTES, MAX_STEP_BYTES - (this.unpacked - this.#stepBegan));
  }

  /** A step, such as a page, waits for no I/O, so no other document's runs meanwhile. */
  async step<Value>(work: () => Promise<Value>): Promise<Value> {
    current = this;
    this.#stepBegan = this.unpacked;
    return work();
  }

  refuse(): never {
    this.refusals++;
    throw new RangeError('It unpacks to too much.');
  }
}

let current = new Meter();
let isInstalled = false;

function countParsing(prototype: Stream): void {
  const { getByte } = prototype;
  prototype.getByte = function (this: Stream): number {
    if (++current.parsed > MAX_PARSED_BYTES) current.refuse();
    return getByte.call(this);
  };
}

function countUnpacking(prototype: DecodeStream): void {
  const { ensureBuffer } = prototype;
  prototype.ensureBuffer = function (this: DecodeStream, bytes: number): Uint8Array {
    const before = this.buffer.length;
    if (bytes <= before) return this.buffer;
    if (bytes > MAX_STREAM_BYTES || bytes - before > current.room) current.refuse();
    this.minBufferLength = Math.min(this.minBufferLength, MAX_STREAM_BYTES);
    const buffer = ensureBuffer.call(this, bytes);
    current.unpacked += buffer.length - before;
    return buffer;
  };
  prototype.asyncGetBytesFromDecompressionStream = async function (this: DecodeStream, format: string) {
    this.stream.reset();
    const compressed = this.stream.getBytes();
    const room = Math.min(current.room, Math.max(MIB, MAX_RATIO * compressed.length));
    if (room <= 0) current.refuse();
    try {
      const unpack = format === 'brotli' ? brotliDecompressSync : inflateSync;
      const { buffer, byteOffset, length } = unpack(compressed, { maxOutputLength: room });
      current.unpacked += length;
      // PDF.js reads some streams from the start of their buffer.
      const view = new Uint8Array(buffer, byteOffset, length);
      return { compressed, decompressed: length === buffer.byteLength ? view : view.slice() };
    } catch (error) {
      // Its own decoder then saves what it can of a damaged stream.
      if (!(error instanceof RangeError)) return { compressed, decompressed: null };
      current.unpacked += room;
      return current.refuse();
    }
  };
}

/** Every stream is asked this before its text is read. */
function countDrawings(prototype: object): void {
  Object.defineProperty(prototype, 'isAsync', {
    get(): boolean {
      current.parsed += BYTES_A_DRAWING;
      return false;
    },
  });
}

const SAMPLE = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R/Metadata 4 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R>>endobj
4 0 obj<</Filter/ASCIIHexDecode/Length 3>>stream
20>
endstream endobj
trailer<</Root 1 0 R>>`;
/** Only the constructor of its decoding streams sets this. */
const TELLING_FIELD = '_rawMinBufferLength';

/** It exports none of its stream classes, so one instance is caught while it opens a sample. */
export async function installMeter(open: (bytes: Uint8Array) => PDFDocumentLoadingTask): Promise<void> {
  let caught: DecodeStream | undefined;
  Object.defineProperty(Object.prototype, TELLING_FIELD, {
    configurable: true,
    set(this: DecodeStream, value: number) {
      caught ??= this;
      Object.defineProperty(this, TELLING_FIELD, { value, writable: true });
    },
  });
  const task = open(Buffer.from(SAMPLE));
  try {
    await (await task.promise).getMetadata();
  } finally {
    Reflect.deleteProperty(Object.prototype, TELLING_FIELD);
    await task.destroy();
  }
  if (isInstalled) return;
  if (!caught) throw new Error('This version of PDF.js cannot be held to limits.');
  const decoding: DecodeStream = Object.getPrototypeOf(Object.getPrototypeOf(caught));
  countParsing(Object.getPrototypeOf(caught.stream));
  countParsing(decoding);
  countUnpacking(decoding);
  countDrawings(Object.getPrototypeOf(decoding));
  isInstalled = true;
}
