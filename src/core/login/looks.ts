// What an answer shows of whether its request was signed in.
import type { PageReading } from '../html/read-page.ts';
import { normalizeUrl } from '../url/normalize.ts';
import { authorityOf, pathOf } from '../url/parts.ts';
import { hasSignInForm } from './submission.ts';
import { isSignInUrl, isSignOutUrl } from './unsafe-links.ts';

/**
 * From the least signed in to the most. `absent` is a 404 or a passing redirect, `public` a page that offers to sign in,
 * and `signed-in` one that offers to sign out. `file` is a body that cannot tell, or a 304.
 */
const LOOKS = ['sign-in', 'refused', 'absent', 'public', 'file', 'plain', 'signed-in'] as const;
export type Look = (typeof LOOKS)[number];

export const isWorse = (look: Look, than: Look): boolean => LOOKS.indexOf(look) < LOOKS.indexOf(than);

/** Where a site's sign-in form is, and the fields that are typed into it. */
export interface Door {
  url: string;
  names: string[];
}

const BUTTON_TARGET = /\b(?:action|data-url|data-href|hx-post)\s*=\s*["']?([^\s"'<>]{1,300})/gi;
const RETURN_PARAM = /next|return|redir|continue|back|dest|goto|from|came/i;

/** The form's own page, whatever it is told to return to. A form on the home page makes no link there a way to sign in. */
export function isDoor(url: string, door: string): boolean {
  if (pathOf(url) !== pathOf(door) || authorityOf(url) !== authorityOf(door)) return false;
  const own = [...new URL(door).searchParams].filter(([name]) => !RETURN_PARAM.test(name));
  const { searchParams } = new URL(url);
  return own.length > 0 ? own.every(([name, value]) => searchParams.get(name) === value) : pathOf(door) !== '/';
}

const leadsIn = (url: string, door: Door): boolean => isDoor(url, door.url) || isSignInUrl(url);

/** Of an answer with no page. Null if it says nothing. */
export function lookOfStatus(status: number, redirectTo: string | null, door: Door): Look | null {
  if (status === 401 || status === 403) return 'refused';
  if (redirectTo !== null && (leadsIn(redirectTo, door) || isSignOutUrl(redirectTo))) return 'sign-in';
  if (status === 304) return 'file';
  return [302, 303, 307, 404].includes(status) ? 'absent' : null;
}

export function lookOfPage(url: string, html: string, { links, forwardsTo }: PageReading, door: Door): Look {
  const buttons = [...html.matchAll(BUTTON_TARGET)].flatMap(([, target = '']) => normalizeUrl(target, url).url ?? []);
  const own = [...links, ...buttons].filter((link) => authorityOf(link) === authorityOf(url));
  if (forwardsTo !== null && leadsIn(forwardsTo, door)) return 'sign-in';
  const offersSignOut = own.some(isSignOutUrl);
  if ((!offersSignOut || leadsIn(url, door)) && hasSignInForm(html, door.names)) return 'sign-in';
  if (offersSignOut) return 'signed-in';
  return own.some((link) => leadsIn(link, door)) ? 'public' : 'plain';
}
