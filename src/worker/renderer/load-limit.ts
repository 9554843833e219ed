// Bounds what one page may ask of the hosts, since a page that polls would ask for ever.
import type { ResourceRequest } from '../../core/render/messages.ts';

const LOADS_A_PAGE = 500;
/** With any query, which is where a poll puts the time. */
const DATA_LOADS_A_PATH = 30;
const SAME_DATA_LOADS = 3;
/** A page that has been refused this often is asking in a loop. */
const REFUSALS = 200;

export class LoadLimit {
  readonly #counts = new Map<string, number>();
  #loads = 0;
  #refusals = 0;

  admits({ kind, url, body = '' }: ResourceRequest): boolean {
    const isPoll = (): boolean =>
      this.#count(`same ${url} ${body}`) > SAME_DATA_LOADS ||
      this.#count(`path ${url.split('?')[0]}`) > DATA_LOADS_A_PATH;
    const isAdmitted = this.#loads < LOADS_A_PAGE && !(kind === 'data' && isPoll());
    if (isAdmitted) this.#loads++;
    else this.#refusals++;
    return isAdmitted;
  }

  get isLooping(): boolean {
    return this.#refusals >= REFUSALS;
  }

  #count(key: string): number {
    const short = key.slice(0, 4096);
    const count = (this.#counts.get(short) ?? 0) + 1;
    this.#counts.set(short, count);
    return count;
  }
}
