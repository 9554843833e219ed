// A zip file, read by the directory at its end. The sizes that it claims for unpacked entries are never believed.

import type { Buffer } from 'node:buffer';
import { crc32 } from 'node:zlib';
import { Inflate } from 'fflate';
import { asBuffer } from '../../body/buffer.ts';
import { decodeEscapes } from '../../url/escapes.ts';
import { LimitReached, MAX_PARTS } from './limits.ts';

const END = 'PK\x05\x06';
const END_BYTES = 22;
const MAX_COMMENT_BYTES = 0xffff;
const ZIP64_LOCATOR = 0x07064b50;
const DIRECTORY_ENTRY = 0x02014b50;
/** Stands for a number that is given elsewhere, in 64 bits. */
const IN_ZIP64 = 0xffffffff;
const STORED = 0;
const MAX_NAME_BYTES = 512;
/** Deflate unpacks to at most a thousand times as much. */
const STEP_BYTES = 4096;
/** Twice the longest block that gives nothing until it is whole. The inflater copies all that it holds at each step. */
const MAX_IDLE_BYTES = 128 * 1024;

interface Entry {
  method: number;
  checksum: number;
  header: number;
  length: number;
}

/** Names of parts ignore case, and may be escaped. */
function keyOf(name: string): string {
  const path = name.replaceAll('\\', '/').replace(/^\//, '');
  return decodeEscapes(path).toLowerCase();
}

export class Zip {
  readonly #file: Buffer;
  readonly #entries = new Map<string, Entry>();

  /** Throws if it has no directory, or too long a one. */
  constructor(bytes: Uint8Array) {
    const file = asBuffer(bytes);
    this.#file = file;
    let at = this.#directoryStart();
    for (let count = 1; file.readUInt32LE(at) === DIRECTORY_ENTRY; count++) {
      if (count > MAX_PARTS) throw new LimitReached(`It has over ${MAX_PARTS} parts.`);
      const name = at + 46;
      const extra = name + file.readUInt16LE(at + 28);
      const comment = extra + file.readUInt16LE(at + 30);
      const narrow = [24, 20, 42].map((field) => file.readUInt32LE(at + field));
      const [, length = 0, header = 0] = widened(narrow, file.subarray(extra, comment));
      const entry = { method: file.readUInt16LE(at + 10), checksum: file.readUInt32LE(at + 16), header, length };
      if (extra - name <= MAX_NAME_BYTES) this.#entries.set(keyOf(file.toString('utf8', name, extra)), entry);
      at = comment + file.readUInt16LE(at + 32);
    }
    if (this.#entries.size === 0) throw new Error('its list of parts is broken.');
  }

  has(name: string): boolean {
    return this.#entries.has(keyOf(name));
  }

  /** Unpacks an entry as far as it is asked to. `spend` is told the work of each step, in bytes. */
  *pieces(name: string, spend: (bytes: number) => void): Generator<Uint8Array> {
    const entry = this.#entries.get(keyOf(name));
    if (!entry) throw new Error(`its part ${name} is missing.`);
    const file = this.#file;
    const start = entry.header + 30 + file.readUInt16LE(entry.header + 26) + file.readUInt16LE(entry.header + 28);
    const packed = file.subarray(start, start + entry.length);
    let piece: Uint8Array = new Uint8Array();
    const inflater = new Inflate((unpacked) => {
      piece = unpacked;
    });
    let checksum = 0;
    let idle = 0;
    for (let at = 0; at < packed.length && idle <= MAX_IDLE_BYTES; at += STEP_BYTES) {
      piece = packed.subarray(at, at + STEP_BYTES);
      if (entry.method !== STORED) inflater.push(piece, at + STEP_BYTES >= packed.length);
      spend(Math.max(piece.length, STEP_BYTES));
      idle = piece.length > 0 ? 0 : idle + STEP_BYTES;
      if (piece.length === 0) continue;
      checksum = crc32(piece, checksum);
      yield piece;
    }
    if (checksum !== entry.checksum) throw new Error(`its part ${name} fails its checksum.`);
  }

  #directoryStart(): number {
    const file = this.#file;
    const tail = Math.max(0, file.length - END_BYTES - MAX_COMMENT_BYTES);
    const end = tail + file.subarray(tail).lastIndexOf(END, undefined, 'latin1');
    if (end < tail || end + END_BYTES > file.length) throw new Error('its end is missing.');
    if (end < 20 || file.readUInt32LE(end - 20) !== ZIP64_LOCATOR) return file.readUInt32LE(end + 16);
    return Number(file.readBigUInt64LE(Number(file.readBigUInt64LE(end - 12)) + 48));
  }
}

function widened(numbers: number[], extra: Buffer): number[] {
  if (!numbers.includes(IN_ZIP64)) return numbers;
  let at = 0;
  while (extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  let index = 0;
  return numbers.map((number) => (number === IN_ZIP64 ? Number(extra.readBigUInt64LE(at + 4 + 8 * index++)) : number));
}
