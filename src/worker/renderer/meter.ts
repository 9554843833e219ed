// Shares the time for which a browser is open among its pages, so that their shares add up to the bill.

export interface Account {
  ms: number;
}

export class Meter {
  readonly #open = new Set<Account>();
  /** Null while there is no browser. */
  #countedTo: number | null = null;

  /** The wait before the browser closes comes after its last answer, so the page that starts it pays for that. */
  start(payer: Account, idleMs: number, now: number): void {
    this.#countedTo = now;
    payer.ms += idleMs;
  }

  stop(now: number): void {
    this.#count(now);
    this.#countedTo = null;
  }

  /** A page that finds the browser idle pays for the time that it has stood so. */
  enter(account: Account, now: number): void {
    this.#count(now);
    this.#open.add(account);
  }

  leave(account: Account, now: number): void {
    this.#count(now);
    this.#open.delete(account);
  }

  #count(now: number): void {
    if (this.#countedTo === null || this.#open.size === 0) return;
    for (const account of this.#open) account.ms += (now - this.#countedTo) / this.#open.size;
    this.#countedTo = now;
  }
}
