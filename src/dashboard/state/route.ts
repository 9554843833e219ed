// Each view has an address in the fragment, such as #/crawls/ID/pages?state=failed.
import { useEffect } from 'preact/hooks';
import { Store, useStore } from './store.ts';
import { hasUnsaved, mayDiscard } from './unsaved.ts';

export type Parameters = Record<string, string | undefined>;

export interface Route {
  path: string[];
  query: Parameters;
  /** How far down it was left, if the user has come back to it. */
  top?: number;
}

function currentRoute(): Route {
  const [path = '', ...query] = location.hash.slice(1).split('?');
  return { path: path.split('/').filter(Boolean), query: Object.fromEntries(new URLSearchParams(query.join('?'))) };
}

export function address(path: string, query: Parameters = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `#/${path}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`;
}

export const crawlAddress = (id: string, view = '', query?: Parameters): string =>
  address(`crawls/${id}${view && `/${view}`}`, query);

const shown = new Store<Route>({ path: [], query: {} });
/** By place in the tab's history. */
const tops = new Map<number, number>();
let shownPlace = 0;

/** Counts the times that the user asked for what was already shown. */
export const askedAgain = new Store(0);

export function go(to: string): void {
  const { path, query } = currentRoute();
  if (to === address(path.join('/'), query)) askedAgain.set(askedAgain.value + 1);
  else location.hash = to;
}

/** Entries are numbered as they are first met, which tells a new one from a return, and how far away it is. */
function currentPlace(): number {
  if (typeof history.state === 'number') return history.state;
  tops.delete(shownPlace + 1);
  history.replaceState(shownPlace + 1, '');
  return shownPlace + 1;
}

async function follow(): Promise<void> {
  const [route, place] = [currentRoute(), currentPlace()];
  const isLeaving = route.path.join('/') !== shown.value.path.join('/');
  if (isLeaving && hasUnsaved() && !(await mayDiscard())) {
    if (history.state === place && place !== shownPlace) history.go(shownPlace - place);
    return;
  }
  if (place === shownPlace && !isLeaving) return;
  tops.set(shownPlace, scrollY);
  shownPlace = place;
  shown.set({ ...route, top: tops.get(place) });
}

export function startRouter(): void {
  // The browser would scroll before the view has loaded.
  history.scrollRestoration = 'manual';
  shownPlace = currentPlace();
  shown.set(currentRoute());
  addEventListener('hashchange', follow);
  addEventListener('beforeunload', (event) => hasUnsaved() && event.preventDefault());
}

export const useRoute = (): Route => useStore(shown);

export function useTitle(...parts: (string | undefined)[]): void {
  const title = [...parts, 'edgecrawl'].filter(Boolean).join(' · ');
  useEffect(() => {
    document.title = title;
  }, [title]);
}
