// All objects in an isolate share its 128 MB, so they share one allowance for bodies and open batches.

const KIB = 1024;
const MIB = 1024 * KIB;

const ALLOWANCE_BYTES = 32 * MIB;
/** Past this, batches close and large bodies wait. The rest of the allowance is kept for small ones. */
const TIGHT_BYTES = 24 * MIB;
const SMALL_BODY_BYTES = 512 * KIB;
/** One read may bring this much before anyone is asked, so holding such a body back would save next to nothing. */
const TINY_BODY_BYTES = 64 * KIB;
/** Nobody has a turn while batches hold more than this. They drain by themselves. */
const BACKLOG_BYTES = 8 * MIB;
/** Waiting readers go on one at a time, each for this long, so a slow server costs the others no more. */
const TURN_MS = 250;
/** Once unfinished bodies have taken this much in their turns, the reader whose turn it is keeps it to its end. */
const OVERDRAFT_BYTES = 8 * MIB;
const POLL_MS = 20;
const WORK_LAPSE_MS = 60_000;

const holds = new Set<Hold>();
/** Longest wait first. */
const waiting = new Set<Hold>();
let turn: { hold: Hold; endsAt: number } | undefined;
let held = 0;
let heldByBatches = 0;
let overdrawn = 0;

function readerInTurn(now: number): Hold | undefined {
  if (!turn || (now >= turn.endsAt && overdrawn <= OVERDRAFT_BYTES)) {
    const [next] = waiting;
    turn = next && { hold: next, endsAt: now + TURN_MS };
    if (next) waiting.delete(next);
  }
  return turn?.hold;
}

/** Bytes that one response or one open batch keeps in memory. */
export class Hold {
  readonly #isReader: boolean;
  #bytes = 0;
  /** The last bytes added, until it is known whether there was room for them. */
  #unsettled = 0;
  #overdrawn = 0;
  #lapsesAt = 0;

  constructor(kind: 'reader' | 'batch') {
    this.#isReader = kind === 'reader';
  }

  /** An object that is evicted or reset never releases its holds, so each one lapses. */
  static releaseLapsed(now: number): void {
    for (const hold of holds) if (hold.#lapsesAt < now) hold.release();
  }

  add(bytes: number, lapsesAt: number): void {
    holds.add(this);
    this.#bytes += bytes;
    this.#unsettled = bytes;
    this.#lapsesAt = lapsesAt;
    held += bytes;
    if (!this.#isReader) heldByBatches += bytes;
  }

  release(): void {
    holds.delete(this);
    waiting.delete(this);
    if (turn?.hold === this) turn = undefined;
    held -= this.#bytes;
    overdrawn -= this.#overdrawn;
    if (!this.#isReader) heldByBatches -= this.#bytes;
    this.#bytes = 0;
    this.#overdrawn = 0;
  }

  /** Answers whether a reader may read on. One that may not has joined the line, and must `waitForRoom`. */
  askForRoom(): boolean {
    const mayGoOn = this.#fits() || this.#overdraw();
    if (mayGoOn) waiting.delete(this);
    return mayGoOn;
  }

  /** It polls, since one object must not await a promise that another resolves. */
  async waitForRoom(): Promise<void> {
    const lifeMs = this.#lapsesAt - Date.now();
    do {
      await scheduler.wait(POLL_MS);
      this.#lapsesAt = Date.now() + lifeMs;
    } while (!this.askForRoom());
  }

  #fits(): boolean {
    if (this.#bytes <= TINY_BODY_BYTES || !isMemoryTight() || !holds.has(this)) return true;
    return this.#bytes <= SMALL_BODY_BYTES && held - overdrawn <= ALLOWANCE_BYTES;
  }

  /** Half-read bodies can fill the allowance, and then none could end unless one at a time went past it. */
  #overdraw(): boolean {
    waiting.add(this);
    if (heldByBatches > BACKLOG_BYTES || readerInTurn(Date.now()) !== this) return false;
    this.#overdrawn += this.#unsettled;
    overdrawn += this.#unsettled;
    this.#unsettled = 0;
    return true;
  }
}

/** Open batches should be closed early. */
export function isMemoryTight(): boolean {
  if (held > TIGHT_BYTES) Hold.releaseLapsed(Date.now());
  return held > TIGHT_BYTES;
}

/** Runs work that holds this many bytes of rows or stored bodies, once there is room for them. */
export async function withRoom<Value>(bytes: number, work: () => Promise<Value>): Promise<Value> {
  const hold = new Hold('reader');
  hold.add(bytes, Date.now() + WORK_LAPSE_MS);
  try {
    if (!hold.askForRoom()) await hold.waitForRoom();
    return await work();
  } finally {
    hold.release();
  }
}
