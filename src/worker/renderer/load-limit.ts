// Bounds what one page may ask of the hosts, since a page that polls would ask for ever.
import { hash } from 'node:crypto';
import type { Load, Resource, ResourceRequest, Withheld } from '../../core/render/messages.ts';

const LOADS_A_PAGE = 500;
/** With any query, which is where a poll puts the time. Requests that are made together are one turn. */
const TURNS_A_PATH = 30;
const SAME_DATA_LOADS = 3;
/** A page that has been held back this often is asking in a loop. */
const MOST_HELD_BACK = 200;
/** Repeated answers wait for no host, so all of them may be in memory at once. */
const REPEATED_BYTES = 4 * 1024 * 1024;
const PATH_CHARS = 2048;

const pathKeyOf = (url: string): string => url.slice(0, PATH_CHARS).replace(/\?.*/s, '');

export class LoadLimit {
  /** By path. */
  readonly #withheld = new Map<string, Withheld>();
  readonly #load: Load;
  readonly #same = new Map<string, { loads: number; last?: Promise<Resource> }>();
  readonly #paths = new Map<string, { turns: number; isOpen: boolean }>();
  #loads = 0;
  #heldBack = 0;
  #repeatedBytes = 0;

  constructor(load: Load) {
    this.#load = load;
  }

  get isLooping(): boolean {
    return this.#heldBack >= MOST_HELD_BACK;
  }

  get withheld(): Withheld[] {
    return [...this.#withheld.values()];
  }

  async load(request: ResourceRequest): Promise<Resource> {
    const { kind, url, method, body = '' } = request;
    if (this.#loads >= LOADS_A_PAGE) return this.#refuse(url, `A page may ask ${LOADS_A_PAGE} times.`);
    if (kind !== 'data') return this.#send(request);
    const key = hash('sha256', `${method} ${url} ${body}`);
    const same = this.#same.get(key) ?? { loads: 0 };
    if (same.last) return this.#repeat(url, same.last);
    const path = this.#paths.get(pathKeyOf(url)) ?? { turns: 0, isOpen: false };
    const beginsTurn = !path.isOpen;
    if (beginsTurn && path.turns >= TURNS_A_PATH)
      return this.#refuse(url, `A page may ask one path ${TURNS_A_PATH} times in turn.`);
    const answer = this.#send(request);
    if (++same.loads === SAME_DATA_LOADS) same.last = answer;
    this.#same.set(key, same);
    if (!beginsTurn) return answer;
    const turn = { turns: path.turns + 1, isOpen: true };
    this.#paths.set(pathKeyOf(url), turn);
    return answer.finally(() => {
      turn.isOpen = false;
    });
  }

  /** Each part of a page may ask for the same settings, and would show an error if it were refused. */
  async #repeat(url: string, last: Promise<Resource>): Promise<Resource> {
    this.#heldBack++;
    const answer = await last;
    this.#repeatedBytes += answer?.body.length ?? 0;
    return this.#repeatedBytes <= REPEATED_BYTES ? answer : this.#refuse(url, 'The page has asked for it too often.');
  }

  #send(request: ResourceRequest): Promise<Resource> {
    this.#loads++;
    return this.#load(request);
  }

  #refuse(url: string, why: string): null {
    const path = pathKeyOf(url);
    if (++this.#heldBack <= MOST_HELD_BACK) this.#withheld.set(path, { url: path, why });
    return null;
  }
}
