// The rules for following a redirect. Pure.
import { createHash } from 'node:crypto';
import type { RedirectChain } from '../../../../core/crawl/redirect-chain.ts';

export const MAX_HOPS = 20;
const MAX_VISITS = 3;
const CARRIED_COOKIE_CHARS = 8192;

const hopOf = (url: string): string => createHash('sha1').update(url).digest('base64url').slice(0, 8);

export interface Hop {
  from: string;
  to: string;
  setsCookie: boolean;
  /** Whether a request to the target would now carry a cookie. */
  hasCookie: boolean;
  /** Those that it set, for the later hops. */
  cookies: NonNullable<RedirectChain['cookies']>;
}

/** Extends a trail by one hop, or says why the chain ends here. */
export function extendChain(
  trail: RedirectChain | undefined,
  hop: Hop,
): { trail: RedirectChain; revisit: boolean } | { loop: string } {
  const hops = [...(trail?.hops ?? []), hopOf(hop.from)];
  if (hops.length >= MAX_HOPS) return { loop: `Its chain of redirects had not ended after ${MAX_HOPS} hops.` };
  const cookieAt = hop.setsCookie ? hops.length : trail?.cookieAt;
  const target = hopOf(hop.to);
  const visits = hops.filter((each) => each === target).length;
  // Another page may have been through the same gate since the first visit, and got the cookie for both.
  const mayNowPass =
    (cookieAt ?? 0) > hops.lastIndexOf(target) || (hop.hasCookie && visits === 1 && hop.to !== hop.from);
  if (visits >= MAX_VISITS || (visits > 0 && !mayNowPass)) {
    return {
      loop: hop.to === hop.from ? 'It redirects to itself.' : `It redirects back to ${hop.to}, which led here.`,
    };
  }
  const cookies = [...(trail?.cookies ?? []), ...hop.cookies];
  while (JSON.stringify(cookies).length > CARRIED_COOKIE_CHARS) cookies.shift();
  const isGate = visits > 0 || undefined;
  return { trail: { hops, cookieAt, cookies: cookies.length > 0 ? cookies : undefined, isGate }, revisit: visits > 0 };
}
