import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type App, page, startApp, until } from '../support/runtime.ts';
import { type Pages, REAL, range, TRAPS } from './sites.ts';
import { isClosed, tracker } from './tracker.ts';

let app: App;
beforeAll(async () => {
  app = await startApp({ vars: { AUDIT_SECONDS: '1' } });
});
afterAll(() => app.stop());

const siteOf = (pages: Pages, latencyMs = 0) =>
  app.site(({ url, path }) => (path === '/robots.txt' ? '' : pages(new URL(url))), { latencyMs });
const issuesOf = (paths: string[]) =>
  paths
    .flatMap((path) => /issues\/(\d+)$/.exec(path)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);

describe('traps', () => {
  test.each(['filters in the path', 'a return address that grows'])('a crawl leaves %s', async (name) => {
    const [start, most, pages] = TRAPS[name];
    const site = siteOf(pages);
    const crawl = await app.crawl({ seeds: [site.url(start)], sitemaps: false });
    expect(crawl.stopReason).toBe('exhausted');
    expect(site.paths().length).toBeLessThanOrEqual(most * 1.5);
  });

  test.each(['lists with no text of their own', 'session ids with an unknown name'])(
    'a crawl keeps %s',
    async (name) => {
      const [start, count, pages] = REAL[name];
      const site = siteOf(pages);
      await app.crawl({ seeds: [site.url(start)], sitemaps: false });
      expect(new Set(site.paths().map((path) => path.replace(/&visit=.*/, ''))).size).toBe(count);
    },
  );

  test.each([{ traps: 'off' as const }, { include: ['/cal/**'] }])(
    'a trap is shown, holds in later rounds, and opens with %o',
    async (patch) => {
      const [start, most, pages] = TRAPS['months in the path'];
      const site = siteOf(pages);
      const { id, counts } = await app.crawl({ seeds: [site.url(start)], sitemaps: false, maxPages: 120 });
      expect(counts.fetched).toBeLessThanOrEqual(most);
      const [skipped] = await app.pages(id, 'skipped');
      expect(skipped).toMatchObject({
        reason: 'trap',
        detail: expect.stringMatching(/last 32 pages of \/cal\/\{n\}\/\{n\}/),
      });
      expect(await app.client.shapes(id)).toEqual([
        {
          host: site.hostname,
          shape: '/cal/{n}/{n}',
          ...{ fetched: counts.fetched, skipped: counts.skipped, queued: 0 },
          verdict: 'trap',
          reopened: false,
          evidence: skipped.detail,
        },
      ]);

      await app.client.recrawl(id);
      expect((await app.completed(id)).counts).toEqual(counts);

      await app.client.updateCrawl(id, patch);
      expect((await app.completed(id)).counts.fetched).toBe(120);
      expect((await app.client.shapes(id))[0]).toMatchObject({ verdict: 'open', evidence: null });
    },
  );

  test('lessons outlive the process', async () => {
    const [start, , pages] = TRAPS['days by offset'];
    const site = siteOf(pages, 30);
    const { id } = await app.begin({ seeds: [site.url(start)], sitemaps: false });
    await until(() => site.paths().length >= 20);
    await app.restart();
    expect((await app.completed(id)).counts.fetched).toBeLessThan(40);
  });
});

describe('the Redmine preset', () => {
  test.each(['/', '/tools/projects/'])('reaches all content under %s, and no other view', async (base) => {
    const site = app.site(tracker(base, 320));
    const crawl = await app.crawl({ seeds: [site.url(base)] });
    expect(crawl.presets).toEqual([{ name: 'redmine', base: site.url(base) }]);
    expect(issuesOf(site.paths())).toEqual(range(320, (n) => n + 1));
    const others = site
      .paths()
      .map((path) => path.slice(base.length))
      .filter((path) => !/^issues(\/\d+$|\?.*status_id)/.test(path));
    expect(others.sort()).toEqual([
      '',
      'handbook/start',
      'news',
      'projects',
      ...['', '/wiki', '/wiki/Orphan', '/wiki/index'].map((tab) => `projects/web${tab}`),
    ]);
    expect(site.paths()).toHaveLength(320 + others.length + 4);

    const browser = site.url(`${base}projects/web/repository`);
    expect(await app.client.explain(crawl.id, browser)).toMatchObject({
      reason: 'trap',
      detail: expect.stringContaining('redmine preset'),
    });
    await app.client.updateCrawl(crawl.id, { include: ['**/repository**'] });
    await app.completed(crawl.id);
    expect((await app.client.explain(crawl.id, `${browser}/revisions/1`)).state).toBe('fetched');
  });

  test('gives way to robots.txt, gets what it may, and says what it may not', async () => {
    const site = app.site(tracker('/', 80, 'User-agent: *\nDisallow: /issues?*set_filter='));
    const crawl = await app.crawl({ seeds: [site.url()] });
    expect(site.paths().join()).not.toContain('set_filter');
    expect(issuesOf(site.paths())).toEqual(range(80, (n) => n + 1).filter((n) => !isClosed(n)));
    expect(crawl.notes.join()).toMatch(/robots.txt forbids .*closed issues/);
    expect((await app.client.explain(crawl.id, site.url('/issues/5'))).detail).toMatch(/robots.txt forbids/);
  });

  test('can be named, and refused', async () => {
    const [themed, plain] = [app.site(tracker('/', 10, '', 'Our tracker')), app.site(tracker('/', 10))];
    await app.crawl({ seeds: [themed.url()], preset: 'redmine' });
    expect(issuesOf(themed.paths())).toHaveLength(10);
    const refused = await app.crawl({ seeds: [plain.url()], preset: 'none' });
    expect([refused.presets, plain.hits('/projects/web/repository')]).toEqual([[], 1]);
    await expect(app.begin({ seeds: [plain.url()], preset: 'jira' })).rejects.toThrow(/preset.*redmine/);
  });
});

describe('priorities', () => {
  test('an urgent seed and its links pass a long queue', async () => {
    const site = app.site(({ path }) => page(path, ...(path === '/urgent' ? ['/child'] : [])), { latencyMs: 30 });
    const { id } = await app.begin({ seeds: range(12_000, (n) => site.url(`/bulk/${n}`)), sitemaps: false });
    await until(() => site.paths().length > 5);
    await app.client.addSeeds(id, [{ url: site.url('/urgent'), priority: 'high' }]);
    const before = site.paths().length;
    await until(() => site.hits('/child'));
    await app.client.cancel(id);
    expect(site.paths().indexOf('/urgent') - before).toBeLessThan(20);
    expect(site.paths().indexOf('/child') - before).toBeLessThan(300);
    expect((await app.client.explain(id, site.url('/child'))).priority).toBe('high');
  });

  test('a URL that was left out takes the priority of a later link to it', async () => {
    const site = app.site(({ path }) => page(path, '/deep'));
    const { id } = await app.crawl({ seeds: [site.url('/plain')], maxDepth: 0 });
    expect(await app.client.explain(id, site.url('/deep'))).toMatchObject({ state: 'skipped', priority: 'normal' });
    await app.client.addSeeds(id, [{ url: site.url('/urgent'), priority: 'high' }]);
    await app.completed(id);
    expect(await app.client.explain(id, site.url('/deep'))).toMatchObject({ state: 'skipped', priority: 'high' });
  });

  test('crawls that share a host take turns', async () => {
    const site = app.site(({ path }) => page(path), { latencyMs: 15 });
    const crawls = await Promise.all(
      ['a', 'b'].map((name) => app.begin({ seeds: range(100, (n) => site.url(`/${name}/${n}`)) })),
    );
    await Promise.all(crawls.map(({ id }) => app.completed(id)));
    expect(
      site
        .paths()
        .slice(80, 120)
        .filter((path) => path.startsWith('/a/')),
    ).toHaveLength(20);
  });
});
