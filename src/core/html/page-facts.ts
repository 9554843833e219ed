import type { LinkList } from './links.ts';
import { ATTRIBUTE, TAG_NAMES } from './names.ts';
import { isInstantRefresh, refreshTarget } from './refresh.ts';
import { readRobotsMeta } from './robots-directives.ts';
import { MAX_FACT_CHARS } from './strings.ts';
import type { TagScanner } from './tag-scanner.ts';

const MAX_SITEMAPS = 10;
const RELATION = /(?:^|\s)(canonical|next|prev|previous|sitemap)(?:\s|$)/;

const factOf = (scanner: TagScanner, attribute: number): string | null => scanner.value(attribute, MAX_FACT_CHARS);

/** What a page's tags say about it, as written. Of repeated tags the first counts, but every robots tag does. */
export class PageFacts {
  title: string | null = null;
  description: string | null = null;
  socialDescription: string | null = null;
  language: string | null = null;
  metaLanguage: string | null = null;
  canonical: string | null = null;
  generator: string | null = null;
  keywords: string | null = null;
  /** Where an instant refresh sends the reader. */
  forwardsTo: string | null = null;
  readonly sitemaps: string[] = [];
  noindex = false;
  nofollow = false;
  readonly #links: LinkList;
  readonly #agentToken: string;

  constructor(links: LinkList, agentToken: string) {
    this.#links = links;
    this.#agentToken = agentToken.toLowerCase();
  }

  /** Takes what the start tag that the scanner has just read has to tell. */
  note(scanner: TagScanner, inNoscript: boolean): void {
    switch (TAG_NAMES[scanner.tag]) {
      case 'a':
      case 'area': {
        const href = scanner.hrefWithoutAnchor(MAX_FACT_CHARS);
        if (href !== null) this.#links.add(href);
        break;
      }
      case 'frame':
      case 'iframe': {
        const src = factOf(scanner, ATTRIBUTE.src);
        if (src?.trim()) this.#links.add(src);
        break;
      }
      case 'base':
        this.#links.baseHref ??= factOf(scanner, ATTRIBUTE.href);
        break;
      case 'link':
        this.#noteLink(scanner);
        break;
      case 'html':
        this.language ??= factOf(scanner, ATTRIBUTE.lang);
        break;
      case 'meta':
        this.#noteMeta(scanner, inNoscript);
    }
  }

  #noteLink(scanner: TagScanner): void {
    const [, rel] = RELATION.exec(factOf(scanner, ATTRIBUTE.rel)?.toLowerCase() ?? '') ?? [];
    const href = rel || scanner.attributes & ATTRIBUTE.hreflang ? factOf(scanner, ATTRIBUTE.href) : null;
    if (href === null) return;
    if (rel === 'canonical') this.canonical ??= href;
    if (rel !== 'sitemap') this.#links.add(href);
    else if (this.sitemaps.length < MAX_SITEMAPS) this.sitemaps.push(href);
  }

  #noteMeta(scanner: TagScanner, inNoscript: boolean): void {
    const content = factOf(scanner, ATTRIBUTE.content);
    if (!content) return;
    const keyword = (attribute: number) => factOf(scanner, attribute)?.trim().toLowerCase();
    const name = keyword(ATTRIBUTE.name) ?? keyword(ATTRIBUTE.property);
    if (name === 'description') this.description ??= content;
    else if (name === 'og:description') this.socialDescription ??= content;
    else if (name === 'keywords') this.keywords ??= content;
    else if (name === 'generator') this.generator ??= content;
    else if (name === 'robots' || name === this.#agentToken) {
      const { noindex, nofollow } = readRobotsMeta(content);
      this.noindex ||= noindex;
      this.nofollow ||= nofollow;
    }

    const header = keyword(ATTRIBUTE.httpEquiv);
    if (header === 'content-language') this.metaLanguage ??= content;
    const target = header === 'refresh' ? refreshTarget(content) : null;
    if (!target) return;
    this.#links.add(target);
    if (!inNoscript && isInstantRefresh(content)) this.forwardsTo ??= target;
  }
}
