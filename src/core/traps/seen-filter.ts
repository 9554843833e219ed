const FIRST_BYTES = 1024;
const LARGEST_BYTES = 16 * 1024;
const GENERATIONS = 3;
/** With four probes, about one lookup in a hundred of a full generation is wrongly "seen". */
const BITS_AN_ENTRY = 10;
const PROBES = 4;
const SALTS = ['a', 'b', 'c'];

export interface SavedFilter {
  /** In base64, the newest first. */
  generations: string[];
  entries: number;
}

/** FNV-1a, with a last mix so that every bit depends on every character. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

function placeOf(hash: number, probe: number, bits: Uint8Array): number {
  return (hash + probe * ((hash >>> 15) | 1)) & (bits.length * 8 - 1);
}

function holds(bits: Uint8Array, hash: number): boolean {
  for (let probe = 0; probe < PROBES; probe++) {
    const place = placeOf(hash, probe, bits);
    if (((bits[place >> 3] as number) & (1 << (place & 7))) === 0) return false;
  }
  return true;
}

/** A Bloom filter of at most 48 KB that forgets what it has not met for long. Forgetting only makes a page look new. */
export class SeenFilter {
  readonly #generations: Uint8Array[];
  #entries: number;

  constructor(saved?: SavedFilter) {
    this.#generations = saved?.generations.map((text) => new Uint8Array(Buffer.from(text, 'base64'))) ?? [
      new Uint8Array(FIRST_BYTES),
    ];
    this.#entries = saved?.entries ?? 0;
  }

  has(text: string): boolean {
    const hash = hashOf(text);
    return this.#generations.some((bits) => holds(bits, hash));
  }

  /** Of something that `addFirmly` took. */
  hasFirmly(text: string): boolean {
    return SALTS.every((salt) => this.has(salt + text));
  }

  /** As `add`, where a wrong "seen" would cost a page or keep a trap open: it errs a few times in 100,000 at worst. */
  addFirmly(text: string): boolean {
    return SALTS.map((salt) => this.add(salt + text)).includes(true);
  }

  /** Answers whether it is new. */
  add(text: string): boolean {
    const hash = hashOf(text);
    const newest = this.#generations[0] as Uint8Array;
    if (holds(newest, hash)) return false;
    const isNew = !this.#generations.some((bits) => holds(bits, hash));
    for (let probe = 0; probe < PROBES; probe++) {
      const place = placeOf(hash, probe, newest);
      newest[place >> 3] = (newest[place >> 3] as number) | (1 << (place & 7));
    }
    if (++this.#entries * BITS_AN_ENTRY >= newest.length * 8) {
      this.#generations.unshift(new Uint8Array(Math.min(newest.length * 4, LARGEST_BYTES)));
      this.#generations.splice(GENERATIONS);
      this.#entries = 0;
    }
    return isNew;
  }

  toSaved(): SavedFilter {
    return {
      generations: this.#generations.map((bits) => Buffer.from(bits.buffer).toString('base64')),
      entries: this.#entries,
    };
  }
}
