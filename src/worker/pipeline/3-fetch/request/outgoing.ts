import { ownHeadersFor } from '../../../../core/crawl/logins.ts';
import { hostnameOf, originOf } from '../../../../core/url/parts.ts';
import { signRequest } from '../../../../core/url/signature.ts';
import { intranetFor, whyAddressIsRefused, whyUnreachable } from '../../../platform/intranet.ts';
import type { HostContext } from '../context.ts';
import type { Job } from '../schedule/job.ts';
import type { OutgoingRequest } from './http.ts';

function routeOf(
  { env, settings }: HostContext,
  { snapshot, seedOrigins, object }: Job,
  url: string,
): Pick<OutgoingRequest, 'through' | 'advice' | 'refusal'> {
  const hostname = hostnameOf(url);
  // Cloudflare would answer with an error page of its own, which would pass for the site's.
  const refusal = whyAddressIsRefused(env, hostname);
  if (refusal) return { refusal };
  if (!env.INTRANET) return { advice: whyUnreachable(env, hostname) };
  const isInvited =
    snapshot.options.allowPrivate || seedOrigins.some((origin) => hostnameOf(`${origin}/`) === hostname);
  // Keyed by address, the object's name is what the hostname resolved to.
  const byAddress = settings.hostKey === 'ip' ? intranetFor(env, object, false) : undefined;
  return { through: intranetFor(env, hostname, isInvited) ?? byAddress };
}

/** With no headers of the crawl's, and no cookies. */
export function bareRequestFor(host: HostContext, job: Job, url: string): OutgoingRequest {
  const { userAgent, timeoutMs } = job.snapshot.options;
  const { signer } = host.settings;
  return {
    url,
    headers: { 'user-agent': userAgent, ...(signer && signRequest(signer, url, Date.now())) },
    timeoutMs,
    ...routeOf(host, job, url),
  };
}

export function requestFor(host: HostContext, job: Job, url: string, cookies = job.cookies): OutgoingRequest {
  const outgoing = bareRequestFor(host, job, url);
  const { headers } = outgoing;
  const own = ownHeadersFor(job.snapshot, job.seedOrigins, originOf(url));
  if (own) for (const [name, value] of Object.entries(own)) headers[name.toLowerCase()] = value;
  const kept = cookies.headerFor(url);
  if (kept) headers.cookie = headers.cookie ? `${headers.cookie}; ${kept}` : kept;
  return outgoing;
}
