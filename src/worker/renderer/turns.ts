import { within } from './connection.ts';

/** Lets a number of callers work at once, and the others wait in line. */
export class Turns {
  readonly #waiting = new Set<() => void>();
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  /** Answers whether a turn came in time. If so, `give` must follow. */
  async take(waitMs: number): Promise<boolean> {
    if (this.#free > 0) {
      this.#free--;
      return true;
    }
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#waiting.add(resolve);
    await within(waitMs, promise);
    return !this.#waiting.delete(resolve);
  }

  give(): void {
    const [next] = this.#waiting;
    if (next) this.#waiting.delete(next);
    else this.#free++;
    next?.();
  }
}
