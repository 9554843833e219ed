import { RequestError } from '../../core/crawl/errors.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { addUsage } from '../../core/crawl/usage.ts';
import { forgetSolvedProblems, wakeTimeOf } from '../maintenance/schedule.ts';
import type { Context } from '../store/context.ts';
import { isStaleCommit, readCrawl, saveCrawl, saveWakeTime } from '../store/crawls.ts';
import { wakeDestination } from '../store/destinations.ts';
import { StorageError } from '../store/failures.ts';
import { addCompletion, addWebhook, wakeWebhook } from '../store/webhooks.ts';
import type { Transactor, Work } from '../transaction/transaction.ts';
import { CrawlTransaction } from '../transaction/transaction.ts';
import { announce, newsOf } from './announce.ts';

const TRIES = 10;
const SMALLEST_SCALE = 1 / 64;
const SCALED_DOWN_MS = 300_000;

interface Manner {
  /** Reads the crawl again first. A refusal or a no-op has no commit to show that what is cached is out of date. */
  isFresh?: boolean;
  /** Answers a prompt from the cron. */
  isAnswer?: boolean;
}

export interface Committed {
  crawl: CrawlRecord;
  /** Settles once the hosts and the queues have been told. */
  announced: Promise<void>;
  /** Work remains that no result will prompt. */
  more: boolean;
}

/** Version 1 kept its webhook's state in the record. */
function moveOutbox(tx: CrawlTransaction): void {
  const { crawl } = tx;
  if (crawl.outbox && crawl.status !== 'deleted') {
    const { completions, ...state } = crawl.outbox;
    tx.statements.push(addWebhook(crawl.id, state), ...completions.map((each) => addCompletion(crawl.id, each)));
    tx.wakesWebhook = true;
  }
  crawl.outbox = undefined;
}

/**
 * A crawl's one writer: its transactions take turns. Each commit still checks the crawl's version,
 * since two instances of an object, or two releases, can overlap.
 */
export class CrawlWriter implements Transactor {
  readonly #id: string;
  readonly #onCommit: (context: Context, committed: Committed) => void;
  #turn: Promise<unknown> = Promise.resolve();
  /** The crawl's record as last read or written, which saves each transaction a call. */
  #record: string | undefined;
  /** Calls to the coordinator that no commit has counted yet. */
  #requests = 0;
  #scale = { factor: 1, until: 0 };

  constructor(id: string, onCommit: (context: Context, committed: Committed) => void) {
    this.#id = id;
    this.#onCommit = onCommit;
  }

  /** Null if it is gone, or not known just now. */
  get lastSeen(): CrawlRecord | null {
    return JSON.parse(this.#record ?? 'null') as CrawlRecord | null;
  }

  readonly sized = (rows: number): number =>
    Date.now() < this.#scale.until ? Math.ceil(rows * this.#scale.factor) : rows;

  async transact(context: Context, work: Work): Promise<CrawlRecord | null> {
    return (await this.commit(context, work))?.crawl ?? null;
  }

  commit(context: Context, work: Work, manner: Manner = {}): Promise<Committed | null> {
    const turn = this.#turn.then(() => this.#attempt(context, work, manner));
    this.#turn = turn.catch(() => undefined);
    return turn;
  }

  countRequest(): void {
    this.#requests++;
  }

  /** Its row has been deleted. */
  forget(): void {
    this.#record = undefined;
  }

  async #attempt(context: Context, work: Work, { isFresh, isAnswer = false }: Manner): Promise<Committed | null> {
    if (isFresh) this.#record = undefined;
    for (let tries = 1; ; tries++) {
      try {
        this.#record ??= JSON.stringify((await readCrawl(context, this.#id)) ?? undefined);
        if (this.#record === undefined) return null;
        const committed = await this.#run(context, work, this.#record, isAnswer);
        this.#onCommit(context, committed);
        return committed;
      } catch (error) {
        // The reply to a commit that went through may have been lost.
        if (!(error instanceof RequestError)) this.#record = undefined;
        const mayPass = isStaleCommit(error) || this.#scaleDown(error);
        if (!mayPass) throw error;
        if (tries === TRIES)
          throw new RequestError('unavailable', 'The crawl could not be changed just now. Try again.');
        await scheduler.wait(Math.random() * 20 * tries);
      }
    }
  }

  /** D1 was reset for the time, memory or CPU that a call took. Answers whether a smaller one can be tried. */
  #scaleDown(error: unknown): boolean {
    if (!(error instanceof StorageError && error.kind === 'too-heavy')) return false;
    const factor = Date.now() < this.#scale.until ? this.#scale.factor : 1;
    this.#scale = { factor: Math.max(factor / 4, SMALLEST_SCALE), until: Date.now() + SCALED_DOWN_MS };
    return factor > SMALLEST_SCALE;
  }

  async #run(context: Context, work: Work, asRead: string, isAnswer: boolean): Promise<Committed> {
    const crawl = JSON.parse(asRead) as CrawlRecord;
    const before = { epoch: crawl.epoch, status: crawl.status, activeSites: crawl.tally.activeSites };
    const { lastChange } = crawl.tally;
    const tx = new CrawlTransaction(context, crawl, Date.now(), this.sized);
    moveOutbox(tx);
    await work(tx);
    const statements = await tx.close();
    forgetSolvedProblems(crawl, context.settings);
    const news = newsOf(tx, before);
    const wakeTime = saveWakeTime(crawl.id, wakeTimeOf(crawl, context.settings), isAnswer);
    if (statements.length === 0 && JSON.stringify(crawl) === asRead) {
      if (isAnswer) await tx.db.batch([wakeTime]);
      return { crawl, announced: Promise.resolve(), more: tx.more };
    }

    crawl.version++;
    addUsage(crawl.usage, { rowsWritten: 1, rowsRead: tx.db.rowsRead, objectRequests: this.#requests });
    this.#requests = 0;
    tx.db.rowsRead = 0;
    const wakesWebhook = crawl.options.webhook !== null && (tx.wakesWebhook || tx.events.length > 0);
    const webhook = wakesWebhook ? [wakeWebhook(crawl.id, tx.now)] : [];
    const wakesDestination =
      !!crawl.options.destination && (tx.wakesDestination || crawl.tally.lastChange > lastChange);
    const destination = wakesDestination ? [wakeDestination(crawl.id, tx.now)] : [];
    const results = await tx.db.batch([...saveCrawl(crawl), wakeTime, ...statements, ...destination, ...webhook]);
    this.#record = JSON.stringify(crawl);
    const promptsWebhook = wakesWebhook && results.at(-1)?.length === 1;
    const promptsDestination = wakesDestination && results.at(-1 - webhook.length)?.length === 1;
    return {
      crawl,
      announced: announce(context, crawl, { ...news, promptsWebhook, promptsDestination }),
      more: tx.more,
    };
  }
}
