import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type App, gaps, page, startApp, until } from '../support/runtime.ts';
import { audited, crawled, finished, held, hub, numbered } from './checks.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const from = (site, options = {}) => crawled(app, { seeds: [site.url()], ...options });
const expectEachOnce = (site, count) =>
  expect([site.paths().length, new Set(site.paths()).size]).toEqual([count, count]);
const chain = () => app.site({ '/': page('0', '/1'), '*': ({ path }) => page(path, `/${Number(path.slice(1)) + 1}`) });

async function edited(id, patch) {
  await app.client.updateCrawl(id, patch);
  return finished(app, id);
}

/** A crawl that has requested a few of its site's pages. */
async function underWay(links, options = {}) {
  const site = app.site(hub(links));
  const { id } = await app.begin({ seeds: [site.url()], delayMs: 150, ...options });
  await until(() => site.paths().length >= 3);
  return { site, id };
}

/** The path from `/` to `/leaf` is long, and a second seed, held back, leads straight to `/c`. */
function withShortcut() {
  const site = app.site({
    '/': page('home', '/a'),
    '/a': page('a', '/b'),
    '/b': page('b', '/c'),
    '/c': page('c', '/d'),
    '/d': page('d', '/e'),
    '/e': page('e', '/leaf'),
    '/leaf': page('leaf'),
  });
  const shortcut = held(page('shortcut', site.url('/c')));
  return { site, shortcut, seeds: [site.url(), app.site({ '/': shortcut.route }).url()] };
}
const hasFate = (id, url, fate) =>
  until(async () => {
    const { state, reason } = await app.client.explain(id, url);
    return (reason ?? state) === fate;
  });

describe.concurrent('limits', () => {
  it('spends exactly maxPages over several hosts, and none on what robots.txt forbids', async () => {
    const links = [...numbered('/shut/', 10), ...numbered('/p/', 20)];
    const sites = [1, 2, 3].map(() => app.site(hub(links, { '/robots.txt': 'User-agent: *\nDisallow: /shut' })));
    const crawl = await crawled(app, { seeds: sites.map((site) => site.url()), maxPages: 25 });
    expect([crawl.stopReason, crawl.counts.fetched]).toEqual(['page-limit', 25]);
    expect(sites.flatMap((site) => site.paths())).toHaveLength(25);
  });

  it('measures depth by a shorter path found late, through pages already fetched', async () => {
    const { site, shortcut, seeds } = withShortcut();
    const { id } = await app.begin({ seeds, maxDepth: 4 });
    await hasFate(id, site.url('/e'), 'depth-limit');
    shortcut.open();
    await finished(app, id);
    expect(await app.client.explain(id, site.url('/leaf'))).toMatchObject({ state: 'fetched', depth: 4 });
    expectEachOnce(site, 7);
  });

  it('does so too when maxDepth is set only after the shorter path was found', async () => {
    const { site, shortcut, seeds } = withShortcut();
    const last = held(site.routes['/e']);
    site.routes['/e'] = last.route;
    const { id } = await app.begin({ seeds });
    await until(() => site.hits('/e'));
    shortcut.open();
    await hasFate(id, seeds[1], 'fetched');
    await app.client.updateCrawl(id, { maxDepth: 4 });
    last.open();
    expect((await finished(app, id)).fates['/leaf']).toBe('fetched');
  });

  it('stops at maxSeconds, and goes on when it is lifted', async () => {
    const site = app.site(hub(numbered('/p', 40)));
    const crawl = await from(site, { maxSeconds: 4, delayMs: 300 });
    expect([crawl.stopReason, crawl.counts.fetched]).toEqual(['time-limit', site.paths().length]);
    expect((await edited(crawl.id, { maxSeconds: null, delayMs: 0 })).stopReason).toBe('exhausted');
    expectEachOnce(site, 41);
  });

  it('still names the limit after a seed that brings no new work', async () => {
    const site = app.site(hub(numbered('/p', 5)));
    const { id } = await from(site, { maxPages: 2 });
    await app.client.addSeeds(id, [site.url(site.paths()[1])]);
    expect((await finished(app, id)).stopReason).toBe('page-limit');
  });
});

describe.concurrent('edits', () => {
  it('lowers maxPages while running, and raises it after completion', async () => {
    const { site, id } = await underWay(numbered('/p', 100), { delayMs: 400 });
    expect((await edited(id, { maxPages: 30, delayMs: 0 })).stopReason).toBe('page-limit');
    expectEachOnce(site, 30);
    expect((await edited(id, { maxPages: 10 })).stopReason).toBe('page-limit');
    await edited(id, { maxPages: 45 });
    expectEachOnce(site, 45);
    expect((await edited(id, { maxPages: null })).stopReason).toBe('exhausted');
    expectEachOnce(site, 101);
  });

  it('raises maxPages over more rows than one commit takes', async () => {
    const site = app.site(hub(numbered('/p/', 2300)));
    const { id } = await from(site, { maxPages: 5 });
    expect((await edited(id, { maxPages: 20 })).reasons).toEqual({ 'page-limit': 2281 });
    expectEachOnce(site, 20);
  });

  it('admits very long links over several commits', async () => {
    const links = numbered(`/${'long/'.repeat(780)}`, 700);
    const { id, counts } = await app.crawl({ seeds: [app.site(hub(links)).url()], maxDepth: 0 });
    expect(counts).toMatchObject({ fetched: 1, skipped: 700 });
    const [{ version }] = await app.probe.sql('SELECT revision AS version FROM crawls WHERE id = ?', id);
    expect(version).toBeGreaterThanOrEqual(5);
  });

  it('raises maxDepth after completion', async () => {
    const site = chain();
    const { id, fates } = await from(site, { maxDepth: 0 });
    expect(fates).toEqual({ '/': 'fetched', '/1': 'depth-limit' });
    expect((await edited(id, { maxDepth: 3 })).fates['/4']).toBe('depth-limit');
    expectEachOnce(site, 4);
  });

  it.for([
    ['depth-limit', { maxDepth: 0 }, { maxDepth: null }],
    ['excluded', { exclude: ['/p*'] }, { exclude: [] }],
    ['excluded', { include: ['/other'] }, { include: [] }],
  ])('skips as %s after %j while running, until that is undone', async ([reason, narrow, widen]) => {
    const { site, id } = await underWay(numbered('/p', 60), { delayMs: 400 });
    expect((await edited(id, narrow)).reasons).toEqual({ [reason]: 61 - site.paths().length });
    expect((await edited(id, { ...widen, delayMs: 0 })).reasons).toEqual({});
    expectEachOnce(site, 61);
  });

  it('finds the links that a removed pattern had ruled out, without a second fetch', async () => {
    const home = { headers: { refresh: '5; url=/old/refreshed' }, body: page('home', '/old/linked') };
    const site = app.site(hub([], { '/': home }));
    await edited((await from(site, { exclude: ['/old/**'] })).id, { exclude: [] });
    expect(site.paths().sort()).toEqual(['/', '/old/linked', '/old/refreshed']);
  });

  it('takes a shorter delay in the middle of a long gap, and then a longer one', async () => {
    const site = app.site(hub(numbered('/p', 4)));
    const { id } = await app.begin({ seeds: [site.url()], delayMs: 600_000, maxPages: 2 });
    await until(() => site.hits('/robots.txt'));
    await edited(id, { delayMs: 0 });
    const before = site.requests.length;
    await edited(id, { delayMs: 200, maxPages: 5 });
    expect(Math.min(...gaps(site).slice(before - 1))).toBeGreaterThanOrEqual(199);
    expectEachOnce(site, 5);
  });
});

describe.concurrent('a URL that waits for a retry', () => {
  async function awaitingRetry(options) {
    const site = app.site(hub(['/p/up', '/p/down'], { '/p/down': { status: 500 } }));
    const { id } = await app.begin({ seeds: [site.url()], ...options });
    await until(() => site.hits('/p/down'));
    return { site, id };
  }

  it('keeps its budget through an edit', async () => {
    const { site, id } = await awaitingRetry({ maxPages: 3, retries: 1, retryDelayMs: 3000 });
    await app.client.addSeeds(id, [site.url('/rival')]);
    await edited(id, { timeoutMs: 20_000 });
    expect(new Set(site.paths()).size).toBe(3);
  });

  it('keeps its count of tries through a pause', async () => {
    const { site, id } = await awaitingRetry({ retries: 1, retryDelayMs: 3000 });
    await app.client.pause(id);
    await app.client.resume(id);
    await finished(app, id);
    expect(site.hits('/p/down')).toBe(2);
  });
});

describe.concurrent('actions', () => {
  it('pauses, takes edits and seeds while paused, and resumes with nothing repeated', async () => {
    const { site, id } = await underWay(numbered('/p', 60));
    expect((await app.client.pause(id)).status).toBe('paused');
    await until(async () => (await app.client.host(site.hostname)).status === 'idle');
    const requested = site.paths().length;
    await app.client.updateCrawl(id, { delayMs: 0 });
    expect((await app.client.addSeeds(id, [site.url('/extra')])).status).toBe('paused');
    await until(async () => (await app.client.getCrawl(id)).counts.fetched === requested);
    await sleep(500);
    expect((await audited(app, id)).counts.queued).toBe(62 - site.paths().length);
    expect(site.paths()).toHaveLength(requested);
    await app.client.resume(id);
    await finished(app, id);
    expectEachOnce(site, 62);
  });

  it('cancels, keeping what was fetched', async () => {
    const { site, id } = await underWay(numbered('/p', 600));
    expect(await app.client.cancel(id)).toMatchObject({ status: 'cancelled', stopReason: 'cancelled' });
    await until(async () => (await app.client.getCrawl(id)).counts.queued === 0);
    expect((await audited(app, id)).reasons).toEqual({ cancelled: 601 - site.paths().length });
    expect(await (await app.client.content(id, site.url())).text()).toBe(site.routes['/']);
  });

  it('owns up to links that it dropped before a new seed widened the scope', async () => {
    const other = app.site(hub([]));
    const { id } = await app.crawl({ seeds: [app.site(hub([other.url('/deep')])).url()] });
    await app.client.addSeeds(id, [other.url()]);
    await app.completed(id);
    expect((await app.client.explain(id, other.url('/deep'))).detail).toContain('widened the scope');
  });

  it('runs again for a new seed, and not for a known one', async () => {
    const [first, second] = [app.site(hub(['/a'])), app.site(hub(['/b']))];
    const { id } = await from(first);
    expect((await app.client.addSeeds(id, [first.url('/#again')])).status).toBe('completed');
    expect(await app.client.addSeeds(id, [second.url()])).toMatchObject({ status: 'running', finishedAt: null });
    expect((await finished(app, id)).counts.fetched).toBe(4);
    expectEachOnce(first, 2);
  });

  it.for(['running', 'completed'])('deletes a %s crawl from D1 and R2', async (status) => {
    const { site, id } = await underWay(numbered('/p', status === 'running' ? 600 : 3));
    if (status === 'completed') await finished(app, id);
    const [db, bucket] = [await app.miniflare.getD1Database('DB'), await app.miniflare.getR2Bucket('BODIES')];
    const packs = async () => (await bucket.list({ prefix: `${id}/` })).objects.length;
    const sql = `SELECT m.name FROM sqlite_master m WHERE m.type = 'table' AND m.sql LIKE '%crawl TEXT%'`;
    const tables = (await db.prepare(sql).all()).results.map(({ name }) => name);
    expect(tables).toContain('urls');
    expect(await packs()).toBeGreaterThan(0);

    await app.client.deleteCrawl(id);
    await expect(app.client.getCrawl(id)).rejects.toMatchObject({ status: 404 });
    await until(async () => !(await db.prepare('SELECT 1 FROM crawls WHERE id = ?').bind(id).first()));
    await until(async () => (await app.client.host(site.hostname)).status === 'idle' && (await packs()) === 0);
    for (const table of tables)
      expect(await db.prepare(`SELECT * FROM ${table} WHERE crawl = ?`).bind(id).first(), table).toBeNull();
  });
});

describe('a crash', () => {
  it('loses no page, cookie, pause or gap', async () => {
    const home = { headers: { 'set-cookie': 'pass=1' }, body: page('home', ...numbered('/p', 30)) };
    const site = app.site(hub([], { '/': home }));
    const paused = await underWay(numbered('/p', 60));
    await app.client.pause(paused.id);
    const { id } = await app.begin({ seeds: [site.url()], delayMs: 60, maxPages: 25 });
    await until(() => site.paths().length >= 5);
    await app.restart();

    expect((await finished(app, id)).counts.fetched).toBe(25);
    expect(new Set(site.paths()).size).toBe(25);
    expect(site.requests.at(-1).headers.cookie).toBe('pass=1');
    expect(Math.min(...gaps(site))).toBeGreaterThanOrEqual(59);
    expect((await app.client.updateCrawl(paused.id, { delayMs: 0 })).status).toBe('paused');
    await app.client.resume(paused.id);
    expect((await finished(app, paused.id)).counts.fetched).toBe(61);
  });
});
