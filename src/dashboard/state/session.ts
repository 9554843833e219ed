import { ApiError, Client } from '../../client/index.ts';
import { keep, recall } from './storage.ts';
import { Store, useStore } from './store.ts';

interface Session {
  token: string | null;
  /** Why the last token was dropped, or a link's was not taken. */
  refusal: string | null;
}

/** Anything else cannot go in a header. */
const SENDABLE = /^[\x20-\x7e]+$/;
const WRONG_TOKEN = 'The token is wrong.';
const OLD_LINK = 'That link is old: its token no longer works. You are still signed in as before.';
const PLACES = ['sessionStorage', 'localStorage'] as const;

const session = new Store<Session>({ token: null, refusal: null });

/** Each sign-out leaves a new mark for all tabs, so that one which was asleep or elsewhere learns of it too. */
function catchUp(): void {
  const mark = recall('localStorage', 'signedOut');
  const hasMissedOne = mark !== recall('sessionStorage', 'signedOut');
  if (hasMissedOne) keep('sessionStorage', 'token', null);
  keep('sessionStorage', 'signedOut', mark);
  const kept = recall('sessionStorage', 'token') ?? recall('localStorage', 'token');
  const token = hasMissedOne ? kept : (session.value.token ?? kept);
  if (token !== session.value.token) session.set({ token, refusal: null });
}

function adopt(token: string, place: (typeof PLACES)[number]): void {
  keep('sessionStorage', 'token', null);
  keep(place, 'token', token);
  session.set({ token, refusal: null });
}

/** Another tab may have stored a better token meanwhile, which stays. */
function drop(token: string, refusal: string): void {
  for (const place of PLACES) if (recall(place, 'token') === token) keep(place, 'token', null);
  session.set({ token: null, refusal });
  catchUp();
}

/** Of every tab. */
export function signOut(): void {
  for (const place of PLACES) keep(place, 'token', null);
  keep('localStorage', 'signedOut', String(Math.random()));
  session.set({ token: null, refusal: null });
  catchUp();
}

export async function signIn(token: string, stays: boolean): Promise<void> {
  if (!SENDABLE.test(token)) throw new ApiError(401, 'unauthorized', WRONG_TOKEN);
  await new Client({ url: '', token }).access();
  adopt(token, stays ? 'localStorage' : 'sessionStorage');
}

/** Returns a function that stops listening. */
export const onSignOut = (listener: () => void): (() => void) =>
  session.listen(() => session.value.token === null && listener());

export const dismissRefusal = (): void => session.set({ ...session.value, refusal: null });

/** `serve` prints a link that ends in `#token=…`. It must prove itself before it replaces a token. */
function takeTokenFromAddress(): void {
  const token = /^#token=(.*)$/.exec(location.hash)?.[1];
  if (token === undefined) return;
  history.replaceState(null, '', '#/');
  if (!token) return;
  if (session.value.token === null) adopt(token, 'localStorage');
  else
    signIn(token, true).catch((error: Error) => {
      const isOld = error instanceof ApiError && error.status === 401;
      const refusal = isOld ? OLD_LINK : `The link’s token could not be checked. ${error.message}`;
      if (session.value.token !== null) session.set({ ...session.value, refusal });
    });
}

export function startSession(): void {
  catchUp();
  takeTokenFromAddress();
  for (const type of ['storage', 'pageshow']) addEventListener(type, catchUp);
  addEventListener('hashchange', takeTokenFromAddress);
}

/** The client for whoever is signed in. An answer that refuses the token signs them out. */
export function api(signal?: AbortSignal): Client {
  const { token } = session.value;
  return new Client({
    url: '',
    token: token ?? undefined,
    async fetch(url, init) {
      const response = await fetch(url, { ...init, signal, cache: 'no-store' }).catch(() => {
        throw new Error('The server cannot be reached.');
      });
      if (response.status !== 401) return response;
      const error = await ApiError.from(response);
      if (token !== null && token === session.value.token) drop(token, error.message);
      throw error;
    },
  });
}

export const useSession = (): Session => useStore(session);
