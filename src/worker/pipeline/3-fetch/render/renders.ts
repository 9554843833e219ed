import type { Unrendered } from '../../../../core/crawl/unrendered.ts';
import type { Loaded } from '../../../../core/render/misses.ts';
import { Hold } from '../../../platform/allowance.ts';
import { renderPage, stopRendering } from '../../../platform/renderer.ts';
import type { HostContext } from '../context.ts';
import type { Arrival } from '../results/conclude.ts';
import { LAPSE_MS } from '../results/open-batch.ts';
import type { Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';
import { CrawlView } from './crawl-view.ts';
import { LONGEST_LOAD_WAIT_MS } from './loads.ts';
import { PageLoader } from './page-loader.ts';

/** With this much waiting for a browser, no further page is requested. */
const MOST_HELD = { pages: 16, bytes: 2 * 1024 * 1024 };
/** Where there is a gap, pages would only wait for each other's requests at a browser's price, so they go one at a time. */
const AT_ONCE = 4;
/** Added to a loop's own limit, it stays inside an alarm's fifteen minutes. */
const LONGEST_RENDER_MS = 480_000;
const TRIES = { busy: 6, crashed: 2 };
const RETRY_MS = 500;
const NO_BROWSER_MS = 60_000;

export type Rendering = (({ html: string } | { forwardsTo: string }) & Loaded) | { cause: Unrendered; detail?: string };

interface Held {
  job: Job;
  task: Task;
  page: Arrival;
  conclude(rendering: Rendering): Promise<void>;
  hold: Hold;
  tries: number;
  notBefore: number;
  isActive?: boolean;
  isStopped?: boolean;
  loader?: PageLoader;
}

function mustStop({ isForgotten, snapshot: { status, deadline } }: Job, now: number): boolean {
  return isForgotten || status !== 'running' || (deadline !== null && now >= deadline);
}

/** Its site has asked for a longer wait than a browser is kept for. */
function isBlocked({ pace }: HostContext, { site, givenUp }: Job, now: number): boolean {
  return givenUp === undefined && (pace.blockOn(site, now)?.until ?? 0) - now > LONGEST_LOAD_WAIT_MS;
}

/** The pages that a host has fetched and that wait for a browser, or are in one. After a restart they are fetched again. */
export class Renders {
  /** What they have cost since the fetch loop last took this, which holds it against an alarm's limits. */
  work = { requests: 0, bytes: 0 };
  readonly #held = new Set<Held>();
  readonly #views = new WeakMap<Job, CrawlView>();
  #noBrowser: { detail: string; until: number } | undefined;

  get size(): number {
    return this.#held.size;
  }

  get active(): number {
    return this.#held.size && [...this.#held].filter(({ isActive }) => isActive).length;
  }

  get isFull(): boolean {
    let bytes = 0;
    for (const { page } of this.#held) bytes += page.body.bytes.length;
    return this.#held.size >= MOST_HELD.pages || bytes >= MOST_HELD.bytes;
  }

  add(job: Job, task: Task, page: Arrival, conclude: Held['conclude']): void {
    const hold = new Hold('reader');
    hold.add(page.body.bytes.length, Date.now() + LAPSE_MS);
    this.#held.add({ job, task, page, conclude, hold, tries: 0, notBefore: 0 });
  }

  /** Stops those whose crawl has stopped and, if `mayStart`, starts those whose turn it is. `onEnd` is given any error. */
  tend(host: HostContext, now: number, mayStart: boolean, onEnd: (error?: unknown) => void): void {
    let free = (host.pace.gapMs(host.jobs.busy) > 0 ? 1 : AT_ONCE) - this.active;
    for (const held of this.#held) {
      held.hold.add(0, now + LAPSE_MS);
      if (mustStop(held.job, now) || (!held.isActive && isBlocked(host, held.job, now))) this.#stop(host, held, onEnd);
      else if (mayStart && !held.isActive && held.notBefore <= now && free-- > 0) {
        held.isActive = true;
        this.#run(host, held).then(() => onEnd(), onEnd);
      }
    }
  }

  #stop(host: HostContext, held: Held, onEnd: (error?: unknown) => void): void {
    if (!held.isActive) this.#putBack(held);
    else if (!held.isStopped) {
      held.isStopped = true;
      Promise.all([held.loader?.close(), stopRendering(host.env, held.job.snapshot.crawl)]).catch(onEnd);
    }
  }

  #release(held: Held): void {
    this.#held.delete(held);
    held.hold.release();
  }

  /** The scheduler gives it back, or keeps it for the end of the pause or the block. */
  #putBack(held: Held): void {
    this.#release(held);
    held.task.crashes = undefined;
    held.job.putBack(held.task);
  }

  async #run(host: HostContext, held: Held): Promise<void> {
    try {
      const rendering = await this.#render(host, held);
      if (held.isStopped || mustStop(held.job, Date.now())) return this.#putBack(held);
      if (rendering === 'again') {
        held.notBefore = Date.now() + RETRY_MS * 2 ** held.tries;
        return;
      }
      const { job, task } = held;
      const hasMissed = 'misses' in rendering && rendering.misses.some(({ isPassing }) => isPassing);
      if (hasMissed && isBlocked(host, job, Date.now()) && (task.failures ?? 0) < job.snapshot.options.retries) {
        task.failures = (task.failures ?? 0) + 1;
        return this.#putBack(held);
      }
      await held.conclude(rendering);
      this.#release(held);
    } catch (error) {
      this.#putBack(held);
      throw error;
    } finally {
      held.isActive = false;
    }
  }

  async #render(host: HostContext, held: Held): Promise<Rendering | 'again'> {
    const { job, task, page } = held;
    const { render, userAgent, timeoutMs } = job.snapshot.options;
    if (render === 'never') return { cause: 'never' };
    // Asked only now, since the pages before it may have taught something while it waited.
    const mayBeFutile = render === 'auto' && held.tries === 0 && !page.isProven;
    if (mayBeFutile && page.signs && !job.renderLessons.isWorthRendering(task.shape, page.signs))
      return { cause: 'futile' };
    if (this.#noBrowser && this.#noBrowser.until > Date.now())
      return { cause: 'no-browser', detail: this.#noBrowser.detail };
    const view = this.#views.get(job) ?? new CrawlView(host, job);
    this.#views.set(job, view);
    const leftMs = await view.browserMsLeft();
    if (leftMs <= 0) return { cause: 'cap' };
    if (held.isStopped) return 'again';

    const loader = new PageLoader(host, job, view, page.url);
    held.loader = loader;
    const request = {
      crawl: job.snapshot.crawl,
      url: page.url,
      body: page.body.bytes,
      typeHeader: page.examined.content.typeHeader,
      userAgent,
      timeoutMs,
      budgetMs: Math.min(leftMs, LONGEST_RENDER_MS),
    };
    const answer = await renderPage(host.env, request, (asked) => loader.load(asked));
    if ('html' in answer) for (const { url, why } of answer.withheld ?? []) loader.noteRefusal(url, why);
    const loaded = await loader.close();
    this.work.requests++;
    host.usage.objectRequests++;
    job.browserMs += answer.browserMs;
    job.unreportedBrowserMs += answer.browserMs;
    if (!('failure' in answer)) return { ...answer, ...loaded };

    const { failure, detail } = answer;
    if (failure === 'no-browser') this.#noBrowser = { detail, until: Date.now() + NO_BROWSER_MS };
    if ((failure === 'busy' || failure === 'crashed') && ++held.tries < TRIES[failure]) return 'again';
    if (failure === 'timeout' && answer.browserMs >= leftMs) return { cause: 'cap' };
    return { cause: failure === 'no-browser' || failure === 'timeout' ? failure : 'failed', detail };
  }
}
