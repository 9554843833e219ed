// What a site may show in place of its pages: a refusal, a redirect, a blank, or another page.

import { type Look, lookNamed, type Sight } from '../changes/look.ts';
import { withoutPathSession } from '../url/noise.ts';
import type { Item, Outcome } from './messages.ts';
import { isKnownBody } from './readable.ts';

const PASSING_REDIRECTS = new Set([302, 303, 307]);
const NAME_CHARS = 120;

export interface Showing extends Sight {
  kind: 'refusal' | 'redirect' | 'refresh' | 'blank' | 'not-found' | 'page';
  /** The redirect's address or the page's title. */
  name?: string;
}

/** One thing that some of a site's pages have turned into. */
export interface Face extends Pick<Showing, 'kind' | 'name' | 'hasShrunk' | 'hasWallWords'> {
  look: Look;
  count: number;
  /** Up to three different things that its pages have lost. */
  losses: string[];
  /** It was the site's wall when that was last visited. */
  wasWall?: true;
  /** So many pages have shown it that no more are requested. */
  hasStopped?: true;
  /** A page that was asked for a second opinion showed it. */
  isWitnessed?: true;
  /** It was shown in place of a PDF or Office file. */
  hidesDocuments?: true;
}

/** A sign-in page is given a return address and a state, so its query counts for nothing. */
function sentTo(kind: Showing['kind'], from: string, to: string): Showing {
  const [source, target] = [new URL(from), new URL(to)];
  const address = target.origin + withoutPathSession(target.pathname);
  const isOwn =
    source.pathname === target.pathname &&
    [...source.searchParams].every(([name, value]) => target.searchParams.get(name) === value);
  return { kind, name: address.slice(0, NAME_CHARS), look: lookNamed(`${kind} ${isOwn ? to : address}`) };
}

/** Undefined for an answer that no wall gives: the page as it was, a removal, or a failure. */
export function showingOf({ url, known }: Item, outcome: Outcome): Showing | undefined {
  const { state, reason, response, redirectTo, content, sight } = outcome;
  const status = response?.status ?? 0;
  if (reason === 'http-error' && (status === 401 || status === 403))
    return { kind: 'refusal', look: lookNamed('refusal') };
  if (state === 'redirected' && redirectTo && PASSING_REDIRECTS.has(status)) return sentTo('redirect', url, redirectTo);
  if (!content || isKnownBody(known, content)) return undefined;
  if (content.forwardsTo) return sentTo('refresh', url, content.forwardsTo);
  if (!sight) return undefined;
  const kind = content.isBlank ? 'blank' : content.isNotFound ? 'not-found' : 'page';
  return { ...sight, kind, name: content.title?.slice(0, NAME_CHARS) };
}

export function describeFace({ kind, name }: Face): string {
  if (kind === 'refusal') return 'Its pages answer 401 or 403.';
  if (kind === 'redirect' || kind === 'refresh') return `Its pages send their readers to ${name}.`;
  if (kind === 'blank') return `Its pages have turned blank${name ? `, with the title "${name}"` : ''}.`;
  return `Its pages have turned into one and the same page${name ? `, "${name}"` : ''}.`;
}
