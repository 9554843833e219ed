import { slicesOf } from '../../core/crawl/slices.ts';
import { transact } from '../lifecycle/commit.ts';
import { dispatchOrFinish } from '../lifecycle/dispatch-or-finish.ts';
import { startRoundIfDue } from '../lifecycle/rounds.ts';
import { scan } from '../lifecycle/scan.ts';
import { hasOpenWork } from '../lifecycle/status.ts';
import type { Context } from '../store/context.ts';
import { send } from '../store/queues.ts';
import { readLeaseRanges } from '../store/sites.ts';
import { collectGarbage } from './garbage.ts';
import { purge } from './purge.ts';
import { reprocess } from './reprocess.ts';

const HOSTS_A_MESSAGE = 50;

async function askForAudit({ db, env }: Context, crawl: string): Promise<void> {
  const ranges = await readLeaseRanges(db, crawl);
  await send(
    env.READY,
    slicesOf(ranges, HOSTS_A_MESSAGE).map((hosts) => ({ type: 'audit', crawl, hosts })),
  );
}

/** Takes one slice of whatever a crawl has to do besides recording runs. It is harmless at any time, and any number of times. */
export async function runMaintenance(context: Context, id: string): Promise<void> {
  let isAuditDue = false;
  const crawl = await transact(context, id, async (tx) => {
    const { crawl, now } = tx;
    isAuditDue = false;
    if (crawl.status === 'deleted') return;
    if (crawl.status !== 'running' && !hasOpenWork(crawl)) {
      await collectGarbage(tx);
      if (!crawl.tidy) await startRoundIfDue(tx);
      if (!hasOpenWork(crawl)) return;
    }
    if (now >= crawl.auditedAt + context.settings.auditMs) {
      isAuditDue = true;
      crawl.auditedAt = now;
      crawl.usage.messages += 1 + Math.ceil(crawl.tally.activeSites / HOSTS_A_MESSAGE);
    }
    if (crawl.status !== 'paused') await (crawl.sweeps.length > 0 ? scan(tx) : reprocess(tx));
    await dispatchOrFinish(tx);
  });
  // A crawl that is gone may have gone while this was writing for it.
  if (!crawl || crawl.status === 'deleted') await purge(context, id);
  if (isAuditDue) await askForAudit(context, id);
}
