// A pack's outgoing links as three bytes each. They only say which packs are worth reading, so a clash costs one read.

import { Buffer } from 'node:buffer';
import { type DedupeOptions, dedupeKey } from './key.ts';

const BYTES = 3;
/** What a queue message can carry beside its results. */
export const MAX_HASHES_A_BATCH = 10_000;
export const MAX_HASHES_A_PACK = 100_000;

/** FNV-1a. Stored hashes depend on it, so it must not change. */
function hashOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 24)) & 0xffffff;
}

export class LinkHashes {
  readonly #hashes = new Set<number>();
  /** Pages repeat their links, and a string that has been looked up once knows its own hash. */
  readonly #links = new Set<string>();
  readonly #most: number;
  readonly #dedupe: DedupeOptions;

  constructor(most: number, dedupe: DedupeOptions) {
    this.#most = most;
    this.#dedupe = dedupe;
  }

  add(links: string[]): void {
    if (this.#hashes.size > this.#most) return;
    for (const link of links) {
      if (this.#links.has(link)) continue;
      if (this.#links.size < MAX_HASHES_A_BATCH) this.#links.add(link);
      this.#hashes.add(hashOf(dedupeKey(link, this.#dedupe)));
    }
  }

  /** In base64. Undefined if there are too many to keep. */
  encode(): string | undefined {
    if (this.#hashes.size > this.#most) return undefined;
    const bytes = Buffer.alloc(this.#hashes.size * BYTES);
    let at = 0;
    for (const hash of this.#hashes) at = bytes.writeUIntBE(hash, at, BYTES);
    return bytes.toString('base64');
  }
}

/** In hex. */
export const linkHashOf = (key: string): string =>
  hashOf(key)
    .toString(16)
    .padStart(2 * BYTES, '0');
