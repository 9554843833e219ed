import { hash, timingSafeEqual } from 'node:crypto';
import { RequestError } from '../../core/crawl/errors.ts';
import type { Principal } from '../operations/access.ts';
import { OWNER } from '../operations/access.ts';

/** Who is calling. It throws unless the header carries the token, and with no token set nothing does. */
export function authenticate(token: string | undefined, header: string | undefined): Principal {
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
  return OWNER;
}
