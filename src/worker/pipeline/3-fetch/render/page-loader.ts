import { hash } from 'node:crypto';
import { messageOf } from '../../../../core/crawl/errors.ts';
import { GONE } from '../../../../core/crawl/indexable.ts';
import type { Resource, ResourceAnswer, ResourceRequest } from '../../../../core/render/messages.ts';
import type { Loaded, Miss } from '../../../../core/render/misses.ts';
import { RESOURCE_LIMITS, shownTo, vetRequest } from '../../../../core/render/requests.ts';
import { RecentMap } from '../../../../core/traps/recent-map.ts';
import { normalizeLink } from '../../../../core/url/normalize.ts';
import { hostnameOf, originOf, pathOf, registrableDomainOf } from '../../../../core/url/parts.ts';
import { withRoom } from '../../../platform/allowance.ts';
import { callHost } from '../../../platform/objects.ts';
import type { HostContext } from '../context.ts';
import { withoutQuery } from '../login/screen.ts';
import type { Job } from '../schedule/job.ts';
import type { CrawlView } from './crawl-view.ts';
import { dropLoads, takeLoad } from './loads.ts';

/** A page's answers are held until the browser has them, so only so many are asked for at a time. */
const AT_ONCE = 6;
const URL_CHARS_SHOWN = 200;

/** The ids of the data that each job's sessions were last served. */
const sessionData = new WeakMap<Job, RecentMap<true>>();

/** Hands one page's requests to their hosts, and notes what became of them. */
export class PageLoader {
  readonly #host: HostContext;
  readonly #job: Job;
  readonly #view: CrawlView;
  readonly #page: string;
  readonly #id = crypto.randomUUID();
  readonly #misses = new Map<string, Miss>();
  /** By id, hashes of the requests that were served. A redirect leaves only its id, since its target may yet fail. */
  readonly #served = new Map<string, Set<string>>();
  readonly #hostnames = new Set<string>();
  /** The requests that have no answer yet, each with the other object that has it in hand. */
  readonly #unanswered = new Map<ResourceRequest, string | undefined>();
  readonly #line: (() => void)[] = [];
  #open = 0;
  #requests = 0;
  #bytes = 0;
  #hasSessionData = false;
  #isClosed = false;

  constructor(host: HostContext, job: Job, view: CrawlView, page: string) {
    this.#host = host;
    this.#job = job;
    this.#view = view;
    this.#page = page;
  }

  async load(asked: ResourceRequest): Promise<Resource> {
    const vetted = vetRequest(asked);
    if ('answer' in vetted) return vetted.answer;
    if ('refusal' in vetted) {
      this.noteRefusal(asked.url, vetted.refusal, asked.method);
      return null;
    }
    const request = vetted.send;
    this.#unanswered.set(request, undefined);
    const answer = this.#overLimit(request) ?? (await this.#inTurn(request));
    this.#unanswered.delete(request);
    if (this.#isClosed) return null;
    if ('refusal' in answer) {
      this.#miss(request, answer.refusal, answer.isPassing);
      return null;
    }
    const { status, body } = answer.resource;
    // Data that is gone is what the page now says. A script that is gone is a release under way.
    if (status < 400) this.#serve(request, status);
    else this.#miss(request, `The server answered ${status}.`, request.kind !== 'data' || !GONE.has(status), status);
    this.#bytes += body.length;
    this.#host.renders.work.bytes += body.length;
    return withRoom(body.length, async () => shownTo(request, answer.resource));
  }

  /** For a request that reached no host. It has an id apart from those that did, whose misses say more. */
  noteRefusal(url: string, why: string, method?: string): void {
    const bare = normalizeLink(url.replace(/[?#].*/s, ''));
    const isForeign = bare === null || this.#isForeign(bare);
    const id = isForeign ? 'refused abroad' : 'refused';
    const detail =
      `${method?.slice(0, 10) ?? ''} ${bare?.slice(0, URL_CHARS_SHOWN) ?? 'a request'}: ${why}`.trimStart();
    if (!this.#misses.has(id)) this.#misses.set(id, { id, detail, isPassing: false, isForeign });
  }

  /** Withdraws what is still waiting, and answers what the page did and did not get. */
  async close(): Promise<Loaded> {
    if (this.#isClosed) return this.#loaded();
    this.#isClosed = true;
    // A page that polls always has a request under way.
    for (const request of this.#unanswered.keys())
      if (!this.#served.has(this.#idOf(request))) this.#miss(request, 'It had not come in time.', true);
    dropLoads(this.#host, this.#id);
    const others = new Set([...this.#unanswered.values()].filter((object) => object !== undefined));
    await Promise.allSettled(
      [...others].map((object) => callHost(this.#host, object, (host) => host.dropLoads(this.#id))),
    );
    return this.#loaded();
  }

  #loaded(): Loaded {
    const counts = [...this.#served].flatMap(([id, { size }]) => (size > 0 ? [[id, size] as const] : []));
    return {
      misses: [...this.#misses.values()],
      served: Object.fromEntries(counts),
      hasSessionData: this.#hasSessionData,
    };
  }

  #overLimit({ url }: ResourceRequest): ResourceAnswer | undefined {
    const { requests, hosts } = RESOURCE_LIMITS;
    if (this.#hostnames.size < hosts) this.#hostnames.add(hostnameOf(url));
    if (++this.#requests <= requests && this.#hostnames.has(hostnameOf(url))) return undefined;
    return { refusal: `A page may make ${requests} requests, to ${hosts} hosts.`, isPassing: false };
  }

  async #inTurn(request: ResourceRequest): Promise<ResourceAnswer> {
    if (this.#open < AT_ONCE) this.#open++;
    else await new Promise<void>((resolve) => this.#line.push(resolve));
    try {
      return await this.#ask(request);
    } catch (error) {
      return { refusal: `Its host could not be asked: ${messageOf(error).slice(0, 200)}`, isPassing: true };
    } finally {
      const next = this.#line.shift();
      if (next) next();
      else this.#open--;
    }
  }

  async #ask(request: ResourceRequest): Promise<ResourceAnswer> {
    const [host, job, { url }] = [this.#host, this.#job, request];
    if (this.#bytes > RESOURCE_LIMITS.pageBytes)
      return { refusal: `A page may load ${RESOURCE_LIMITS.pageBytes} bytes.`, isPassing: false };
    const isHome = hostnameOf(url) === hostnameOf(this.#page);
    const place = isHome || this.#isClosed ? { object: job.object } : await this.#view.placeOf(url);
    if (this.#isClosed) return { refusal: 'Its page no longer waits for it.', isPassing: true };
    if ('refusal' in place) return place;
    const origin = originOf(this.#page);
    const order = {
      request,
      render: this.#id,
      isTrusted: origin === originOf(url) || job.seedOrigins.includes(origin),
    };
    const { object } = place;
    if (object === job.object) return takeLoad(host, job.snapshot, order, object);
    this.#unanswered.set(request, object);
    host.renders.work.requests++;
    host.usage.objectRequests++;
    return callHost<ResourceAnswer>(host, object, async (other) => other.load(job.snapshot, order, object));
  }

  #isForeign(url: string): boolean {
    return registrableDomainOf(hostnameOf(url)) !== registrableDomainOf(hostnameOf(this.#page));
  }

  /** A tracker's paths may differ each time, as may any query. */
  #idOf({ url }: ResourceRequest): string {
    return hash('sha256', originOf(url) + (this.#isForeign(url) ? '' : pathOf(url)), 'base64url').slice(0, 6);
  }

  #serve(request: ResourceRequest, status: number): void {
    const id = this.#idOf(request);
    const requests = this.#served.get(id) ?? new Set();
    this.#served.set(id, requests);
    if (status >= 300) return;
    requests.add(hash('sha256', `${request.url} ${request.body ?? ''}`));
    if (request.kind !== 'data' || !this.#job.sessionAt(request.url)) return;
    this.#hasSessionData = true;
    const ids = sessionData.get(this.#job) ?? new RecentMap<true>(RESOURCE_LIMITS.requests);
    sessionData.set(this.#job, ids);
    ids.use(id, () => true);
  }

  #miss(request: ResourceRequest, why: string, isPassing: boolean, status?: number): void {
    const id = this.#idOf(request);
    if (this.#misses.get(id)?.isPassing || this.#misses.size >= RESOURCE_LIMITS.requests) return;
    const detail = `${withoutQuery(request.url).slice(0, URL_CHARS_SHOWN)}: ${why}`;
    const session = this.#job.sessionAt(request.url) && (sessionData.get(this.#job)?.has(id) ? 'served' : 'unproven');
    this.#misses.set(id, { id, detail, isPassing, isForeign: this.#isForeign(request.url), status, session });
  }
}
