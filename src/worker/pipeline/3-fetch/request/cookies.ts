import { Cookie, CookieJar, type SerializedCookieJar } from 'tough-cookie';
import type { RedirectChain } from '../../../../core/crawl/messages.ts';

const MAX_COOKIES = 100;
const MAX_COOKIE_CHARS = 4096;
const LENIENT = { ignoreError: true };

export type SavedCookies = SerializedCookieJar;

/** One crawl's cookies on one site. Most sites set none, so the jar is made on first use. */
export class Cookies {
  #jar: CookieJar | undefined;

  constructor(saved?: SavedCookies) {
    this.#jar = saved && CookieJar.deserializeSync(saved);
  }

  headerFor(url: string): string {
    return this.#jar?.getCookieStringSync(url) ?? '';
  }

  keep(url: string, headers: string[]): void {
    for (const header of headers.slice(0, MAX_COOKIES)) {
      if (header.length > MAX_COOKIE_CHARS) continue;
      this.#jar ??= new CookieJar(null, { looseMode: true });
      this.#jar.setCookieSync(header, url, LENIENT);
    }
  }

  /** Keeps the newest, as a browser does with a site that never stops setting cookies. */
  save(): SavedCookies | undefined {
    const saved = this.#jar?.serializeSync();
    if (!saved || saved.cookies.length <= MAX_COOKIES) return saved;
    saved.cookies = saved.cookies.slice(-MAX_COOKIES);
    this.#jar = CookieJar.deserializeSync(saved);
    return saved;
  }
}

/** Those of a response's cookies that other hosts of the domain are meant to get. */
export function domainCookies(from: string, headers: string[]): NonNullable<RedirectChain['cookies']> {
  return headers
    .filter((header) => header.length <= MAX_COOKIE_CHARS && Cookie.parse(header)?.domain)
    .map((header) => ({ from, header }));
}
