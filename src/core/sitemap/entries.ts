import { detach } from '../html/strings.ts';
import { MAX_URL_LENGTH, normalizeLink } from '../url/normalize.ts';

export const MAX_SITEMAP_ENTRIES = 50_000;
const MAX_SITEMAP_URL_BYTES = 8 * 1024 * 1024;
/** Of all the addresses that were resolved, kept or not. */
const MAX_RESOLVED_CHARS = 2 * MAX_SITEMAP_URL_BYTES;
/** What resolving an address costs, however short it is. */
const LEAST_RESOLVED_CHARS = 80;
/** Longer text cannot be a usable URL, however it is escaped. */
export const MAX_FIELD_CHARS = 4 * MAX_URL_LENGTH;

export type SitemapType = 'urlset' | 'index' | 'text' | 'rss' | 'atom';

/** Takes a sitemap's text piece by piece. */
export interface Format {
  readonly type: SitemapType | null;
  /** The text is plainly not a sitemap. */
  readonly isRefused: boolean;
  write(text: string): void;
  /** `isCut`: more text was meant to follow. Answers whether the document was whole. */
  end(isCut: boolean): boolean;
}

export const isAbsoluteUrl = (text: string): boolean => /^https?:\/\/\S/i.test(text);

/** W3C and RFC 822 dates. `Date.parse` alone would make a date of any number, and read a bare time as local. */
function timeOf(text: string): number | null {
  const isDate = /^\d{4}(?:-\d\d|$)|^(?:\w+, *)?\d\d? [a-z]{3,9} \d\d/i.test(text) && text.length < 50;
  const time = isDate ? Date.parse(/(?:^|[T ])\d\d:\d\d(?::[\d.]+)?$/.test(text) ? `${text}Z` : text) : Number.NaN;
  return time > 0 ? time : null;
}

/** The distinct URLs of one sitemap, within its caps. */
export class Entries {
  readonly pages = new Map<string, number | null>();
  readonly sitemaps = new Set<string>();
  keptBytes = 0;
  isFull = false;
  #count = 0;
  #resolvedChars = 0;
  readonly #sitemapUrl: string;
  readonly #ownName: string;

  constructor(sitemapUrl: string) {
    this.#sitemapUrl = sitemapUrl;
    this.#ownName = `${new URL(sitemapUrl).host.replace(/^www\./, '')}/`;
  }

  /** Resolves an `xml:base`. */
  baseOf(written: string, outer = this.#sitemapUrl): string {
    return this.#resolve(written, outer) ?? outer;
  }

  add(kind: 'page' | 'sitemap', location: string, date = '', base = this.#sitemapUrl): void {
    // Repeated and unusable entries count too, which bounds the work.
    this.isFull ||= ++this.#count > MAX_SITEMAP_ENTRIES;
    if (this.isFull) return;
    const lacksScheme = `${location}/`.replace(/^www\./, '').startsWith(this.#ownName);
    const url = this.#resolve(lacksScheme ? `//${location}` : location, base);
    if (url === null || (kind === 'page' ? this.pages : this.sitemaps).has(url)) return;
    this.isFull = this.keptBytes + url.length > MAX_SITEMAP_URL_BYTES;
    if (this.isFull) return;
    this.keptBytes += url.length;
    if (kind === 'page') this.pages.set(detach(url), timeOf(date));
    else this.sitemaps.add(detach(url));
  }

  #resolve(written: string, base: string): string | null {
    this.isFull ||= this.#resolvedChars > MAX_RESOLVED_CHARS;
    if (this.isFull) return null;
    const url = normalizeLink(written, base);
    this.#resolvedChars += Math.max(written.length, url?.length ?? base.length, LEAST_RESOLVED_CHARS);
    return url;
  }
}
