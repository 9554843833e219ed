import { hash } from 'node:crypto';
import { ownHeadersFor } from '../../../../core/crawl/logins.ts';
import { parseRobots, type RobotsRules } from '../../../../core/robots/rules.ts';
import type { Job } from '../schedule/job.ts';
import type { HostStorage } from '../storage.ts';

const FRESH_MS = 86_400_000;
const PARSED_KEPT = 8;

const hashOf = (text: string): string => hash('sha256', text.replace(/#.*/g, ''), 'base64url').slice(0, 11);

type Reader = Pick<Job, 'snapshot' | 'seedOrigins'>;

interface SavedRobots {
  text: string;
  fetchedAt: number;
}

interface KnownRobots {
  rules: RobotsRules;
  freshUntil: number;
  /** It changes whenever the rules do. */
  hash: string;
}

/** Each origin's robots.txt, shared by all crawls. */
export class RobotsCache {
  readonly #storage: HostStorage;
  readonly #parsed = new Map<string, KnownRobots>();

  constructor(storage: HostStorage) {
    this.#storage = storage;
  }

  get(job: Reader, origin: string): KnownRobots | undefined {
    const name = this.#nameOf(job, origin);
    const { userAgent } = job.snapshot.options;
    const key = `${name} ${userAgent}`;
    let known = this.#parsed.get(key);
    if (known) return known;
    const saved = this.#storage.read<SavedRobots>('robots', name);
    if (!saved) return undefined;
    known = {
      rules: parseRobots(saved.text, origin, userAgent),
      freshUntil: saved.fetchedAt + FRESH_MS,
      hash: hashOf(saved.text),
    };
    if (this.#parsed.size >= PARSED_KEPT) this.#parsed.clear();
    this.#parsed.set(key, known);
    return known;
  }

  put(job: Job, origin: string, text: string, now: number): void {
    this.#storage.write('robots', this.#nameOf(job, origin), { text, fetchedAt: now } satisfies SavedRobots);
    this.#parsed.clear();
  }

  /** Storage has been emptied. */
  reset(): void {
    this.#parsed.clear();
  }

  /** Behind a login, the file that one crawl is shown says nothing of what another would be. */
  #nameOf({ snapshot, seedOrigins }: Reader, origin: string): string {
    const headers = ownHeadersFor(snapshot, seedOrigins, origin);
    return headers ? `${origin} ${hash('sha256', JSON.stringify(headers), 'base64url')}` : origin;
  }
}
