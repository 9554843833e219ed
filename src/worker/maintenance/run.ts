// Whatever a crawl has to do besides recording results. Each step is a commit of its own, and fails alone.

import { messageOf } from '../../core/crawl/errors.ts';
import type { CrawlRecord, MaintenanceStep } from '../../core/crawl/records.ts';
import { waitingIn } from '../../core/crawl/records.ts';
import { markDeleted } from '../lifecycle/control.ts';
import { dispatchOrFinish } from '../lifecycle/dispatch-or-finish.ts';
import { auditBodies } from '../lifecycle/lost-bodies.ts';
import { startRoundIfDue } from '../lifecycle/rounds.ts';
import { scan } from '../lifecycle/scan.ts';
import { noteProblem } from '../lifecycle/status.ts';
import { log } from '../platform/log.ts';
import type { Context } from '../store/context.ts';
import { dropCrawl } from '../store/crawls.ts';
import type { CrawlTransaction, Transactor, Work } from '../transaction/transaction.ts';
import { collectGarbage } from './garbage.ts';
import { purge } from './purge.ts';
import { reprocess } from './reprocess.ts';
import { review } from './review/review.ts';
import { dueSteps } from './schedule.ts';

const USUAL_FRAME_BYTES = 20_000;
const USUAL_ROW_BYTES = 2000;

function auditIfDue(tx: CrawlTransaction): void {
  const { crawl, now, context } = tx;
  if (crawl.status === 'deleted' || now < crawl.auditedAt + context.settings.auditMs) return;
  crawl.auditedAt = now;
  tx.audits = crawl.tally.activeSites > 0;
}

const STEPS: Record<Exclude<MaintenanceStep, 'drop'>, Work> = {
  garbage: collectGarbage,
  async round(tx) {
    await startRoundIfDue(tx);
    await scan(tx);
  },
  bodies: auditBodies,
  scan,
  reprocess,
  review,
  dispatch: auditIfDue,
  expire: ({ crawl }) => markDeleted(crawl),
  purge,
};

/**
 * Takes one slice of a step, if it is still due when its turn comes. It is harmless at any time.
 * Answers false if it failed and not even that could be saved.
 */
export async function runStep(context: Context, writer: Transactor, step: MaintenanceStep): Promise<boolean> {
  try {
    const crawl = await writer.transact(context, async (tx) => {
      if (step === 'drop' || (step !== 'dispatch' && !dueSteps(tx.crawl, context.settings, tx.now).includes(step)))
        return;
      await STEPS[step](tx);
      tx.crawl.problems[step] = undefined;
      await dispatchOrFinish(tx);
    });
    if (step === 'drop' && crawl) await dropCrawl(context, crawl);
    return true;
  } catch (error) {
    const noted = await writer
      .transact(context, ({ crawl, now }) => {
        log('warn', 'maintenance-failed', { crawl: crawl.id, detail: step, error });
        noteProblem(crawl, step, messageOf(error), now);
      })
      .catch(() => null);
    return noted !== null;
  }
}

/** About how much memory a slice of the step takes, in rows or stored bodies. */
export function memoryOf(step: MaintenanceStep, { round, tally }: CrawlRecord): number {
  const bodies =
    step === 'reprocess' || step === 'review'
      ? tally.chores + tally.reviews
      : step === 'garbage' && round > 1
        ? tally.counts.fetched
        : 0;
  const rows = step === 'scan' || step === 'round' ? tally.lastSeq : step === 'dispatch' ? waitingIn(tally) : 0;
  return Math.min(bodies * USUAL_FRAME_BYTES + rows * USUAL_ROW_BYTES, 8 * 1024 * 1024);
}
