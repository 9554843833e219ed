import { afterAll, beforeAll, expect, test } from 'vitest';
import { workspace } from '../cli/workspace.ts';
import { hub, pathOf } from '../crawl/checks.ts';
import { type App, page, redirect, startApp } from '../support/runtime.ts';
import type { Site } from '../support/site.ts';

let app: App;
let site: Site;
let id: string;
beforeAll(async () => {
  app = await startApp();
  const other = app.site({ '/': page('other') }, { hostname: 'www.other.test:8080' });
  site = app.site(
    hub(['/docs/', '/docs_x', '/docsets', '/a.pdf'], {
      '/sitemap.xml': '<urlset><url><loc>http://main.test/listed</loc></url></urlset>',
      '/start': redirect('/'),
      '/docs/': page('docs', '/docs/a?z=1&b=2', '/docs/a', '/docs/b;jsessionid=1/c', '/docs/%E6%96%B0'),
      '/docs/a?z=1&b=2': page('query', '/old', '/docs/broken'),
      '/old': redirect('/older'),
      '/older': redirect('/gone'),
      '/gone': { status: 404 },
      '/docs/broken': { status: 500 },
      '/listed': { status: 410 },
    }),
    { hostname: 'main.test' },
  );
  const seeds = [site.url('/start'), other.url(), other.url('/dead')];
  const dedupe = { ignoreScheme: true, ignoreTrailingSlash: true };
  ({ id } = await app.crawl({ seeds, retries: 0, exclude: ['*.pdf'], dedupe }));
});
afterAll(() => app.stop());

const urlsOf = (filter) => Array.fromAsync(app.client.pages(id, { limit: 2, ...filter }), ({ url }) => url);
const cli = (...args) => workspace().start(args, { EDGECRAWL_URL: app.url, EDGECRAWL_TOKEN: app.token }).ended;

test.each([
  [{ status: 404 }, ['/gone', '/dead']],
  [{ state: 'redirected' }, ['/old', '/older', '/start']],
  [{ reason: 'http-error', host: 'MAIN.test' }, ['/docs/broken', '/gone', '/listed']],
  [{ host: 'other.test' }, ['/', '/dead']],
  [{ host: 'www.other.test', state: 'failed' }, ['/dead']],
  [{ host: 'other.test', prefix: 'http://main.test' }, []],
  [{ prefix: 'http://main.test/docs/新' }, ['/docs/%E6%96%B0']],
  [{ prefix: 'http://main.test/docs/', status: 500 }, ['/docs/broken']],
  [{ prefix: 'https://main.test/' }, []],
  [{ prefix: '/docs/新' }, ['/docs/%E6%96%B0']],
  [{ prefix: 'main.test/docs/新' }, ['/docs/%E6%96%B0']],
  [{ prefix: '/broken' }, []],
])('/pages filters by %j', async (filter, paths) => {
  expect((await urlsOf(filter)).map(pathOf)).toEqual(paths);
});

test('a prefix matches URLs as they are shown, however their keys differ', async () => {
  const all = await urlsOf({});
  const tails = ['/', '/docs', '/docs/', '/docs_', '/docs/a?', '/docs/a?z=1', '/docs/b;js', '/docs/b/', '/none'];
  for (const prefix of tails.map((tail) => site.url(tail)))
    expect(await urlsOf({ prefix }), prefix).toEqual(all.filter((url) => url.startsWith(prefix)));
});

test('host and prefix seek in the primary key, and an export sorts nothing', async () => {
  await app.probe.reset();
  await urlsOf({ prefix: site.url('/docs') });
  await urlsOf({ host: 'main.test' });
  await Array.fromAsync(app.client.pagesWith(id, 'text'));
  const plans = Object.entries(await app.probe.queryPlans());
  const seeks = plans.filter(([sql]) => sql.includes('key < ?'));
  expect(seeks.length).toBeGreaterThanOrEqual(4);
  for (const [, steps] of seeks)
    expect(steps).toEqual([expect.stringContaining('crawl=? AND site=? AND key>? AND key<?')]);
  expect(plans.find(([sql]) => sql.includes('WINDOW'))[1].join()).not.toContain('TEMP B-TREE');
});

test.each([{ host: 'main.test:80' }, { host: '' }, { prefix: 'ftp://a' }, { status: 4 }, { reason: 'bad' }])(
  '/pages refuses %j',
  async (filter) => {
    const message = expect.stringMatching(`^${Object.keys(filter)[0]}: `);
    await expect(urlsOf(filter)).rejects.toMatchObject({ status: 400, message });
  },
);

test.each([
  ['/start', 'seed /start'],
  ['/older', 'seed /start, redirect /, link /docs/, link /docs/a?z=1&b=2, link /old, redirect /older'],
  ['/listed', 'seed /start, sitemap /sitemap.xml, sitemap-entry /listed'],
  ['/a.pdf', ''],
])('the chain to %s', async (path, steps) => {
  const { chain } = await app.client.explain(id, site.url(path));
  expect(chain.map(({ via, url }) => `${via} ${pathOf(url)}`).join(', ')).toBe(steps);
});

test('why prints the chain', async () => {
  const { stdout } = await cli('why', site.url('/docs/'), id);
  expect(stdout).toMatch(/from the seed:\n +seed +\S+\/start\n +redirects to +\S+\/\n +links to +\S+\/docs\/\n$/);
});

test('why takes a path, and says what to do', async () => {
  expect((await cli('why', '/unlinked', id)).stdout).toMatch(
    /^http\S+\/unlinked\nunknown.*\nWhat to do: Add it as a seed/,
  );
});

test('broken names the page that holds each link, before any redirects', async () => {
  const links = JSON.parse((await cli('broken', id, '--json')).stdout);
  expect(links.map(({ url, linkedAs, linkedFrom }) => [url, linkedAs, linkedFrom ?? 'none'].map(pathOf))).toEqual([
    ['/docs/broken', '/docs/broken', '/docs/a?z=1&b=2'],
    ['/gone', '/old', '/docs/a?z=1&b=2'],
    ['/listed', '/listed', '/sitemap.xml'],
    ['/dead', '/dead', 'none'],
  ]);
  const { status, stdout } = await cli('broken', id, '--status', '404');
  expect(status).toBe(0);
  expect(stdout).toContain(`Linked from ${site.url('/docs/a?z=1&b=2')}, by way of ${site.url('/old')}\n`);
  expect(stdout).toMatch(/Given as a seed\n\n2 of 4 failed URLs\.\n$/);
  expect(JSON.parse((await cli('broken', id, '--reason', 'timeout', '--json')).stdout)).toEqual([]);
});

test('a long chain is cut to its last steps', async () => {
  const crawl = await app.crawl({ seeds: [app.site({ '/': page('alone') }, { hostname: 'long.test' }).url()] });
  await app.probe.sql(
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 150)
     INSERT INTO urls (crawl, site, key, state, reason, tier, shape, depth, seq, lease, chores, due_at, page)
     SELECT ?, 'long.test', 'http://long.test/' || i, 'fetched', NULL, 1, '/', i, i, NULL, 0, NULL,
       json_object('referrer', 'http://long.test/' || iif(i = 1, '', i - 1)) FROM n`,
    crawl.id,
  );
  const { chain } = await app.client.explain(crawl.id, 'http://long.test/150');
  expect([chain.length, chain[0]]).toEqual([100, { url: 'http://long.test/51', via: 'link' }]);
});
