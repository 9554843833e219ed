/** Keeps the entries that were last used. The one that has gone longest unused comes first. */
export class RecentMap<Value> extends Map<string, Value> {
  readonly #limit: number;

  constructor(limit: number, entries?: [string, Value][]) {
    super(entries);
    this.#limit = limit;
  }

  use(name: string, make: () => Value): Value {
    const value = this.get(name) ?? make();
    this.delete(name);
    this.set(name, value);
    if (this.size > this.#limit) this.delete(this.keys().next().value as string);
    return value;
  }
}
