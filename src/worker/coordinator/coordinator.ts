import { DurableObject } from 'cloudflare:workers';
import type { Command, Reply, Report } from '../../core/crawl/commands.ts';
import { noSuchCrawl } from '../../core/crawl/errors.ts';
import type { ResultBatch } from '../../core/crawl/messages.ts';
import type { Seed } from '../../core/crawl/seeds.ts';
import { slicesOf, sum } from '../../core/crawl/slices.ts';
import { applyCommand, takeSeeds } from '../lifecycle/control.ts';
import { applyReport } from '../lifecycle/reports.ts';
import { hasOpenWork } from '../lifecycle/status.ts';
import { recordBatches } from '../pipeline/4-record/batches.ts';
import { weightOfUrl } from '../pipeline/4-record/record.ts';
import { rescue } from '../pipeline/4-record/rescue.ts';
import type { CoordinatorObject, Env } from '../platform/env.ts';
import { notePresence } from '../platform/presence.ts';
import type { Context } from '../store/context.ts';
import { openContext } from '../store/context.ts';
import { refusalOf } from '../store/failures.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { Inbox } from './inbox.ts';
import { Maintainer } from './maintainer.ts';
import { Recorder } from './recorder.ts';
import type { Committed } from './writer.ts';
import { CrawlWriter } from './writer.ts';

export const SEEDS_A_COMMIT = 4000;
export const weightOfSeed = ({ url }: Seed): number => weightOfUrl(url);

interface SeedRequest {
  seeds: Seed[];
  isLast: boolean;
  reply?: Promise<Reply>;
}

interface Parts {
  writer: CrawlWriter;
  recorder: Recorder;
  maintainer: Maintainer;
}

/** Every change to one crawl goes through this object, so that none has to race another. It stores nothing itself. */
export class Coordinator extends DurableObject<Env> implements CoordinatorObject {
  readonly #seeds = new Inbox<SeedRequest>();
  #parts: Parts | undefined;

  command(crawl: string, command: Command, id: string): Promise<Reply> {
    const { context, writer } = this.#called(crawl);
    return replyTo(
      crawl,
      writer.commit(context, (tx) => applyCommand(tx, command, id), { isFresh: true }),
    );
  }

  async addSeeds(crawl: string, seeds: Seed[], isLast: boolean): Promise<Reply> {
    const { context, writer } = this.#called(crawl);
    const limit = (): number => writer.sized(SEEDS_A_COMMIT);
    const admitAll = async (group: SeedRequest[]): Promise<Committed | null> => {
      const slices = slicesOf(
        group.flatMap((each) => each.seeds),
        limit(),
        weightOfSeed,
      );
      let committed: Committed | null = null;
      for (const slice of slices) {
        const isAll = slice === slices.at(-1) && group.every((each) => each.isLast);
        committed = await writer.commit(context, (tx) => takeSeeds(tx, slice, isAll), { isFresh: true });
      }
      return committed;
    };
    const request: SeedRequest = { seeds, isLast };
    await this.#seeds.put([[request, sum(seeds.map(weightOfSeed))]], limit, async (group) => {
      const reply = replyTo(crawl, admitAll(group));
      for (const each of group) each.reply = reply;
      await reply.catch(() => undefined);
    });
    return request.reply as Promise<Reply>;
  }

  async submit(crawl: string, batches: ResultBatch[]): Promise<string[]> {
    const { context, recorder } = this.#called(crawl);
    return recorder.submit(context, batches);
  }

  async record(crawl: string, batch: ResultBatch): Promise<void> {
    const { context, writer } = this.#called(crawl);
    await (await recordBatches(context, writer, [batch])).told;
  }

  rescue(crawl: string, batch: ResultBatch): Promise<string> {
    const { context, writer } = this.#called(crawl);
    return rescue(context, writer, batch);
  }

  async report(id: string, report: Report): Promise<boolean> {
    const { context, writer } = this.#called(id);
    const crawl = await writer.transact(context, (tx) => applyReport(tx, report));
    return crawl !== null && crawl.status !== 'deleted';
  }

  /** The steps that are due follow by themselves, as after any commit. */
  async maintain(crawl: string): Promise<void> {
    const { context, writer, maintainer } = this.#called(crawl);
    maintainer.notePrompt();
    const work = (tx: CrawlTransaction): void => {
      tx.more = hasOpenWork(tx.crawl);
    };
    await writer.commit(context, work, { isFresh: true, isAnswer: true });
  }

  async ping(): Promise<void> {}

  #called(id: string): Parts & { context: Context } {
    const context = openContext(this.env);
    if (!this.#parts) {
      const writer = new CrawlWriter(id, (own, committed) => {
        if (own.settings.maxLiveHosts !== null) notePresence(id, Date.now(), 'coordinator');
        this.ctx.waitUntil(Promise.all([committed.announced, maintainer.follow(own, committed)]));
      });
      const maintainer = new Maintainer(id, writer);
      this.#parts = { writer, maintainer, recorder: new Recorder(writer, (work) => this.ctx.waitUntil(work)) };
    }
    this.#parts.writer.countRequest();
    return { ...this.#parts, context };
  }
}

/** It waits for the hosts to be told, so that a pause has reached them when it is answered. */
async function replyTo(id: string, committing: Promise<Committed | null>): Promise<Reply> {
  try {
    const { crawl, announced } = (await committing) ?? noSuchCrawl(id);
    await announced;
    return { crawl };
  } catch (error) {
    const refusal = refusalOf(error);
    if (!refusal) throw error;
    return { error: { code: refusal.code, message: refusal.message } };
  }
}
