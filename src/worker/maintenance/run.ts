import { batchesOf } from '../../core/crawl/batches.ts';
import { transact } from '../lifecycle/commit.ts';
import { proceed } from '../lifecycle/dispatch-or-finish.ts';
import { startRoundIfDue } from '../lifecycle/rounds.ts';
import { sweep } from '../lifecycle/scan.ts';
import { hasOpenWork } from '../lifecycle/status.ts';
import type { Context } from '../store/context.ts';
import { send } from '../store/queues.ts';
import { readClaims } from '../store/sites.ts';
import { tidy } from './garbage.ts';
import { purge } from './purge.ts';
import { doChores } from './reprocess.ts';

const HOSTS_A_MESSAGE = 50;

async function askForAudit({ db, env }: Context, crawl: string): Promise<void> {
  const claims = await readClaims(db, crawl);
  await send(
    env.READY,
    batchesOf(claims, HOSTS_A_MESSAGE).map((hosts) => ({ type: 'audit', crawl, hosts })),
  );
}

/** Takes one slice of whatever a crawl has to do besides recording runs. It is harmless at any time, and any number of times. */
export async function advance(context: Context, id: string): Promise<void> {
  let isAuditDue = false;
  const crawl = await transact(context, id, async (ledger) => {
    const { crawl, now } = ledger;
    isAuditDue = false;
    if (crawl.status === 'deleted') return;
    if (crawl.status !== 'running' && !hasOpenWork(crawl)) {
      await tidy(ledger);
      if (!crawl.tidy) await startRoundIfDue(ledger);
      if (!hasOpenWork(crawl)) return;
    }
    if (now >= crawl.auditedAt + context.settings.auditMs) {
      isAuditDue = true;
      crawl.auditedAt = now;
      crawl.usage.messages += 1 + Math.ceil(crawl.tally.activeSites / HOSTS_A_MESSAGE);
    }
    if (crawl.status !== 'paused') await (crawl.sweeps.length > 0 ? sweep(ledger) : doChores(ledger));
    await proceed(ledger);
  });
  // A crawl that is gone may have gone while this was writing for it.
  if (!crawl || crawl.status === 'deleted') await purge(context, id);
  if (isAuditDue) await askForAudit(context, id);
}
