// What the other parts tell a crawl.

import type { Report } from '../../core/crawl/commands.ts';
import { asErased } from '../../core/crawl/erased.ts';
import type { HostIdle } from '../../core/crawl/messages.ts';
import { addUsage } from '../../core/crawl/usage.ts';
import { log } from '../platform/log.ts';
import { deleteIndexTasks } from '../store/index-tasks.ts';
import { readLeasedBefore } from '../store/urls.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { dispatchOrFinish } from './dispatch-or-finish.ts';
import { loseBodies } from './lost-bodies.ts';
import { isIndexBehind, noteProblem } from './status.ts';

const LEASED_ROWS_A_COMMIT = 2000;

export function markIndexed(tx: CrawlTransaction, through: number): void {
  const { id, index, problems } = tx.crawl;
  if (through <= index.done) return;
  Object.assign(index, { done: through, promptAt: 0, prompts: 0 });
  problems.index = undefined;
  tx.crawl.progressAt = tx.now;
  tx.statements.push(deleteIndexTasks(id, through));
}

/** URLs that their host has finished and that were never recorded: its results were lost, so they are fetched again. */
async function releaseLeases(tx: CrawlTransaction, { site, nextLease }: HostIdle): Promise<void> {
  const { crawl } = tx;
  await tx.loadSites([site]);
  if ((tx.sites.get(site)?.floor ?? nextLease) >= nextLease) return;
  const rows = await tx.adopt(await readLeasedBefore(tx.db, crawl.id, site, nextLease, tx.sized(LEASED_ROWS_A_COMMIT)));
  if (rows.length === 0) return;
  for (const row of rows) {
    tx.charge(row, -1);
    tx.put(row.page.isErased ? asErased({ ...row, lease: null }) : { ...row, lease: null });
  }
  // Hosts take the links in those results for reported.
  crawl.scopeVersion++;
  log('warn', 'results-lost', { crawl: crawl.id, host: site, count: rows.length });
}

export async function applyReport(tx: CrawlTransaction, report: Report): Promise<void> {
  const { crawl, now } = tx;
  if (report.type === 'index-failed') {
    if (isIndexBehind(crawl)) crawl.index.promptAt = noteProblem(crawl, 'index', report.message, now).retryAt;
    return;
  }
  if (report.type === 'indexed') {
    if (report.through > crawl.index.done) crawl.tally.unindexed += report.leftOut;
    addUsage(crawl.usage, report.usage);
    markIndexed(tx, report.through);
  } else if (crawl.status === 'deleted') return;
  else if (report.type === 'idle') await releaseLeases(tx, report);
  else if (!(await tx.context.env.BODIES.head(report.pack))) {
    await loseBodies(tx, [report.pack]);
    crawl.index.promptAt = 0;
  }
  await dispatchOrFinish(tx);
}
