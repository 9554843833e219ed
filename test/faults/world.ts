// Three linked sites drawn from a seed, with every kind of outcome on them.
import type { CrawlRequest } from '../../src/client/index.ts';
import { type App, page, redirect, withEtag } from '../support/runtime.ts';
import type { Routes, Site } from '../support/site.ts';
import { seededRandom } from '../support/worker/protocol.ts';

const DELAY_MS = 15;
/** Long enough that the object waits on an alarm, where it can be evicted. */
const CRAWL_DELAY_MS = 800;
const PAGES_A_SITE = 14;

export interface World {
  /** The part of its hostnames that tells this copy from others of the same seed. */
  name: string;
  sites: Site[];
  /** The least gap that each site is owed. */
  gapsMs: number[];
  request: CrawlRequest;
}

export function buildWorld(app: App, seed: number, name: string): World {
  const random = seededRandom(seed);
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const [first, second, slow] = ['a', 'b', 'slow'].map((label) => app.site({}, { hostname: `${label}.${name}.test` }));
  const paths = Array.from({ length: PAGES_A_SITE }, (_, n) => `/${pick(['docs', 'blog', 'shop'])}/${n}`);
  const oddities = ['/private/a', '/private/b', '/missing', '/broken', '/moved', '/away', '/loop', '/data.txt'];

  for (const [site, other] of [
    [first, second],
    [second, first],
  ]) {
    const title = (path: string) => `${site === first ? 'Apples' : 'Boats'} ${path}`;
    const routes: Routes = {
      '/robots.txt': 'User-agent: *\nDisallow: /private/',
      '/': withEtag(page(title('home'), ...paths.slice(0, 4), ...oddities, slow.url())),
      '/broken': { status: 500 },
      '/moved': redirect('/moved-here', 301),
      '/moved-here': page(title('new address'), pick(paths)),
      '/away': redirect(other.url(pick(paths))),
      '/loop': redirect('/loop'),
      '/data.txt': title('as plain text'),
    };
    for (const [n, path] of paths.entries())
      routes[path] = withEtag(
        page(title(path), ...paths.slice(2 * n + 4, 2 * n + 6), pick(paths), other.url(pick(paths))),
      );
    site.routes = routes;
  }
  slow.routes = {
    '/robots.txt': `User-agent: *\nCrawl-delay: ${CRAWL_DELAY_MS / 1000}`,
    '/': page('Slow home', '/one', '/two'),
    '/one': page('Slow one', first.url(paths.at(-1))),
    '/two': page('Slow two'),
  };
  return {
    name,
    sites: [first, second, slow],
    gapsMs: [DELAY_MS, DELAY_MS, CRAWL_DELAY_MS],
    request: { seeds: [first.url()], scope: 'domain', delayMs: DELAY_MS, retries: 1, retryDelayMs: 20, traps: 'off' },
  };
}
