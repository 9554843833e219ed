import { Cookie, CookieJar, type SerializedCookieJar } from 'tough-cookie';
import type { Item } from '../../../../core/crawl/messages.ts';
import type { RedirectChain } from '../../../../core/crawl/redirect-chain.ts';
import { pathAndQueryOf } from '../../../../core/url/parts.ts';

const MAX_COOKIES = 100;
const MAX_COOKIE_CHARS = 4096;
/** Of the jar as it is saved. Servers refuse a Cookie header of half this. */
const MAX_JAR_CHARS = 64 * 1024;
const LENIENT = { ignoreError: true };

const MAX_CHOICE_CHARS = 12;
const CHOICE_NAME = /lang|locale|i18n|l10n|culture|currenc|country|region/i;

export type SavedCookies = SerializedCookieJar;
type Carried = NonNullable<RedirectChain['cookies']>;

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

  /** Whether the header sets a cookie that is kept already. */
  holds(url: string, header: string): boolean {
    const name = Cookie.parse(header, { loose: true })?.key;
    return this.#jar?.getCookiesSync(url, { allPaths: true }).some(({ key }) => key === name) ?? false;
  }

  /** A jar for one request, which also holds the cookies that its redirects have set. */
  along(carried: Carried | undefined): Cookies {
    if (!carried) return this;
    const both = new Cookies(this.save());
    for (const { from, header } of carried) both.keep(from, [header]);
    return both;
  }

  /** A jar of both, in which the other's cookies replace those of the same name. */
  with(other: Cookies): Cookies {
    const [own, added] = [this.save(), other.save()];
    return new Cookies(own && added ? { ...own, cookies: [...own.cookies, ...added.cookies] } : (own ?? added));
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

  /** Keeps only those that replace a cookie which is kept already. */
  renew(url: string, headers: string[]): void {
    const held = headers.filter((header) => this.holds(url, header));
    this.keep(url, held);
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

/**
 * Whether the cookie records what the link chose, as `?lang=fi` does, or is named like such a choice.
 * A long value is a session's id, which the site may also write into its links.
 */
function choiceIn(url: string, header: string): Carried[number]['choice'] {
  const { key = '', value = '' } = Cookie.parse(header, { loose: true }) ?? {};
  if (value.length > MAX_CHOICE_CHARS) return undefined;
  const words = pathAndQueryOf(url)
    .toLowerCase()
    .split(/[/?&=]/);
  if (/^[a-z]./i.test(value) && words.includes(value.toLowerCase())) return 'echoed';
  return CHOICE_NAME.test(key) ? 'named' : undefined;
}

function isLasting(jar: Cookies, { seed, trail }: Item, { from, header, choice }: Carried[number]): boolean {
  return seed || (trail?.isGate ? choice !== 'echoed' : !choice && jar.holds(from, header));
}

/**
 * Keeps those of a response's cookies that a seed or a gate set, or that renew one of those. Others would let one link
 * change every later page. Answers the ones that the rest of its redirects are to be sent.
 */
export function takeCookies(jar: Cookies, item: Item, from: string, headers: string[]): Carried {
  const carried: Carried = [];
  for (const header of headers.slice(0, MAX_COOKIES)) {
    if (header.length > MAX_COOKIE_CHARS) continue;
    const cookie = { from, header, choice: item.seed ? undefined : choiceIn(from, header) };
    const isKept = isLasting(jar, item, cookie);
    if (isKept) jar.keep(from, [header]);
    if (!isKept || Cookie.parse(header)?.domain) carried.push(cookie);
  }
  return carried;
}

/** Answers the jar for a task's request. A choice is sent only if the site will not let us in without it. */
export function cookiesFor(jar: Cookies, item: Item): Cookies {
  const { cookies, isGate } = item.trail ?? {};
  for (const each of cookies ?? []) if (isLasting(jar, item, each)) jar.keep(each.from, [each.header]);
  return jar.along(cookies?.filter(({ choice }) => !choice || isGate));
}
