// A failed URL's referrer may be a redirect. The page to mend is the one that links to the start of those redirects.
import type { BrokenLink, Links, Page } from './types.ts';

/** The referrer of each URL that redirects. */
export type Redirects = Map<string, string | null>;

export async function indexRedirects(redirected: AsyncIterable<Page>): Promise<Redirects> {
  const redirects: Redirects = new Map();
  for await (const { url, referrer } of redirected) redirects.set(url, referrer);
  return redirects;
}

export function traceLink(page: Page, redirects: Redirects, { links, hasMore }: Links): BrokenLink {
  const link = { ...page, linkedFrom: page.referrer, linkedAs: page.url, links, hasMoreLinks: hasMore };
  const passed = new Set<string>();
  while (link.linkedFrom !== null && redirects.has(link.linkedFrom) && !passed.has(link.linkedFrom)) {
    passed.add(link.linkedFrom);
    link.linkedAs = link.linkedFrom;
    link.linkedFrom = redirects.get(link.linkedAs) ?? null;
  }
  return link;
}
