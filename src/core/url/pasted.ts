// What a person may have meant by a URL that they pasted.

import { MAX_URL_LENGTH, type Normalized, normalizeSeed } from './normalize.ts';
import { hostnameOf, originOf, pathOf, siteOf } from './parts.ts';
import { routeIn } from './route.ts';

const MARKDOWN_LINK = /^[^[]{0,8}\[.*?\]\(\s*(?=\S)/s;
const LINK_TITLE = /\s["'(].*$/s;
/** A bracket that opens an IPv6 address stays. */
const OPENING = /^(?:[\s\p{Cf}\p{Pi}\p{Pf}"'`<*]|(?!\[[\da-f]*:[\da-f:.]*\])\p{Ps})+/iu;
const CLOSING = /[\s\p{Cf}\p{Pi}\p{Pf}\p{Pe}"'`>*.,;:!?…。、，；：！？]/u;
const OPENERS: Record<string, string> = { ')': '(', ']': '[', '}': '{' };
const MAX_CLOSING_CHARS = 8;
const MAX_HOMES = 10;

interface Pasted {
  /** What it is taken for, if the crawl knows none of `readings`. */
  likeliest: Normalized;
  /** The most literal first. The URLs of one reading differ in a scheme or a host that was not given. */
  readings: string[][];
  /** Those that were written with a route, with it. */
  routes: string[][];
}

function endsInPunctuation(text: string): boolean {
  const last = text.slice(-1);
  const opener = OPENERS[last];
  return opener ? text.split(last).length > text.split(opener).length : CLOSING.test(last);
}

/** A URL may itself end in punctuation, so this answers each step of taking it off. */
function unwrapped(given: string): string[] {
  let text = given.trim();
  if (text.length > 2 * MAX_URL_LENGTH) return [text];
  const link = MARKDOWN_LINK.exec(text);
  if (link && !/[/:]/.test(text.slice(0, text.indexOf('[')))) text = text.slice(link[0].length).replace(LINK_TITLE, '');
  text = text.replace(OPENING, '');
  const steps = [text];
  while (steps.length <= MAX_CLOSING_CHARS && endsInPunctuation(text)) {
    text = text.slice(0, -1);
    steps.push(text);
  }
  return steps;
}

const urlsOf = (spellings: Normalized[]): string[] => spellings.flatMap(({ url }) => url ?? []);

/** The likeliest comes first. */
function completed(text: string, origins: string[]): Normalized[] {
  const asPath = (path: string): Normalized[] =>
    origins.slice(0, MAX_HOMES).map((origin) => normalizeSeed(origin + path));
  if (/^\/(?!\/)/.test(text) && origins.length > 0) return asPath(text);
  const secure = normalizeSeed(text);
  if (secure.url === null || /^https?:/i.test(text)) return [secure];
  const plain = normalizeSeed(`http://${text}`);
  const site = siteOf(secure.url);
  const home = origins.find((origin) => siteOf(`${origin}/`) === site);
  const schemes = (home ?? origins[0])?.startsWith('http:') ? [plain, secure] : [secure, plain];
  // What looks like another host may be a path that lacks its first slash.
  return home ? schemes : [...schemes, ...asPath(`/${text}`)];
}

/** `homes` are the crawl's seeds and where they led, which supply a missing scheme or host. */
export function readPasted(given: string, homes: string[]): Pasted {
  const origins = [...new Set(homes.map(originOf))];
  const texts = unwrapped(given);
  const spellings = texts.map((text) => completed(text, origins));
  const readings = spellings.map(urlsOf);
  const routes = texts
    .map(routeIn)
    .flatMap((route, at) => (route ? [readings[at]?.map((url) => url + route) ?? []] : []));
  return { likeliest: spellings.at(-1)?.[0] ?? normalizeSeed(given), readings, routes };
}

/** The same URL with or without its last slash, its `www.`, or both. */
export function twinsOf(url: string): string[] {
  const [hostname, site, path] = [hostnameOf(url), siteOf(url), pathOf(url)];
  const query = url.slice(originOf(url).length + path.length);
  const otherSlash =
    path === '/' ? [] : [originOf(url) + (path.endsWith('/') ? path.slice(0, -1) : `${path}/`) + query];
  const otherHost = `://${hostname === site ? `www.${site}` : site}`;
  return [...otherSlash, ...[url, ...otherSlash].map((each) => each.replace(`://${hostname}`, otherHost))];
}
