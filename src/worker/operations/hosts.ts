import { invalid } from '../../core/crawl/errors.ts';
import type { HostStatus } from '../../core/crawl/resources.ts';
import { sum } from '../../core/crawl/slices.ts';
import { normalizeSeed } from '../../core/url/normalize.ts';
import { hostnameOf, siteOfHostname } from '../../core/url/parts.ts';
import { objectFor } from '../pipeline/2-dispatch/placement.ts';
import { callHost } from '../platform/objects.ts';
import { crawlDatabases } from '../store/databases.ts';
import { readSiteLoad } from '../store/sites.ts';
import { authorize } from './access.ts';
import type { Caller } from './caller.ts';
import { timeOf } from './times.ts';

export async function readHost(caller: Caller, given: string): Promise<HostStatus> {
  authorize(caller.principal, 'read');
  const { context } = caller;
  const normalized = normalizeSeed(given);
  if (normalized.url === null) invalid(`hostname: ${normalized.detail}`);
  const hostname = hostnameOf(normalized.url);
  const site = siteOfHostname(hostname);
  const loads = await Promise.all(crawlDatabases(context).map((db) => readSiteLoad(db, site)));
  const queued = sum(loads.map((load) => load.queued));
  const object = loads.find((load) => load.object !== null)?.object;
  const name = object ?? (await objectFor(context, site));
  const {
    cause,
    delayMs,
    blockedUntil,
    held,
    retrying = false,
  } = await callHost(context, name, (host) => host.report(site));
  const status = blockedUntil !== null ? 'blocked' : held > 0 ? 'active' : 'idle';
  return { hostname, status, cause, retrying, delayMs, blockedUntil: timeOf(blockedUntil), queued };
}
