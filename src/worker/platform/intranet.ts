// A deployed Worker reaches private hosts only through a Workers VPC binding, and public ones only by name.
import { isIP } from 'node:net';
import { isPrivateHost } from '../../core/url/private-address.ts';
import type { Env } from './env.ts';

/** Names that look public, and that the deployment says are inside. */
function isListed({ INTRANET_DOMAINS = '' }: Env, hostname: string): boolean {
  const domains = INTRANET_DOMAINS.toLowerCase().match(/[^\s,*.][^\s,]*/g) ?? [];
  return domains.some((domain) => hostname === domain || hostname.endsWith(`.${domain}`));
}

/**
 * The binding, if the host lies behind it. The address guard cannot tell that a listed name is private,
 * so `isInvited` applies its rule: a seed names the host, or `allowPrivate` is on.
 */
export function intranetFor(env: Env, hostname: string, isInvited: boolean): Fetcher | undefined {
  return env.INTRANET && (isPrivateHost(hostname) || (isInvited && isListed(env, hostname))) ? env.INTRANET : undefined;
}

const isInside = (env: Env, hostname: string): boolean => isPrivateHost(hostname) || isListed(env, hostname);

export function whyAddressIsRefused(env: Env, hostname: string): string | null {
  if (env.LOCAL || !isIP(hostname.replace(/^\[|\]$/g, '')) || isInside(env, hostname)) return null;
  return `${hostname} is an IP address, and a deployed Worker reaches public hosts only by name. Use a name that resolves to it, or run edgecrawl locally.`;
}

/** Why a deployed Worker cannot reach the host, or null if it can. */
export function whyUnreachable(env: Env, hostname: string): string | null {
  if (env.LOCAL) return null;
  if (!isInside(env, hostname)) return whyAddressIsRefused(env, hostname);
  if (env.INTRANET) return null;
  return `${hostname} is a private host, which a deployed Worker reaches only through a Workers VPC binding. This one has none named INTRANET: add it, or crawl from a machine inside the network.`;
}
