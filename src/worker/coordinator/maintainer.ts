// Keeps a crawl's maintenance going for as long as any is due. The cron only starts it, or makes up for a crash.

import type { CrawlRecord, MaintenanceStep } from '../../core/crawl/records.ts';
import { memoryOf, runStep } from '../maintenance/run.ts';
import { dueSteps } from '../maintenance/schedule.ts';
import { withRoom } from '../platform/allowance.ts';
import { log } from '../platform/log.ts';
import type { Context } from '../store/context.ts';
import { isSpent } from '../store/context.ts';
import { send } from '../store/queues.ts';
import type { Committed, CrawlWriter } from './writer.ts';

/** The clock does not see CPU time, so slices stand for it. After this many, the queue brings a new invocation. */
const SLICES_AN_INVOCATION = 20;

export class Maintainer {
  readonly #id: string;
  readonly #writer: CrawlWriter;
  #isRunning = false;
  #hasMore = false;
  /** Until then a prompt of its own is on the queue, and no other is sent. */
  #promptedUntil = 0;

  constructor(id: string, writer: CrawlWriter) {
    this.#id = id;
    this.#writer = writer;
  }

  notePrompt(): void {
    this.#promptedUntil = 0;
  }

  /** Call it after each commit. It answers when there is nothing left for this invocation to do, and never throws. */
  async follow(context: Context, { crawl, more }: Committed): Promise<void> {
    this.#hasMore ||= more;
    if (this.#isRunning || Date.now() < this.#promptedUntil || this.#stepsOf(context, crawl).length === 0) return;
    this.#isRunning = true;
    try {
      await this.#run(context);
    } catch (error) {
      log('warn', 'send-failed', { crawl: this.#id, error });
    } finally {
      this.#isRunning = false;
    }
  }

  #stepsOf({ settings }: Context, crawl: CrawlRecord | null): MaintenanceStep[] {
    const steps = crawl ? dueSteps(crawl, settings, Date.now()) : [];
    // Every step ends by dispatching.
    return steps.length === 0 && crawl && this.#hasMore ? ['dispatch'] : steps;
  }

  async #run(context: Context): Promise<void> {
    for (let slices = 0; ; ) {
      const crawl = this.#writer.lastSeen;
      const steps = this.#stepsOf(context, crawl);
      if (!crawl || steps.length === 0) return;
      if (slices >= SLICES_AN_INVOCATION || isSpent(context)) {
        this.#promptedUntil = Date.now() + context.settings.auditMs;
        return send(context.env.FETCHED, [{ type: 'advance', crawl: this.#id }]);
      }
      this.#hasMore = false;
      for (const step of steps) {
        slices++;
        // It waits for memory before it takes the writer's turn, so that the inbox can drain meanwhile.
        const bytes = memoryOf(step, crawl);
        if (!(await withRoom(bytes, () => runStep(context, this.#writer, step)))) return;
        if (step === 'drop') this.#writer.forget();
      }
    }
  }
}
