import { hash, timingSafeEqual } from 'node:crypto';
import { RequestError } from '../../core/crawl/errors.ts';

/** Throws unless the header carries the token. With no token set, nothing does. */
export function requireToken(token: string | undefined, header: string | undefined): void {
  const secret = token?.trim();
  if (!secret) {
    throw new RequestError(
      'unauthorized',
      'This Worker has no token, and so refuses every request. Set one: wrangler secret put EDGECRAWL_TOKEN',
    );
  }
  const given = /^Bearer +(.+)$/i.exec(header ?? '')?.[1];
  if (given === undefined) throw new RequestError('unauthorized', 'Send the header "Authorization: Bearer TOKEN".');
  if (!timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'))) {
    throw new RequestError('unauthorized', 'The token is wrong.');
  }
}
