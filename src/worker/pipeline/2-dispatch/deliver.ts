// Carries the ready queue's messages to the host objects.

import type { Lease, LeaseRange, ReadyMessage } from '../../../core/crawl/messages.ts';
import { type CrawlRecord, snapshotOf } from '../../../core/crawl/records.ts';
import { UrlRules } from '../../../core/crawl/rules.ts';
import { inParallel } from '../../../core/crawl/slices.ts';
import { log } from '../../platform/log.ts';
import { callHost } from '../../platform/objects.ts';
import { makeRoomFor } from '../../platform/presence.ts';
import type { Context } from '../../store/context.ts';
import { databaseOf } from '../../store/databases.ts';
import { send } from '../../store/queues.ts';
import { readSites } from '../../store/sites.ts';
import { readLeased } from '../../store/urls.ts';
import { relayRobotsHop } from './delegated-robots.ts';
import { itemOf, leaseMessages, leaseOf } from './leases.ts';
import { signalHost } from './signal.ts';

const CALLS_AT_ONCE = 20;
const ROOM_WAIT_SECONDS = 1;

function deliverLeases(context: Context, crawl: CrawlRecord, leases: Lease[]): Promise<void> {
  const snapshot = snapshotOf(crawl);
  return inParallel([...Map.groupBy(leases, ({ object }) => object)], CALLS_AT_ONCE, ([object, own]) =>
    callHost(context, object, (host) => host.deliver(snapshot, own)),
  );
}

async function resend(context: Context, crawl: CrawlRecord, missing: { site: string; ids: number[] }[]): Promise<void> {
  const db = databaseOf(context, crawl);
  const rows = Map.groupBy(await readLeased(db, crawl.id, missing), ({ site }) => site);
  // A lease from before a pause or an edit must come back to be judged again, and its epoch is no longer known.
  const epoch = crawl.epoch === 0 ? 0 : -1;
  const rules = new UrlRules(crawl.options, crawl);
  const leases = (await readSites(db, crawl.id, [...rows.keys()])).flatMap((site) =>
    [...Map.groupBy(rows.get(site.site) ?? [], ({ lease }) => lease ?? 0)].map(([id, own]) =>
      leaseOf(
        site,
        id,
        epoch,
        own.sort((a, b) => a.seq - b.seq).map((row) => itemOf(row, site, crawl.options, rules)),
      ),
    ),
  );
  if (leases.length > 0) log('info', 'leases-resent', { crawl: crawl.id, count: leases.length });
  await send(context.env.READY, leaseMessages(crawl.id, leases));
}

/** Asks hosts what they hold, and sends again only what never reached them. */
async function audit(context: Context, crawl: CrawlRecord, ranges: LeaseRange[]): Promise<void> {
  const snapshot = snapshotOf(crawl);
  const missing: { site: string; ids: number[] }[] = [];
  await inParallel(ranges, CALLS_AT_ONCE, async (range) => {
    try {
      const ids = await callHost(context, range.object, (host) => host.audit(snapshot, range));
      if (ids.length > 0) missing.push({ site: range.site, ids });
    } catch (error) {
      log('warn', 'audit-failed', { crawl: crawl.id, host: range.site, error });
    }
  });
  await resend(context, crawl, missing);
}

/** The part of a message whose hosts there is room for. The rest goes back on the queue, but for audits, which recur anyway. */
async function withinRoom({ env, settings }: Context, message: ReadyMessage): Promise<ReadyMessage> {
  const limit = settings.maxLiveHosts;
  if (limit === null || message.type === 'errand') return message;
  const split = <Part>(parts: Part[], objectOf: (part: Part) => string): Partial<Record<'now' | 'later', Part[]>> =>
    Object.groupBy(parts, (part) =>
      makeRoomFor(env.HOSTS.idFromName(objectOf(part)).toString(), limit, Date.now()) ? 'now' : 'later',
    );
  if (message.type === 'audit') return { ...message, hosts: split(message.hosts, ({ object }) => object).now ?? [] };
  if (message.type === 'signal') {
    const { now = [], later } = split(message.objects, (object) => object);
    if (later) await send(env.READY, [{ ...message, objects: later }], ROOM_WAIT_SECONDS);
    return { ...message, objects: now };
  }
  const { now = [], later } = split(message.leases, ({ object }) => object);
  if (later) await send(env.READY, [{ ...message, leases: later }], ROOM_WAIT_SECONDS);
  return { ...message, leases: now };
}

/** `crawl` is null once it is gone. */
export async function deliver(context: Context, crawl: CrawlRecord | null, whole: ReadyMessage): Promise<void> {
  const message = await withinRoom(context, whole);
  if (message.type === 'signal') {
    return inParallel(message.objects, CALLS_AT_ONCE, (object) => signalHost(context, message.crawl, crawl, object));
  }
  if (!crawl || crawl.status === 'deleted') return;
  if (message.type === 'errand') return relayRobotsHop(context, crawl, message);
  return message.type === 'leases'
    ? deliverLeases(context, crawl, message.leases)
    : audit(context, crawl, message.hosts);
}
