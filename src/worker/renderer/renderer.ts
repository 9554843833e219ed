// The object that owns one browser. It stores nothing.
import { DurableObject } from 'cloudflare:workers';
import { messageOf } from '../../core/crawl/errors.ts';
import type { Load, RenderAnswer, RenderRequest } from '../../core/render/messages.ts';
import type { Env, RendererObject } from '../platform/env.ts';
import { Browser, TABS } from './browser.ts';
import { RenderFailure } from './failure.ts';
import { type Account, Meter } from './meter.ts';
import { Turns } from './turns.ts';
import { type Outcome, Visit } from './visit.ts';

/** How long the browser waits for another page. */
const IDLE_MS = 5000;
/** After a refusal, the binding is left alone for this long. */
const RELAUNCH_MS = { 'no-browser': 60_000, other: 1000 };

interface Job extends Account {
  request: RenderRequest;
  load: Load;
  stop: PromiseWithResolvers<never>;
}

export class Renderer extends DurableObject<Env> implements RendererObject {
  readonly #turns = new Turns(TABS);
  readonly #meter = new Meter();
  readonly #jobs = new Set<Job>();
  #browser?: Promise<Browser>;
  #refusal?: { failure: RenderFailure; until: number };
  #idle?: ReturnType<typeof setTimeout>;
  #secondTries: Promise<unknown> = Promise.resolve();

  async render(request: RenderRequest, load: Load, waitMs: number): Promise<RenderAnswer | null> {
    const job: Job = { request, load, ms: 0, stop: Promise.withResolvers() };
    job.stop.promise.catch(() => undefined);
    this.#jobs.add(job);
    clearTimeout(this.#idle);
    const hasTurn = await this.#turns.take(waitMs);
    try {
      return hasTurn ? await this.#answer(job) : null;
    } finally {
      if (hasTurn) this.#turns.give();
      this.#jobs.delete(job);
      if (this.#jobs.size === 0) this.#idle = setTimeout(() => void this.#close(), IDLE_MS);
    }
  }

  async abandon(crawl: string): Promise<void> {
    for (const { request, stop } of this.#jobs)
      if (request.crawl === crawl) stop.reject(new RenderFailure('busy', 'The crawl was stopped.'));
  }

  async #answer(job: Job): Promise<RenderAnswer> {
    const spent = new RenderFailure('timeout', 'It used up the browser time that was left for it.');
    const budget = setTimeout(() => job.stop.reject(spent), Math.min(job.request.budgetMs, 2 ** 31 - 1));
    this.#meter.enter(job, Date.now());
    const result = await this.#tryTwice(job).catch((error: unknown) =>
      error instanceof RenderFailure
        ? { failure: error.kind, detail: error.message }
        : { failure: 'crashed' as const, detail: `The browser could not read it (${messageOf(error)}).` },
    );
    clearTimeout(budget);
    this.#meter.leave(job, Date.now());
    return { ...result, browserMs: Math.round(job.ms) };
  }

  /** Any of a browser's pages may have brought it down, so they try again one at a time. */
  async #tryTwice(job: Job): Promise<Outcome> {
    const first = await this.#try(job);
    if (first) return first;
    const turn = this.#secondTries.then(() => this.#try(job));
    this.#secondTries = turn.catch(() => undefined);
    const second = await Promise.race([job.stop.promise, turn]);
    if (!second) throw new RenderFailure('crashed', 'The browser died twice while it had this page open.');
    return second;
  }

  /** Null if the browser died. */
  async #try(job: Job): Promise<Outcome | null> {
    const { request, load, stop } = job;
    const launch = this.#launched(job);
    const browser = await Promise.race([stop.promise, launch]);
    try {
      const tab = await browser.takeTab(request.crawl);
      const visit = new Visit(tab, request, load);
      return await visit.run(stop.promise).finally(() => {
        if (visit.leavesTabFit) browser.keep(tab, request.crawl, new URL(request.url).origin);
        else browser.discard(tab);
      });
    } catch (error) {
      if (await browser.isAlive()) throw error;
      if (this.#browser === launch) void this.#close();
      return null;
    }
  }

  #launched(payer: Job): Promise<Browser> {
    if (this.#refusal && Date.now() < this.#refusal.until) throw this.#refusal.failure;
    this.#browser ??= Browser.launch(this.env.BROWSER as Fetcher).then(
      (browser) => {
        this.#meter.start(payer, IDLE_MS, Date.now());
        return browser;
      },
      (error: unknown) => {
        const failure =
          error instanceof RenderFailure
            ? error
            : new RenderFailure('busy', `No browser started (${messageOf(error)}).`);
        const waitMs = RELAUNCH_MS[failure.kind === 'no-browser' ? failure.kind : 'other'];
        this.#refusal = { failure, until: Date.now() + waitMs };
        this.#browser = undefined;
        throw failure;
      },
    );
    return this.#browser;
  }

  async #close(): Promise<void> {
    const closing = this.#browser;
    this.#browser = undefined;
    this.#meter.stop(Date.now());
    await (await closing?.catch(() => undefined))?.close();
  }
}
