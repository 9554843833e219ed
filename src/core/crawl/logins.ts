// Which origins are sent which of a crawl's logins.
import { isDoor } from '../login/looks.ts';
import { isSignInUrl, isSignOutUrl, whyUnsafe } from '../login/unsafe-links.ts';
import { normalizeUrl } from '../url/normalize.ts';
import { authorityOf, originOf } from '../url/parts.ts';
import { invalid } from './errors.ts';
import type { Options } from './options.ts';
import { HIDDEN } from './secrets.ts';
import type { Refusal } from './states.ts';

/** They travel with every call to a host. */
const MAX_BASIC_LOGINS = 100;
const MAX_BASIC_CHARS = 1000;

/** The Authorization header for each origin whose seed had `user:password@`. */
export type BasicLogins = Record<string, string>;

interface Logins {
  options: Pick<Options, 'headers' | 'login'>;
  basicLogins?: BasicLogins;
}

/** The Authorization header that a seed asks for, as it was typed. */
export function basicLoginOf(seed: string): string | undefined {
  const { username = '', password = '' } =
    (seed.includes('@') && URL.parse(seed.trim().replace(/^\/\//, 'https://'))) || {};
  if (username === '' && password === '') return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`), 'latin1').toString('base64')}`;
}

export function whyBasicLoginIsRefused(header: string | undefined): string | null {
  if (!header) return null;
  if (header.length > MAX_BASIC_CHARS) return 'Its user name and password are too long.';
  const login = Buffer.from(header.slice('Basic '.length), 'base64').toString('latin1');
  // A refused seed is shown with stars for its password, or for a user name that has none.
  const isMasked = login.includes(HIDDEN) || login.endsWith(':***') || login === '***:';
  return isMasked ? 'Its password is only what a hidden one is shown as. Give the password itself.' : null;
}

/** The logins with those of the seeds added. A later seed's replaces an earlier one's. */
export function withBasicLogins(
  before: BasicLogins | undefined,
  seeds: { url: string; login?: string }[],
): BasicLogins | undefined {
  const given = seeds.flatMap(({ url, login }) => (login ? [[originOf(url), login] as const] : []));
  if (given.length === 0) return before;
  const all = { ...before, ...Object.fromEntries(given) };
  if (Object.keys(all).length > MAX_BASIC_LOGINS)
    invalid(`seeds: at most ${MAX_BASIC_LOGINS} origins of a crawl may have a user name and password.`);
  return all;
}

/** The crawl's own headers go to its seeds' origins and nowhere else. */
export function ownHeadersFor(
  { options, basicLogins }: Logins,
  seedOrigins: string[],
  origin: string,
): Record<string, string> | null {
  const authorization = basicLogins?.[origin];
  const headers = options.headers && seedOrigins.includes(origin) ? options.headers : null;
  return authorization ? { ...headers, authorization } : headers;
}

export const signInPageOf = ({ url }: NonNullable<Options['login']>): string => normalizeUrl(url).url ?? url;

/** A session holds on the host and port of the sign-in page, if a seed names those. */
export function isSignedInAt({ login }: Pick<Options, 'login'>, seedOrigins: string[], url: string): boolean {
  if (!login) return false;
  const authority = authorityOf(signInPageOf(login));
  return authorityOf(url) === authority && seedOrigins.some((origin) => authorityOf(`${origin}/`) === authority);
}

const isSentLogin = (logins: Logins, seedOrigins: string[], url: string): boolean =>
  Object.keys(ownHeadersFor(logins, seedOrigins, originOf(url)) ?? {}).length > 0 ||
  isSignedInAt(logins.options, seedOrigins, url);

/** One host's object signs in and keeps the session, so a form elsewhere could be of no use. */
export function requireLoginAtSeed(options: Pick<Options, 'login'>, seedOrigins: string[]): void {
  const page = options.login && signInPageOf(options.login);
  if (page && !isSignedInAt(options, seedOrigins, page))
    invalid(
      `login.url: no seed is on ${authorityOf(page)}, and a session holds only on the host and port of its form. For a sign-in on another host, send a Cookie in headers.`,
    );
}

/** Refuses a link that would act in the name of the account. `onlySignOut` is for where a seed leads. */
export function refuseUnsafe(logins: Logins, seedOrigins: string[], url: string, onlySignOut = false): Refusal | null {
  const { options, basicLogins } = logins;
  if (!(options.headers || options.login || basicLogins) || !isSentLogin(logins, seedOrigins, url)) return null;
  if (onlySignOut && !isSignOutUrl(url)) return null;
  const isWayIn = options.login && isSignInUrl(url) && isDoor(url, signInPageOf(options.login));
  const why = whyUnsafe(url) ?? (isWayIn ? 'It is the sign-in page, which may end the session' : null);
  return why === null ? null : { reason: 'unsafe-link', detail: `${why}, and this origin is sent a login or headers.` };
}
