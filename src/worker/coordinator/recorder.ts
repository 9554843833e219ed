// Takes result batches off the queue's hands at once, so that one crawl's commits hold up no other's messages.
// They are safe in memory alone, since a host keeps each batch until it is acknowledged.

import type { ResultBatch } from '../../core/crawl/messages.ts';
import { sum } from '../../core/crawl/slices.ts';
import { recordBatches, weightOfBatch } from '../pipeline/4-record/batches.ts';
import { LINKS_A_COMMIT } from '../pipeline/4-record/record.ts';
import { Hold, isMemoryTight } from '../platform/allowance.ts';
import { log } from '../platform/log.ts';
import type { Context } from '../store/context.ts';
import { isSpent } from '../store/context.ts';
import { send } from '../store/queues.ts';
import { Inbox } from './inbox.ts';
import type { CrawlWriter } from './writer.ts';

const INBOX_BYTES = 6 * 1024 * 1024;
/** In memory, for each unit of a batch's weight. */
const BYTES_A_LINK = 100;
const WORKING_BYTES_A_LINK = 500;
/** A hold that is older than this belongs to an object that was reset. */
const LAPSE_MS = 60_000;

export class Recorder {
  readonly #writer: CrawlWriter;
  readonly #inBackground: (work: Promise<unknown>) => void;
  readonly #inbox = new Inbox<ResultBatch>();
  /** By id, for each batch that is waiting or being recorded. */
  readonly #held = new Map<string, { hold: Hold; bytes: number }>();
  #bytes = 0;

  constructor(writer: CrawlWriter, inBackground: (work: Promise<unknown>) => void) {
    this.#writer = writer;
    this.#inBackground = inBackground;
  }

  /** Answers the ids of the batches that there is no room for. */
  submit(context: Context, batches: ResultBatch[]): string[] {
    const taken: [ResultBatch, number][] = [];
    const refused: string[] = [];
    for (const batch of batches) {
      if (this.#held.has(batch.id)) continue;
      if (this.#bytes >= INBOX_BYTES || (this.#held.size > 0 && isMemoryTight())) {
        refused.push(batch.id);
        continue;
      }
      const weight = weightOfBatch(batch);
      // Results that are in a pack are read only when their turn comes.
      const bytes = Array.isArray(batch.results) ? weight * BYTES_A_LINK : BYTES_A_LINK;
      const hold = new Hold('batch');
      hold.add(bytes, Date.now() + LAPSE_MS);
      this.#held.set(batch.id, { hold, bytes });
      this.#bytes += bytes;
      taken.push([batch, weight]);
    }
    const limit = (): number => this.#writer.sized(LINKS_A_COMMIT);
    this.#inBackground(this.#inbox.put(taken, limit, (group) => this.#record(context, group)));
    return refused;
  }

  async #record(context: Context, group: ResultBatch[]): Promise<void> {
    let putBack = isSpent(context) ? group : [];
    const working = new Hold('batch');
    working.add(sum(group.map(weightOfBatch)) * WORKING_BYTES_A_LINK, Date.now() + LAPSE_MS);
    try {
      if (putBack.length === 0) this.#inBackground((await recordBatches(context, this.#writer, group)).told);
    } catch (error) {
      log('warn', 'message-failed', { crawl: group[0]?.crawl, detail: 'run', error });
      putBack = group.map((batch) => ({ ...batch, hasFailed: true }));
    }
    working.release();
    for (const { id } of group) {
      const held = this.#held.get(id);
      held?.hold.release();
      this.#bytes -= held?.bytes ?? 0;
      this.#held.delete(id);
    }
    await send(context.env.FETCHED, putBack).catch((error: unknown) =>
      log('warn', 'send-failed', { crawl: group[0]?.crawl, error }),
    );
  }
}
