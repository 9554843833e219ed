// A route is a fragment such as `#/guide` or `#!guide`, which a script turns into a page. Only seeds and a rendered page's links keep one.

const ROUTE = /#([/!][^#]*)/y;
const ANCHOR_PARAMETER = /^(?:id|anchor)(?:$|=)/i;
const MAX_ROUTE_CHARS = 1000;

/** A link's route, without any anchor within it. Empty if it has none, or if that is the page itself. */
export function routeIn(link: string): string {
  ROUTE.lastIndex = Math.max(link.indexOf('#'), 0);
  const written = ROUTE.exec(link)?.[1];
  if (!written || written.length > MAX_ROUTE_CHARS) return '';
  const [path = '', query = ''] = new URL(`http://a/#${written}`).hash.split(/\?(.*)/s);
  const kept = query.split('&').filter((each) => each !== '' && !ANCHOR_PARAMETER.test(each));
  if (kept.length > 0) return `${path}?${kept.join('&')}`;
  return /^#!?\/?$/.test(path) ? '' : path;
}

/** What is requested for a normalized URL. */
export function withoutRoute(url: string): string {
  const at = url.indexOf('#');
  return at < 0 ? url : url.slice(0, at);
}

/** Of a normalized URL. */
export const routeOf = (url: string): string => url.slice(withoutRoute(url).length);

/** A route has taken the fragment, so its anchor goes where docsify reads it. `anchor` is escaped. */
export function withAnchor(url: string, anchor: string): string {
  const route = routeIn(url);
  if (!route) return `${withoutRoute(url)}#${anchor}`;
  return `${url}${route.includes('?') ? '&' : '?'}id=${anchor}`;
}
