import { ownHeadersFor } from '../../../../core/crawl/logins.ts';
import { hostnameOf, originOf } from '../../../../core/url/parts.ts';
import { signRequest } from '../../../../core/url/signature.ts';
import { intranetFor, whyAddressIsRefused, whyUnreachable } from '../../../platform/intranet.ts';
import type { HostContext } from '../context.ts';
import type { Job } from '../schedule/job.ts';
import type { OutgoingRequest } from './http.ts';

function networkFor(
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
    ...networkFor(host, job, url),
  };
}

/** Servers differ on which of two cookies of one name they read, so only the first is sent. */
function joinCookies(first: string, second: string): string {
  const nameOf = (pair: string): string => pair.replace(/=.*/s, '').trim();
  const taken = new Set(first.split(';').map(nameOf));
  return [first, ...second.split(/;\s*/).filter((pair) => pair !== '' && !taken.has(nameOf(pair)))].join('; ');
}

export function requestFor(host: HostContext, job: Job, url: string, cookies = job.cookies): OutgoingRequest {
  const outgoing = bareRequestFor(host, job, url);
  const { headers } = outgoing;
  const own = ownHeadersFor(job.snapshot, job.seedOrigins, originOf(url));
  if (own) for (const [name, value] of Object.entries(own)) headers[name.toLowerCase()] = value;
  const kept = cookies.headerFor(url);
  if (!kept) return outgoing;
  // A sign-in's cookie is newer than the user's. Any other may be what the site gave a visitor whom it did not know.
  if (!headers.cookie) headers.cookie = kept;
  else headers.cookie = job.sessionAt(url) ? joinCookies(kept, headers.cookie) : joinCookies(headers.cookie, kept);
  return outgoing;
}
