import { type HostStatus, hostStatusSchema } from '../../core/crawl/resources.ts';
import { normalizeSeed } from '../../core/url/normalize.ts';
import { hostnameOf, siteOfHostname } from '../../core/url/parts.ts';
import { objectFor } from '../pipeline/2-dispatch/placement.ts';
import { type Context, callHost } from '../store/context.ts';
import { readSiteLoad } from '../store/sites.ts';
import { invalid } from './input.ts';
import { timeOf } from './present.ts';
import { type App, route } from './route.ts';

async function statusOf(context: Context, hostname: string): Promise<HostStatus> {
  const site = siteOfHostname(hostname);
  const { queued, object } = await readSiteLoad(context.db, site);
  const name = object ?? (await objectFor(context, site));
  const { cause, delayMs, blockedUntil, held } = await callHost(context, name, (host) => host.report(site));
  const status = blockedUntil !== null ? 'blocked' : held > 0 ? 'active' : 'idle';
  return { hostname, status, cause, delayMs, blockedUntil: timeOf(blockedUntil), queued };
}

export function addHostRoutes(app: App): void {
  route(
    app,
    {
      method: 'get',
      path: '/v1/hosts/{hostname}',
      summary: "Read a host's state, over all crawls",
      answer: hostStatusSchema,
    },
    ({ context, id }) => {
      const normalized = normalizeSeed(id);
      return normalized.url === null
        ? invalid(`hostname: ${normalized.detail}`)
        : statusOf(context, hostnameOf(normalized.url));
    },
  );
}
