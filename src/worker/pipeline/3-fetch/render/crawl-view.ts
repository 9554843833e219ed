import type { CrawlRecord } from '../../../../core/crawl/records.ts';
import { RecentMap } from '../../../../core/traps/recent-map.ts';
import { hostnameOf, siteOf } from '../../../../core/url/parts.ts';
import { openContext } from '../../../store/context.ts';
import { readCrawl } from '../../../store/crawls.ts';
import { databaseOf } from '../../../store/databases.ts';
import { readSites } from '../../../store/sites.ts';
import { objectFor, refuseOutsider } from '../../2-dispatch/placement.ts';
import type { HostContext } from '../context.ts';
import type { Job } from '../schedule/job.ts';
import { noteSupplier } from './suppliers.ts';

const RECORD_FRESH_MS = 2000;
const PLACE_FRESH_MS = 60_000;
const PLACES_KEPT = 200;
/** An alarm may make a tenth as many calls to D1 as requests. */
const REQUESTS_A_LOOKUP = 4;

export type Place = { object: string } | { refusal: string; isPassing: boolean };

/** What only D1 knows of a job's crawl, and rendering needs: the browser time of all its hosts, and which hosts its seeds name. */
export class CrawlView {
  readonly #host: HostContext;
  readonly #job: Job;
  #record: { at: number; value: Promise<CrawlRecord | null> } | undefined;
  readonly #places = new RecentMap<{ at: number; value: Promise<Place> }>(PLACES_KEPT);

  constructor(host: HostContext, job: Job) {
    this.#host = host;
    this.#job = job;
  }

  /** Other hosts' time counts once their batches are recorded. */
  async browserMsLeft(): Promise<number> {
    const crawl = await this.#read().catch(() => null);
    const { snapshot, browserMs, unreportedBrowserMs } = this.#job;
    const recorded = crawl?.round === snapshot.round ? (crawl.tally.browserSeconds ?? 0) * 1000 : 0;
    return snapshot.options.maxBrowserSeconds * 1000 - Math.max(browserMs, recorded + unreportedBrowserMs);
  }

  /** The object that stands for a URL's host, unless the address guard forbids it. */
  placeOf(url: string): Promise<Place> {
    const name = `${this.#job.snapshot.scopeVersion} ${hostnameOf(url)}`;
    if (Date.now() - (this.#places.get(name)?.at ?? 0) > PLACE_FRESH_MS) this.#places.delete(name);
    const lookUp = (): Promise<Place> =>
      this.#lookUp(url).catch(() => {
        this.#places.delete(name);
        return { refusal: 'Its host could not be looked up.', isPassing: true };
      });
    return this.#places.use(name, () => ({ at: Date.now(), value: lookUp() })).value;
  }

  async #lookUp(url: string): Promise<Place> {
    this.#host.renders.work.requests += REQUESTS_A_LOOKUP;
    const [context, crawl, site] = [openContext(this.#host.env), await this.#read(), siteOf(url)];
    if (!crawl) return { refusal: 'Its crawl was deleted.', isPassing: true };
    const refusal = await refuseOutsider(context, crawl, url);
    if (refusal) return { refusal: refusal.detail, isPassing: refusal.reason !== 'private-address' };
    if (site === this.#job.site) return { object: this.#job.object };
    const isByAddress = context.settings.hostKey === 'ip';
    const [known] = isByAddress ? await readSites(databaseOf(context, crawl, site), crawl.id, [site]) : [];
    const object = await objectFor(context, site, known?.object);
    noteSupplier(this.#host, this.#job, object);
    return { object };
  }

  #read(): Promise<CrawlRecord | null> {
    if (!this.#record || Date.now() - this.#record.at > RECORD_FRESH_MS) {
      this.#host.renders.work.requests++;
      this.#record = { at: Date.now(), value: readCrawl(openContext(this.#host.env), this.#job.snapshot.crawl) };
    }
    return this.#record.value;
  }
}
