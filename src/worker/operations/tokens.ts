import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import type { NewToken, Principal, Token, TokenRequest } from '../../core/crawl/tokens.ts';
import { log } from '../platform/log.ts';
import type { Context } from '../store/context.ts';
import { deleteToken, insertToken, readToken, readTokens } from '../store/tokens.ts';
import { authorize, OWNER } from './access.ts';
import type { Caller } from './caller.ts';
import { findCrawl } from './crawls.ts';

const MAX_TOKENS = 1000;
/** The prefix lets a scanner find one that was committed, and spares D1 a stranger's guesses. */
const TOKEN = /^ect_[\da-f]{64}$/;

/** Tokens are random, so a fast hash is enough. */
const hashOf = (token: string): string => hash('sha256', token, 'hex');

/** Who is calling. Nothing is remembered, so a token that is revoked fails at once. With no EDGECRAWL_TOKEN, all fail. */
export async function authenticate(context: Context, header: string | undefined): Promise<Principal> {
  const secret = context.env.EDGECRAWL_TOKEN?.trim();
  if (!secret) {
    throw new RequestError(
      'unauthorized',
      'This Worker has no token, and so refuses every request. Set one: wrangler secret put EDGECRAWL_TOKEN',
    );
  }
  const given = /^Bearer +(.+)$/i.exec(header ?? '')?.[1];
  if (given === undefined) throw new RequestError('unauthorized', 'Send the header "Authorization: Bearer TOKEN".');
  if (timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'))) return OWNER;
  const token = TOKEN.test(given) && (await readToken(context, hashOf(given)));
  if (!token) throw new RequestError('unauthorized', 'The token is wrong.');
  return { access: token.access, crawls: token.crawls, isOwner: false };
}

async function crawlIdOf(caller: Caller, given: string): Promise<string> {
  return (
    (await findCrawl(caller, given))?.id ??
    invalid(`crawls: there is no crawl with the id or name ${JSON.stringify(given)}.`)
  );
}

export async function createToken(caller: Caller, { name, access, crawls }: TokenRequest): Promise<NewToken> {
  authorize(caller.principal, 'owner');
  const ids = crawls ? [...new Set(await Promise.all(crawls.map((given) => crawlIdOf(caller, given))))] : null;
  const made = { id: randomBytes(6).toString('hex'), name, access, crawls: ids, createdAt: new Date().toISOString() };
  const token = `ect_${randomBytes(32).toString('hex')}`;
  if (!(await insertToken(caller.context, hashOf(token), made, MAX_TOKENS)))
    throw new RequestError('conflict', `There are ${MAX_TOKENS} tokens already. Revoke one.`);
  log('info', 'token-created', { detail: made.id });
  return { ...made, token };
}

export function listTokens({ context, principal }: Caller): Promise<Token[]> {
  authorize(principal, 'owner');
  return readTokens(context);
}

export async function revokeToken({ context, principal }: Caller, id: string): Promise<void> {
  authorize(principal, 'owner');
  // What was given may be the token itself, so it is not repeated.
  if (!(await deleteToken(context, id))) throw new RequestError('not-found', 'There is no token with that id.');
  log('info', 'token-revoked', { detail: id });
}
