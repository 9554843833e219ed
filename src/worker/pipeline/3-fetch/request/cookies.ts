import { Cookie, CookieJar, type SerializedCookieJar } from 'tough-cookie';
import type { RedirectChain } from '../../../../core/crawl/messages.ts';

const MAX_COOKIES = 100;
const MAX_COOKIE_CHARS = 4096;
/** Of the jar as it is saved. Servers refuse a Cookie header of half this. */
const MAX_JAR_CHARS = 64 * 1024;
const LENIENT = { ignoreError: true };

export type SavedCookies = SerializedCookieJar;

/** One crawl's cookies on one site. Most sites set none, so the jar is made on first use. */
export class Cookies {
  #jar: CookieJar | undefined;
  #charsSinceTrim = 0;
  #countSinceTrim = 0;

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
      this.#charsSinceTrim += header.length;
      this.#countSinceTrim++;
    }
    if (this.#charsSinceTrim > MAX_JAR_CHARS || this.#countSinceTrim > MAX_COOKIES) this.save();
  }

  /** Keeps the newest, as a browser does with a site that never stops setting cookies. */
  save(): SavedCookies | undefined {
    const saved = this.#jar?.serializeSync();
    this.#charsSinceTrim = this.#countSinceTrim = 0;
    if (!saved) return undefined;
    let room = MAX_JAR_CHARS;
    const lastDropped = saved.cookies.findLastIndex((cookie, at) => {
      room -= JSON.stringify(cookie).length;
      return room < 0 || saved.cookies.length - at > MAX_COOKIES;
    });
    if (lastDropped < 0) return saved;
    saved.cookies = saved.cookies.slice(lastDropped + 1);
    this.#jar = CookieJar.deserializeSync(saved);
    return saved;
  }
}

/** Those of a response's cookies that other hosts of the domain are meant to get. */
export function domainCookies(from: string, headers: string[]): NonNullable<RedirectChain['cookies']> {
  return headers
    .slice(0, MAX_COOKIES)
    .filter((header) => header.length <= MAX_COOKIE_CHARS && Cookie.parse(header)?.domain)
    .map((header) => ({ from, header }));
}
