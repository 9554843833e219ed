// What the requests that a page did not get say of its rendering.

import type { Comparable } from '../crawl/messages.ts';

/** After this many visits, a page is taken to do without a request that is not known to be its own script or data. */
const VISITS_KEPT_IN_DOUBT = 2;
/** An application's message about an error is shorter. */
const FULL_CHARS = 200;

/** A request that its page did not get. */
export interface Miss {
  /** The same in the next round, for the same request. */
  id: string;
  detail: string;
  isPassing: boolean;
  /** It was for another domain than the page's. */
  isForeign: boolean;
  status?: number;
  /** If it carried the crawl's session: whether that has been served the same before, for any page. */
  session?: 'served' | 'unproven';
}

/** What became of a page's requests. */
export interface Loaded {
  misses: Miss[];
  /** How many different requests were served under each id. All of a page's GraphQL queries have one. */
  served: Record<string, number>;
  /** Some data was served to the crawl's session. */
  hasSessionData: boolean;
}

/** The page's stored rendering. */
type Last = Pick<Comparable, 'derived' | 'keptVisits'> | undefined;

/** A failed request for which the stored rendering is kept. */
export function outageOf({ misses, served }: Loaded, last: Last, isEmpty: boolean): Miss | undefined {
  if (!last?.derived) return undefined;
  const { missed = [], served: had } = last.derived;
  const passing = misses.filter(({ isPassing }) => isPassing);
  if (isEmpty) return passing[0];
  const lacks = (id: string): boolean => (served[id] ?? 0) < (had?.[id] ?? 0);
  const lost = passing.find(({ id, isForeign }) => !isForeign && lacks(id));
  if (lost || (last.keptVisits ?? 0) >= VISITS_KEPT_IN_DOUBT) return lost;
  // A request that is new may have taken the place of one that the page no longer makes.
  const mayStandIn = !had || Object.keys(had).some(lacks);
  return passing.find(({ id }) => !missed.includes(id) && (mayStandIn || had?.[id]));
}

/** Whether the session may have ended. A shell looks the same to anyone: it is its data that is then refused. */
export function isDenied(loaded: Loaded, last: Last, isEmpty: boolean, textChars: number): boolean {
  const isFull = !isEmpty && loaded.hasSessionData && textChars >= FULL_CHARS;
  const outage = outageOf(loaded, last, isEmpty);
  return loaded.misses.some((miss) => {
    const { id, status, session } = miss;
    const isIncidental = isFull && session === 'unproven' && !last?.derived?.served?.[id];
    return session && !isIncidental && (status === 401 || (status === 403 && (isEmpty || miss === outage)));
  });
}
