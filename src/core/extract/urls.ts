import { hasOverlongHost } from '../url/normalize.ts';

const MAX_URL_CHARS = 2048;
/** A long base multiplies short addresses. Past this, links are written as their text. */
const MAX_URL_CHARS_PER_PAGE = 3_000_000;
const LINK_SCHEMES = /^(?:https?|ftps?|mailto|tel):/;
const IMAGE_SCHEMES = /^https?:/;

/** Makes a page's addresses absolute. Those that could run code, or are too long, give undefined. */
export class UrlResolver {
  readonly #base: string | undefined;
  #room = MAX_URL_CHARS_PER_PAGE;

  constructor(pageUrl: string, baseHref: string | null) {
    this.#base = URL.parse(pageUrl)?.href;
    this.#base = this.image(baseHref ?? undefined) ?? this.#base;
  }

  link(href: string | undefined): string | undefined {
    return href === undefined || href === '#' ? undefined : this.#resolve(href, LINK_SCHEMES);
  }

  image(src: string | undefined): string | undefined {
    return src?.trim() ? this.#resolve(src, IMAGE_SCHEMES) : undefined;
  }

  /** With any scheme, for a value that is data and not a link. */
  any(href: string): string | undefined {
    return this.#resolve(href, /^/);
  }

  #resolve(href: string, schemes: RegExp): string | undefined {
    if (href.length > MAX_URL_CHARS || this.#room <= 0 || (!href.startsWith('mailto:') && hasOverlongHost(href)))
      return undefined;
    const url = URL.parse(href, this.#base)?.href;
    this.#room -= Math.max(url?.length ?? href.length, this.#base?.length ?? 0);
    return url && url.length <= MAX_URL_CHARS && schemes.test(url) ? url : undefined;
  }
}
