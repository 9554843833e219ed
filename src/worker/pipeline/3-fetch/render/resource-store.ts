import { hash } from 'node:crypto';
import { sittingOf } from '../../../../core/crawl/watch.ts';
import type { Resource } from '../../../../core/render/messages.ts';
import { compress, decompressSized } from '../../../store/bodies.ts';
import type { Job } from '../schedule/job.ts';
import type { HostStorage } from '../storage.ts';

/** For a crawl on a host. Each counts as at least `LEAST_CHARS`, since a page may give its script a new URL each time. */
const MAX_CHARS = 100_000_000;
const LEAST_CHARS = 20_000;

type Kept = NonNullable<Resource>;
type Saved = Omit<Kept, 'body'> & { frame: string; bytes: number };

const prefixOf = ({ snapshot }: Job): string => `${snapshot.crawl} ${sittingOf(snapshot)} `;
const nameOf = (job: Job, key: string): string => prefixOf(job) + hash('sha256', key, 'base64url');

/** The round's scripts, styles and the shells of routes. In storage they take no memory, and outlast an eviction. */
export class ResourceStore {
  readonly #storage: HostStorage;
  readonly #used = new WeakMap<Job, { prefix: string; chars: number }>();

  constructor(storage: HostStorage) {
    this.#storage = storage;
  }

  get(job: Job, key: string): Kept | undefined {
    const saved = this.#storage.read<Saved>('resource', nameOf(job, key));
    if (!saved) return undefined;
    const { status, headers, frame, bytes } = saved;
    return { status, headers, body: decompressSized(Buffer.from(frame, 'base64'), bytes) };
  }

  put(job: Job, key: string, { status, headers, body }: Kept): void {
    if (job.isForgotten) return;
    const used = this.#usedBy(job);
    if (used.chars >= MAX_CHARS) return;
    const frame = Buffer.from(compress(body)).toString('base64');
    used.chars += Math.max(frame.length, LEAST_CHARS);
    this.#storage.write('resource', nameOf(job, key), { status, headers, frame, bytes: body.length } satisfies Saved);
  }

  /** A round's first write drops what the last one kept. */
  #usedBy(job: Job): { chars: number } {
    const prefix = prefixOf(job);
    const known = this.#used.get(job);
    if (known?.prefix === prefix) return known;
    const used = { prefix, chars: 0 };
    for (const name of this.#storage.names('resource', `${job.snapshot.crawl} `)) {
      if (name.startsWith(prefix)) used.chars += LEAST_CHARS;
      else this.#storage.delete('resource', name);
    }
    this.#used.set(job, used);
    return used;
  }
}
