// All host objects in an isolate share its 128 MB, so they share one allowance for bodies and open batches.

export const ALLOWANCE_BYTES = 32 * 1024 * 1024;
const POLL_MS = 20;
/** Past the allowance, no reader goes on while open batches hold more than this. */
const BACKLOG_BYTES = ALLOWANCE_BYTES / 4;

/** In order of age. */
const holds = new Set<Hold>();
let held = 0;
let heldByBatches = 0;

/** Bytes that one response or one open batch keeps in memory. */
export class Hold {
  #bytes = 0;
  readonly #isReader: boolean;
  /** An object that is reset never releases its holds, so each one lapses. */
  #lapsesAt = 0;

  constructor(kind: 'reader' | 'batch') {
    this.#isReader = kind === 'reader';
  }

  add(bytes: number, lapsesAt: number): void {
    holds.add(this);
    this.#bytes += bytes;
    this.#lapsesAt = lapsesAt;
    held += bytes;
    if (!this.#isReader) heldByBatches += bytes;
  }

  release(): void {
    holds.delete(this);
    held -= this.#bytes;
    if (!this.#isReader) heldByBatches -= this.#bytes;
    this.#bytes = 0;
  }

  /** The oldest reader waits only for batches, which drain by themselves, so readers never all wait for each other. */
  get mustWait(): boolean {
    if (held <= ALLOWANCE_BYTES) return false;
    const now = Date.now();
    for (const hold of holds) if (hold.#lapsesAt < now) hold.release();
    if (held <= ALLOWANCE_BYTES || !holds.has(this)) return false;
    return heldByBatches > BACKLOG_BYTES || holds.values().find((hold) => hold.#isReader) !== this;
  }

  /** It polls, since one object must not await a promise that another resolves. */
  async waitForRoom(): Promise<void> {
    while (this.mustWait) {
      this.#lapsesAt += POLL_MS;
      await scheduler.wait(POLL_MS);
    }
  }
}

/** Open batches should be closed early. */
export const isMemoryTight = (): boolean => held > ALLOWANCE_BYTES * 0.75;
