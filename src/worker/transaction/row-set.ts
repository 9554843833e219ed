// The URL rows that a transaction has read, and how they now differ from what D1 holds.

import type { UrlRecord } from '../../core/crawl/url-records.ts';

export class RowSet {
  /** A key with no row is one whose row has been taken away. */
  readonly #rows = new Map<string, UrlRecord | undefined>();
  /** What D1 holds under each changed key. */
  readonly #saved = new Map<string, UrlRecord | undefined>();
  /** Each changed row as it was read, under whatever key; null for a new one. */
  readonly #past = new Map<string, UrlRecord | null>();

  has(key: string): boolean {
    return this.#rows.has(key);
  }

  get(key: string): UrlRecord | undefined {
    return this.#rows.get(key);
  }

  adopt(row: UrlRecord): void {
    if (!this.#rows.has(row.key)) this.#rows.set(row.key, row);
  }

  /** `past` is for a row that comes from another key. */
  set(row: UrlRecord, past = this.pastOf(row.key)): void {
    this.#replace(row.key, row);
    this.#past.set(row.key, past);
  }

  delete(key: string): void {
    this.#replace(key, undefined);
    this.#past.delete(key);
  }

  pastOf(key: string): UrlRecord | null {
    return this.#past.has(key) ? (this.#past.get(key) ?? null) : (this.get(key) ?? null);
  }

  get changed(): UrlRecord[] {
    return [...this.#past.keys()].map((key) => this.get(key) as UrlRecord);
  }

  /** For each changed key, what D1 holds and what it is to hold. */
  get differences(): [UrlRecord | undefined, UrlRecord | undefined][] {
    return [...this.#saved].map(([key, saved]) => [saved, this.get(key)]);
  }

  #replace(key: string, row: UrlRecord | undefined): void {
    if (!this.#saved.has(key)) this.#saved.set(key, this.get(key));
    this.#rows.set(key, row);
  }
}
