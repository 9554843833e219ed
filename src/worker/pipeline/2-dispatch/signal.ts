import { type CrawlRecord, snapshotOf } from '../../../core/crawl/records.ts';
import { inParallel, slicesOf } from '../../../core/crawl/slices.ts';
import { callHost } from '../../platform/objects.ts';
import type { Context } from '../../store/context.ts';
import { databaseOf } from '../../store/databases.ts';
import { send } from '../../store/queues.ts';
import { readLeaseRanges } from '../../store/sites.ts';

/** More hosts than this are told through the queue, which keeps one request inside its limits. */
const DIRECT_CALLS = 300;
const OBJECTS_A_MESSAGE = 50;

/** A crawl that is null has been deleted. */
export function signalHost(context: Context, id: string, crawl: CrawlRecord | null, object: string): Promise<void> {
  return callHost(context, object, (host) =>
    crawl && crawl.status !== 'deleted' ? host.signal(snapshotOf(crawl)) : host.forget(id),
  );
}

export function signalLater({ env }: Pick<Context, 'env'>, crawl: string, objects: string[]): Promise<void> {
  return send(
    env.READY,
    slicesOf(new Set(objects), OBJECTS_A_MESSAGE).map((part) => ({ type: 'signal', crawl, objects: part })),
  );
}

/** Tells every host that has work in hand of the crawl's new epoch. */
export async function signalHosts(context: Context, crawl: CrawlRecord): Promise<void> {
  const later = [...new Set((await readLeaseRanges(databaseOf(context, crawl), crawl.id)).map(({ object }) => object))];
  const fitsInMemory = later.length <= (context.settings.maxLiveHosts ?? later.length);
  await inParallel(later.splice(0, fitsInMemory ? DIRECT_CALLS : 0), 30, (object) =>
    signalHost(context, crawl.id, crawl, object).catch(() => later.push(object)),
  );
  await signalLater(context, crawl.id, later);
}
