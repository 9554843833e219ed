import { hostnameOf, originOf } from '../../../../core/url/parts.ts';
import { intranetFor, whyUnreachable } from '../../../platform/intranet.ts';
import type { Parts } from '../context.ts';
import type { Job } from '../schedule/job.ts';
import type { Ask } from './http.ts';

function routeOf(
  { env, settings }: Parts,
  { orders, seedOrigins, object }: Job,
  url: string,
): Pick<Ask, 'through' | 'advice'> {
  const hostname = hostnameOf(url);
  if (!env.INTRANET) return { advice: whyUnreachable(env, hostname) };
  const isInvited = orders.options.allowPrivate || seedOrigins.some((origin) => hostnameOf(`${origin}/`) === hostname);
  // Keyed by address, the object's name is what the hostname resolved to.
  const byAddress = settings.hostKey === 'ip' ? intranetFor(env, object, false) : undefined;
  return { through: intranetFor(env, hostname, isInvited) ?? byAddress };
}

/** With no headers of the crawl's, and no cookies. */
export function bareAskOf(parts: Parts, job: Job, url: string): Ask {
  const { userAgent, timeoutMs } = job.orders.options;
  return { url, headers: { 'user-agent': userAgent }, timeoutMs, ...routeOf(parts, job, url) };
}

/** The crawl's own headers go to its seeds' origins and nowhere else. */
export function askOf(parts: Parts, job: Job, url: string): Ask {
  const {
    orders: { options },
    seedOrigins,
    cookies,
  } = job;
  const ask = bareAskOf(parts, job, url);
  const { headers } = ask;
  if (options.headers && seedOrigins.includes(originOf(url))) {
    for (const [name, value] of Object.entries(options.headers)) headers[name.toLowerCase()] = value;
  }
  const kept = cookies.headerFor(url);
  if (kept) headers.cookie = headers.cookie ? `${headers.cookie}; ${kept}` : kept;
  return ask;
}
