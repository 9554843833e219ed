// Which links a scrape, a map or one of Firecrawl's jobs follows, beyond what its options say.

import { linearPattern, type Pattern } from '../url/linear-pattern.ts';
import { pathOf } from '../url/parts.ts';
import { areaOf } from '../url/scope.ts';

/** Part of a crawl's record. Under these rules a redirect is not counted against `maxPages`. */
export interface LinkRules {
  /** With false, only sitemaps, redirects and instant refreshes lead on. */
  readsLinks: boolean;
  /** What is found is listed, and not fetched. */
  onlyLists?: true;
  /** The start URL's sites, or with `domain` its domains. Pages elsewhere lead nowhere. */
  home?: { reach: 'host' | 'domain'; areas: string[]; folders: string[] };
  /** Regular expressions, held against the path or the whole URL. */
  patterns?: { include: string[]; exclude: string[]; isOnFullUrl: boolean };
}

/** `/docs` is a folder, and `/docs/index.html` is a file in it. */
const folderOf = (url: string): string =>
  pathOf(url)
    .replace(/\/[^/]*\.[a-z]{2,5}$/i, '/')
    .replace(/\/?$/, '/');

type Home = NonNullable<LinkRules['home']>;

const isAt = ({ reach, areas }: Home, url: string): boolean => areas.includes(areaOf(url, reach));
const isUnder = ({ folders }: Home, url: string): boolean => folders.some((each) => `${pathOf(url)}/`.startsWith(each));

export const homeOf = (url: string, reach: Home['reach'], isWholeSite: boolean): Home => ({
  reach,
  areas: [areaOf(url, reach)],
  folders: [isWholeSite ? '/' : folderOf(url)],
});

/** Where the start URL redirects to is home too. */
export function extendHome(home: Home, url: string): void {
  if (!isAt(home, url)) home.areas.push(areaOf(url, home.reach));
  if (!isUnder(home, url)) home.folders.push(folderOf(url));
}

export const readsLinksOn = (rules: LinkRules | undefined, url: string): boolean =>
  !rules || (rules.readsLinks && (!rules.home || isAt(rules.home, url)));

/** Firecrawl counts the pages of a sitemap as starting points. */
export const depthOfListed = (rules: LinkRules | undefined): number => (rules && !rules.onlyLists ? 0 : 1);

function readably(text: string): string {
  try {
    return decodeURI(text);
  } catch {
    return text;
  }
}

/** Compiles a function that gives null for an allowed URL, else a sentence that says why it is not. */
export function compileLinkRules({ home, patterns }: LinkRules): (url: string) => string | null {
  const [include, exclude] = [patterns?.include ?? [], patterns?.exclude ?? []].map((each) =>
    each.map(linearPattern),
  ) as [Pattern[], Pattern[]];
  return (url) => {
    if (home && isAt(home, url) && !isUnder(home, url))
      return `It is not under ${home.folders.join(' or ')}, and crawlEntireDomain is off.`;
    const written = patterns?.isOnFullUrl ? url : pathOf(url);
    const spellings = [...new Set([written, readably(written)])];
    const matches = (pattern: Pattern): boolean => spellings.some((each) => pattern.test(each));
    const at = exclude.findIndex(matches);
    if (at >= 0) return `It matches "${patterns?.exclude[at]}" in excludePaths.`;
    return include.length > 0 && !include.some(matches) ? 'It matches nothing in includePaths.' : null;
  };
}
