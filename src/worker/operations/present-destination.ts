// A destination's state as the API shows it.

import { pendingOf, withPassIfNeeded } from '../../core/crawl/destination.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Crawl } from '../../core/crawl/resources.ts';
import type { Context } from '../store/context.ts';
import { databaseOf } from '../store/databases.ts';
import type { DestinationReport } from '../store/destinations.ts';
import { PROBLEMS_COUNTED, readDestinationReport } from '../store/destinations.ts';
import { isoOf } from './times.ts';

function notesOf({ state: { failures, lastFailure }, refused, refusals }: DestinationReport): string[] {
  const counted = `${refused === PROBLEMS_COUNTED ? 'at least ' : ''}${refused} ${refused === 1 ? 'page' : 'pages'}`;
  const examples = refusals.map(({ url, reason }) => `${url}: ${reason}`).join(' ');
  return [
    failures > 0 ? [`The destination is failing, and will be tried again. ${lastFailure?.message}`] : [],
    refused > 0 ? [`The destination refused ${counted}. ${examples}`] : [],
  ].flat();
}

export async function presentDestination(
  context: Context,
  crawl: CrawlRecord,
): Promise<{ status: Crawl['destinationStatus']; notes: string[] }> {
  const { destination } = crawl.options;
  const report = destination && (await readDestinationReport(databaseOf(context, crawl), crawl.id));
  if (!destination || !report) return { status: null, notes: [] };
  const { state, lost, refused, restsUntil } = report;
  const { failures, notBefore, lastDeliveredAt, lastFailure } = state;
  const nextAttemptAt = failures > 0 ? notBefore : lost > 0 ? restsUntil : null;
  const status = {
    pending: pendingOf(withPassIfNeeded(state, crawl, destination), crawl) + lost,
    refused,
    lastDeliveredAt: lastDeliveredAt ? isoOf(lastDeliveredAt) : null,
    lastFailure: lastFailure ? { ...lastFailure, at: isoOf(lastFailure.at) } : null,
    nextAttemptAt: nextAttemptAt ? isoOf(nextAttemptAt) : null,
  };
  return { status, notes: notesOf(report) };
}
