import { slicesOf } from '../../core/crawl/slices.ts';

/**
 * Gathers what arrives while a commit is under way, so that the next one takes it all.
 * A caller works only until its own items are taken, which keeps each invocation inside its limits.
 */
export class Inbox<Item> {
  readonly #waiting = new Map<Item, number>();
  #turn: Promise<void> = Promise.resolve();

  /** `handle` is given the oldest items, up to the weight that `limit` answers, and must not throw. */
  put(items: [Item, weight: number][], limit: () => number, handle: (group: Item[]) => Promise<void>): Promise<void> {
    for (const [item, weight] of items) this.#waiting.set(item, weight);
    this.#turn = this.#turn.then(async () => {
      while (items.some(([item]) => this.#waiting.has(item))) await handle(this.#take(limit()));
    });
    return this.#turn;
  }

  #take(limit: number): Item[] {
    const [first = []] = slicesOf(this.#waiting, limit, ([, weight]) => weight);
    for (const [item] of first) this.#waiting.delete(item);
    return first.map(([item]) => item);
  }
}
