import { getDomain } from 'tldts';

// A route counts as more of the path or query.
// Every URL here is already normalized, so it has no user info, no fragment but a route, and a slash after its host.
const hostStart = (url: string): number => (url[4] === 's' ? 'https://'.length : 'http://'.length);
const pathStart = (url: string): number => url.indexOf('/', 'https://'.length);

function hostnameEnd(url: string): number {
  const start = hostStart(url);
  if (url[start] === '[') return url.indexOf(']', start) + 1;
  const colon = url.indexOf(':', start);
  const slash = pathStart(url);
  return colon >= 0 && colon < slash ? colon : slash;
}

/** An IPv6 address keeps its brackets. */
export function hostnameOf(url: string): string {
  return url.slice(hostStart(url), hostnameEnd(url));
}

export function originOf(url: string): string {
  return url.slice(0, pathStart(url));
}

export function pathAndQueryOf(url: string): string {
  return url.slice(pathStart(url));
}

export function pathOf(url: string): string {
  const query = url.indexOf('?');
  return url.slice(pathStart(url), query < 0 ? url.length : query);
}

/** The hostname without a leading `www.`, unless that label is the registered name, as in `www.com` or `www.co.uk`. */
export function siteOfHostname(hostname: string): string {
  if (!hostname.startsWith('www.')) return hostname;
  // Private suffixes are left out: `www.blogspot.com` and `blogspot.com` are one site.
  return getDomain(hostname, { extractHostname: false }) === hostname ? hostname : hostname.slice('www.'.length);
}

export function siteOf(url: string): string {
  return siteOfHostname(hostnameOf(url));
}

/** The site, with the port if the URL states one. */
export function authorityOf(url: string): string {
  return siteOf(url) + url.slice(hostnameEnd(url), pathStart(url));
}

export function registrableDomainOf(hostname: string): string {
  if (hostname[0] === '[') return hostname;
  return getDomain(hostname, { allowPrivateDomains: true, extractHostname: false }) ?? hostname;
}
