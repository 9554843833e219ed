// Gives percentEncodeAfterEncoding the multi-byte encoders, whose tables are built on first use.
import '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { hasOverlongHost, MAX_URL_LENGTH, normalizeLink, normalizeUrl } from '../url/normalize.ts';
import { routeIn } from '../url/route.ts';
import { detach } from './strings.ts';

export const MAX_LINKS_PER_PAGE = 50_000;
/** A long base multiplies short hrefs, so their number alone bounds neither memory nor time. */
const MAX_LINK_CHARS_PER_PAGE = 8_000_000;
/** Several hrefs may be one link, or none. */
const MAX_HREFS = 2 * MAX_LINKS_PER_PAGE;
const MAX_CACHED_CHARS = 500_000;
const CACHE_ENTRY_OVERHEAD_CHARS = 32;
const TRIMMED = /[\s\p{Cc}]/u;
const NON_ASCII = /[\u0080-\uFFFF]/;

/** Pages of one site repeat their links. Keyed by the part of the base that matters, then by href. */
const resolved = new Map<string, Map<string, string | null>>();
let cachedChars = 0;

/** Collects a page's hrefs, and resolves them at the end because a `<base>` also governs the links before it. */
export class LinkList {
  baseHref: string | null = null;
  readonly #hrefs = new Set<string>();
  readonly #pageUrl: string;
  readonly #encoding: string;
  readonly #keepsRoutes: boolean;

  constructor(pageUrl: string, encoding: string, keepsRoutes: boolean) {
    this.#keepsRoutes = keepsRoutes;
    this.#pageUrl = pageUrl;
    this.#encoding = encoding.toLowerCase();
  }

  add(href: string): void {
    if (this.#hrefs.size > MAX_HREFS) return;
    const hash = this.#keepsRoutes && routeIn(href) ? -1 : href.indexOf('#');
    // White space before a fragment belongs to the URL, and would be trimmed if it came last.
    this.#hrefs.add(hash < 0 || TRIMMED.test(href.charAt(hash - 1)) ? href : href.slice(0, hash));
  }

  resolveOne(href: string): string | null {
    return normalizeUrl(this.#encodeQuery(detach(href)), this.#base()).url;
  }

  resolveAll(): { links: string[]; linksTruncated: boolean } {
    const base = this.#base();
    const cacheFor = cachesUnder(base);
    const links = new Set<string>();
    let chars = 0;
    for (const href of this.#hrefs) {
      const route = this.#keepsRoutes ? routeIn(href) : '';
      const cache = route ? null : cacheFor(href);
      let url = cache?.get(href);
      if (url === undefined) {
        const own = detach(href);
        url = normalizeLink(this.#encodeQuery(own), base);
        if (url && url.length + route.length <= MAX_URL_LENGTH) url += route;
        if (cache && cachedChars < MAX_CACHED_CHARS && !NON_ASCII.test(own)) {
          cache.set(own, url);
          cachedChars += own.length + (url?.length ?? 0) + CACHE_ENTRY_OVERHEAD_CHARS;
        }
      }
      chars += Math.max(url?.length ?? 0, base.length);
      const overflows = url !== null && links.size === MAX_LINKS_PER_PAGE && !links.has(url);
      if (overflows || chars > MAX_LINK_CHARS_PER_PAGE) return { links: [...links], linksTruncated: true };
      if (url !== null) links.add(url);
    }
    return { links: [...links], linksTruncated: this.#hrefs.size > MAX_HREFS };
  }

  #base(): string {
    const href = this.baseHref;
    const base = href === null || hasOverlongHost(href) ? null : URL.parse(this.#encodeQuery(href), this.#pageUrl);
    return base && base.protocol !== 'data:' && base.protocol !== 'javascript:' ? base.href : this.#pageUrl;
  }

  /** Browsers send a path in UTF-8, but a query in the encoding of the page. */
  #encodeQuery(href: string): string {
    if (this.#encoding.startsWith('utf-') || !NON_ASCII.test(href)) return href;
    const [, path, query] = /^([^?#]*\?)([^#]*)/.exec(href) ?? [];
    if (!path || !query) return href;
    const bare = query.replace(/[\t\n\r]/g, '');
    let end = bare.length;
    while (bare[end - 1] === ' ') end--;
    return path + percentEncodeAfterEncoding(this.#encoding, bare.slice(0, end), ` "#'<>`);
  }
}

/** Picks the cache in which an href means the same as under this base; none if it depends on the whole base. */
function cachesUnder(base: string): (href: string) => Map<string, string | null> | null {
  const [folder, origin] = /^(https?:\/\/[^/?#]+)(?:[^?#]*\/)/.exec(base) ?? [];
  if (!folder || !origin) return () => null;
  if (cachedChars >= MAX_CACHED_CHARS) {
    resolved.clear();
    cachedChars = 0;
  }
  const [byOrigin, byFolder] = [cacheNamed(origin), cacheNamed(folder)];
  return (href) => {
    if (href[0] === '/' || href.startsWith('https://') || href.startsWith('http://')) return byOrigin;
    return /^[\w.%~-]+(?:[/?]|$)/.test(href) ? byFolder : null;
  };
}

function cacheNamed(name: string): Map<string, string | null> {
  let cache = resolved.get(name);
  if (!cache) {
    cache = new Map();
    resolved.set(detach(name), cache);
    cachedChars += name.length + 4 * CACHE_ENTRY_OVERHEAD_CHARS;
  }
  return cache;
}
