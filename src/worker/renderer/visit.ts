// One page in one tab, from its first request to its HTML.

import type { Load, RenderRequest, ResourceRequest, Withheld } from '../../core/render/messages.ts';
import { withoutRoute } from '../../core/url/route.ts';
import { RenderFailure } from './failure.ts';
import { LoadLimit } from './load-limit.ts';
import { serialize } from './page-scripts.ts';
import {
  documentOf,
  fulfil,
  type PausedRequest,
  preflightReplyTo,
  redirectTo,
  refuse,
  replyOf,
  resourceRequestOf,
} from './requests.ts';
import { settle } from './settle.ts';
import type { Tab, Visitor } from './tab.ts';

const MAX_HTML_CHARACTERS = 5_000_000;
const TICK_MS = 100;

export type Outcome = { html: string; withheld: Withheld[] } | { forwardsTo: string };

export class Visit implements Visitor {
  readonly #tab: Tab;
  readonly #request: RenderRequest;
  readonly #url: string;
  readonly #limit: LoadLimit;
  /** Whatever cuts the visit short. */
  readonly #end = Promise.withResolvers<Outcome>();
  readonly #looping = Promise.withResolvers<void>();
  #document: 'awaited' | 'redirected' | 'served' = 'awaited';
  #openLoads = 0;
  /** False unless the page came to rest. */
  leavesTabFit = false;

  constructor(tab: Tab, request: RenderRequest, load: Load) {
    this.#tab = tab;
    this.#request = request;
    this.#url = new URL(request.url).href;
    this.#limit = new LoadLimit(load);
  }

  /** Throws a `RenderFailure`, or the error of a command. */
  async run(stopped: Promise<never>): Promise<Outcome> {
    const { timeoutMs } = this.#request;
    let ownMs = 0;
    const clock = setInterval(() => {
      if (this.#openLoads === 0) ownMs += TICK_MS;
      if (ownMs > timeoutMs)
        this.#end.reject(new RenderFailure('timeout', `Its scripts were still running after ${timeoutMs / 1000} s.`));
    }, TICK_MS);
    this.#tab.visitor = this;
    try {
      return await Promise.race([this.#end.promise, stopped, this.#read()]);
    } finally {
      clearInterval(clock);
      this.#tab.visitor = undefined;
    }
  }

  onCrash(): void {
    this.#end.reject(new RenderFailure('crashed', 'It crashed its tab, perhaps for lack of memory.'));
  }

  onRequest(paused: PausedRequest): void {
    const { connection } = this.#tab;
    if (this.#limit.isLooping && this.#openLoads === 0) this.#looping.resolve();
    const [preflight, wanted] = [preflightReplyTo(paused), resourceRequestOf(paused)];
    if (paused.resourceType === 'Document') this.#onNavigation(paused);
    else if (preflight) fulfil(connection, paused, preflight);
    else if (wanted) void this.#answer(paused, wanted);
    else refuse(connection, paused);
  }

  async #read(): Promise<Outcome> {
    await this.#tab.navigate(this.#url, this.#request.userAgent);
    await Promise.race([settle(this.#tab), this.#looping.promise]);
    const html = await this.#tab.evaluate<string | null>(serialize(this.#url, MAX_HTML_CHARACTERS));
    if (html === null)
      throw new RenderFailure(
        'too-large',
        `Its scripts made over ${MAX_HTML_CHARACTERS / 1e6} million characters of HTML.`,
      );
    this.leavesTabFit = !this.#limit.isLooping;
    return { html, withheld: this.#limit.withheld };
  }

  #onNavigation(paused: PausedRequest): void {
    const { connection } = this.#tab;
    const { url, urlFragment = '', method } = paused.request;
    if (this.#document === 'served') {
      refuse(connection, paused);
      const isElsewhere = method === 'GET' && /^https?:/.test(url) && url !== withoutRoute(this.#url);
      if (isElsewhere) this.#end.resolve({ forwardsTo: url + urlFragment });
    } else if (this.#document === 'awaited' && url.startsWith('https:') && this.#url.startsWith('http:')) {
      // Chrome tries https first, and gives that up when it is sent back.
      this.#document = 'redirected';
      fulfil(connection, paused, redirectTo(this.#url));
    } else {
      this.#document = 'served';
      fulfil(connection, paused, documentOf(this.#request));
    }
  }

  async #answer(paused: PausedRequest, wanted: ResourceRequest): Promise<void> {
    this.#openLoads++;
    try {
      const resource = await this.#limit.load(wanted);
      if (resource) fulfil(this.#tab.connection, paused, replyOf(wanted, resource));
      else refuse(this.#tab.connection, paused);
    } catch {
      // Without what it asked for, the page could pass for one that has changed.
      this.#end.reject(new RenderFailure('busy', 'Its scripts and data could not be fetched.'));
    } finally {
      this.#openLoads--;
    }
  }
}
