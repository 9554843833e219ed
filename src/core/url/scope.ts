import { withoutPathSession } from './noise.ts';
import { authorityOf, hostnameOf, originOf, pathOf, registrableDomainOf, siteOf } from './parts.ts';
import { withoutRoute } from './route.ts';

export type Scope = 'prefix' | 'host' | 'domain' | 'any';

/** A place from which a crawl's scope extends. */
export interface Root {
  area: string;
  /** The seed's origin and folder under `prefix`, else its origin and `/`. */
  url: string;
  /** False if the root joined only because a seed redirected to it. */
  named: boolean;
}

/** The key under which roots are stored. Every root that bears on a URL has that URL's area. */
export function areaOf(normalizedUrl: string, scope: Scope): string {
  const site = siteOf(normalizedUrl);
  return scope === 'domain' ? registrableDomainOf(site) : site;
}

export function rootOf(normalizedUrl: string, scope: Scope, named: boolean): Root {
  const path = scope === 'prefix' ? withoutPathSession(pathOf(withoutRoute(normalizedUrl))) : '/';
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  return { area: areaOf(normalizedUrl, scope), url: originOf(normalizedUrl) + folder, named };
}

/** A crawl's roots, or some of them, indexed so that no question depends on their number. URLs must be normalized. */
export class Roots {
  readonly #scope: Scope;
  readonly #namedByUrl = new Map<string, boolean>();
  readonly #areas = new Set<string>();
  readonly #authorities = new Set<string>();
  readonly #folders = new Set<string>();
  readonly #namedHostnames = new Set<string>();

  constructor(scope: Scope, roots: Iterable<Root> = []) {
    this.#scope = scope;
    for (const root of roots) this.add(root);
  }

  /** True if the root is new, or newly named. */
  add({ area, url, named }: Root): boolean {
    const wasNamed = this.#namedByUrl.get(url);
    if (wasNamed === true || wasNamed === named) return false;
    this.#namedByUrl.set(url, named);
    const authority = authorityOf(url);
    this.#authorities.add(authority);
    if (this.#scope === 'domain') this.#areas.add(area);
    if (this.#scope === 'prefix') this.#folders.add(authority + pathOf(url));
    if (named) this.#namedHostnames.add(hostnameOf(url));
    return true;
  }

  /** Whether the URL is in scope. On their default ports, http and https count alike. */
  covers(url: string): boolean {
    if (this.#scope !== 'prefix') return this.coversHost(url);
    const authority = authorityOf(url);
    if (!this.#authorities.has(authority)) return false;
    const path = withoutPathSession(pathOf(url));
    for (let slash = 0; slash >= 0; slash = path.indexOf('/', slash + 1)) {
      if (this.#folders.has(authority + path.slice(0, slash + 1))) return true;
    }
    return false;
  }

  /** As `covers`, whatever the folder: a sitemap may sit above the pages that it lists. */
  coversHost(url: string): boolean {
    return this.#scope === 'any' || this.isHome(url);
  }

  /** As `coversHost`, but under `any` true only for a root's own host and port. */
  isHome(url: string): boolean {
    if (this.#scope === 'domain') return this.#areas.has(areaOf(url, 'domain'));
    return this.#authorities.has(authorityOf(url));
  }

  /** Whether a seed has exactly this hostname, on any port, which lifts the address guard. */
  namesHost(url: string): boolean {
    return this.#namedHostnames.has(hostnameOf(url));
  }
}
