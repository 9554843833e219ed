// A robots.txt that redirects to another host is fetched by that host's object, at that host's pace.

import type { RobotsHop, RobotsOutcome } from '../../../core/crawl/messages.ts';
import { type CrawlRecord, snapshotOf } from '../../../core/crawl/records.ts';
import { siteOf } from '../../../core/url/parts.ts';
import { callHost } from '../../platform/objects.ts';
import type { Context } from '../../store/context.ts';
import { objectFor, refuseOutsider } from './placement.ts';

async function answerTo(context: Context, crawl: CrawlRecord, hop: RobotsHop): Promise<RobotsOutcome | null> {
  const { url } = hop;
  const refusal = await refuseOutsider(context, crawl, url);
  if (refusal)
    return {
      fault: { outcome: { state: 'skipped', detail: `It redirects to ${url}. ${refusal.detail}` }, final: true },
    };
  const object = await objectFor(context, siteOf(url));
  return callHost<RobotsOutcome | null>(context, object, async (host) =>
    host.takeErrand(snapshotOf(crawl), hop, object),
  );
}

/** The message comes twice: first to delegate the hop, and then, from the host that fetched it, to collect the answer. */
export async function relayRobotsHop(context: Context, crawl: CrawlRecord, hop: RobotsHop): Promise<void> {
  const outcome = crawl.status === 'running' ? await answerTo(context, crawl, hop) : null;
  if (outcome) await callHost(context, hop.object, (host) => host.errandDone(snapshotOf(crawl), hop, outcome));
}
