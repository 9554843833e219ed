// One part is slow, down or has lost data, and the rest go on.
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { finished, hub, numbered } from '../crawl/checks.ts';
import { beginUnder, expectNoLeakedPacks, isAtRest, roundCompleted } from '../faults/trial.ts';
import { type App, page, startApp, until, withEtag } from '../support/runtime.ts';

vi.setConfig({ maxConcurrency: 20 });

let app: App;
beforeAll(async () => {
  app = await startApp({ vars: { AUDIT_SECONDS: '1' } });
});
afterAll(() => app.stop());

const PATHS = numbered('/p/', 8);
const unchanging = () =>
  app.site({ '/': withEtag(page('home', ...PATHS)), '*': (visit) => withEtag(page(visit.path))(visit) });
const notesOf = async (id) => (await app.client.getCrawl(id)).notes.join(' ');
const losePacks = async (id) => {
  await until(() => isAtRest(app, id));
  await app.probe.removePacks(await app.probe.keys(`${id}/`));
};

async function expectWhole(id, site) {
  await until(async () => (await app.completed(id)).notes.length === 0);
  for (const path of PATHS) expect(await (await app.client.content(id, site.url(path))).text()).toBe(page(path));
  expect((await app.client.listChanges(id)).changes.filter(({ type }) => type !== 'added')).toEqual([]);
  await expectNoLeakedPacks(app, id);
}

test.concurrent('a read that finds one pack lost has every lost page fetched again, also at the page limit', async () => {
  const site = unchanging();
  const { id } = await app.crawl({ seeds: [site.url()], maxPages: 9 });
  await losePacks(id);
  await expect(app.client.content(id, site.url())).rejects.toMatchObject({ status: 503, message: /fetched again/ });
  await expectWhole(id, site);
  expect(site.paths()).toHaveLength(18);
});

test.concurrent('a round of 304s finds lost packs that nobody reads', async () => {
  const site = unchanging();
  const { id } = await app.crawl({ seeds: [site.url()] });
  await losePacks(id);
  await app.client.recrawl(id);
  await expectWhole(id, site);
});

test.concurrent.each([{ search: true }, { exclude: [] }])('the edit %j finds lost packs', async (edit) => {
  const site = unchanging();
  const { id } = await app.crawl({ seeds: [site.url()], exclude: ['/none'] });
  await losePacks(id);
  await app.client.updateCrawl(id, edit);
  await expectWhole(id, site);
  if (edit.search) expect(await app.client.search(id, 'about')).toHaveLength(9);
});

test.concurrent('a lost pack stops no schedule', async () => {
  const site = unchanging();
  const { id } = await app.crawl({ seeds: [site.url()] });
  await losePacks(id);
  for (const path of PATHS.slice(1)) site.routes[path] = page(`${path} rewritten`);
  await app.client.updateCrawl(id, { recrawl: { everySeconds: 1 } });
  await until(async () => (await app.client.getCrawl(id)).round >= 4);
  await app.client.updateCrawl(id, { recrawl: null });
  await app.completed(id);
  expect(await (await app.client.content(id, site.url(PATHS[0]))).text()).toBe(page(PATHS[0]));
});

test.concurrent('a cancelled crawl says that a body is lost, and lists its page as not fetched', async () => {
  const site = unchanging();
  const { id } = await app.crawl({ seeds: [site.url()], recrawl: { cron: '0 0 1 1 *' } });
  await app.client.cancel(id);
  await losePacks(id);
  await expect(app.client.content(id, site.url())).rejects.toMatchObject({ message: /cancelled/ });
  await until(async () => (await notesOf(id)).includes('9 pages have lost'));
  await expect(app.client.content(id, site.url())).rejects.toMatchObject({ status: 404, message: /lost/ });
  expect([(await app.client.getCrawl(id)).counts.fetched, site.paths().length]).toEqual([0, 9]);
});

test.concurrent('results that were lost with their pack are fetched again, links and all', async () => {
  const links = numbered(`/${'long-'.repeat(100)}`, 200);
  const site = app.site(hub(links));
  const plan = { name: 'lost-results', rates: { 'message.drop': 1 }, only: ['run'] };
  const id = await beginUnder(app, plan, { seeds: [site.url()], sitemaps: false, traps: 'off' });
  await app.probe.removePacks(
    await until(async () => (await app.probe.keys(`${id}/`)).at(0) && app.probe.keys(`${id}/`)),
  );
  await app.probe.setPlan({ name: plan.name });
  expect([(await finished(app, id)).counts.fetched, site.hits('/')]).toEqual([201, 2]);
});

test.concurrent('while search is down, pages are fetched and a deletion goes on, and the round waits and says why', async () => {
  const down = (name) => ({
    name,
    refuse: { binding: 'SEARCH', text: '', error: 'D1_ERROR: Network connection lost.' },
  });
  const [site, other] = [unchanging(), unchanging()];
  const lossy = { ...down('no-search'), rates: { 'message.drop': 0.3 }, only: ['leases', 'run'] };
  const id = await beginUnder(app, lossy, { seeds: [site.url()], search: true });
  const deleted = await beginUnder(app, down('no-purge'), { seeds: [other.url()], search: true });
  for (const each of [id, deleted]) await until(async () => (await app.client.getCrawl(each)).counts.fetched === 9);
  await until(async () => (await notesOf(id)).includes('search index'));
  expect((await app.client.getCrawl(id)).status).toBe('running');
  await app.client.deleteCrawl(deleted);
  await until(async () => (await app.probe.rows(deleted)).length + (await app.probe.keys(`${deleted}/`)).length === 0);

  for (const name of ['no-search', 'no-purge']) await app.probe.setPlan({ name });
  expect((await roundCompleted(app, id)).notes).toEqual([]);
  expect(await app.client.search(id, 'about')).toHaveLength(9);
  await until(async () => (await app.probe.sql('SELECT 1 FROM crawls WHERE id = ?', deleted)).length === 0);
});

test.concurrent('switching search off ends a round that waits for it', async () => {
  const plan = { name: 'search-off', refuse: { binding: 'SEARCH', text: '', error: 'overloaded' } };
  const id = await beginUnder(app, plan, { seeds: [unchanging().url()], search: true });
  await until(async () => (await notesOf(id)).includes('search index'));
  await app.client.updateCrawl(id, { search: false });
  expect((await roundCompleted(app, id)).notes).toEqual([]);
});

test.concurrent('garbage that cannot be collected is named, and rounds go on', async () => {
  const site = app.site({ '/': () => page(`edition ${'x'.repeat(site.hits('/'))}`) });
  const plan = { name: 'no-deletes', rates: { 'r2.before': 1 }, only: ['delete'] };
  const id = await beginUnder(app, plan, { seeds: [site.url()], recrawl: { everySeconds: 1 }, keepVersions: 1 });
  await until(async () => (await app.client.getCrawl(id)).round >= 5);
  expect(await notesOf(id)).toContain('Freeing the space');
  await app.client.cancel(id);
  await app.probe.setPlan({ name: plan.name });
  await until(async () => (await notesOf(id)) === '');
});

test.concurrent('when D1 is reset by large writes, smaller ones get the crawl through', async () => {
  const site = app.site(hub(numbered('/shut/', 3000), { '/robots.txt': 'User-agent: *\nDisallow: /shut/' }));
  const error = "D1_ERROR: D1 DB's isolate exceeded its memory limit and was reset.";
  const plan = { name: 'heavy', refuse: { text: '/shut/', overBytes: 120_000, error } };
  const crawl = await roundCompleted(app, await beginUnder(app, plan, { seeds: [site.url()], traps: 'off' }));
  expect(crawl.counts).toMatchObject({ fetched: 1, failed: 0, skipped: 3000 });
  expect((await app.probe.report()).struck.heavy.refused).toBeGreaterThan(0);
});

test.concurrent('a full database is named in the answer', async () => {
  const id = await beginUnder(app, { name: 'full' }, { seeds: [unchanging().url()] });
  await app.probe.setPlan({ name: 'full', refuse: { text: '/more', error: 'D1_ERROR: Exceeded maximum DB size' } });
  await expect(app.client.addSeeds(id, ['http://full.test/more'])).rejects.toMatchObject({ code: 'storage-full' });
});

test.concurrent('a command whose reply is lost is carried out once, and succeeds', async () => {
  const site = unchanging();
  const id = await beginUnder(app, { name: 'repeat' }, { seeds: [site.url()], recrawl: { cron: '0 0 1 1 *' } });
  await app.completed(id);
  await app.probe.setPlan({ name: 'repeat', rates: { 'host.after': 0.5 }, only: ['command'] });
  const statuses = new Set();
  for (let turn = 0; turn < 30; turn++)
    statuses.add((await app.request('POST', `/v1/crawls/${id}/${turn % 2 ? 'resume' : 'pause'}`)).status);
  expect([statuses.has(200), statuses.has(409)]).toEqual([true, false]);
});

test('ticks send one prompt while it goes unanswered, and put the next off for longer each time', async () => {
  const own = await startApp({ tickSeconds: 3600, vars: { AUDIT_SECONDS: '600' } });
  const plan = { name: 'backlog', rates: { 'message.drop': 1 }, only: ['advance'] };
  const id = await beginUnder(own, plan, { seeds: [own.site({ '/': page('home') }).url()] });
  await own.completed(id);
  await until(() => isAtRest(own, id));
  for (const [prompts, waitSeconds] of [
    [1, 600],
    [2, 1200],
    [3, 2400],
  ]) {
    await own.probe.sql('UPDATE crawls SET wake_at = 1 WHERE id = ?', id);
    const before = Date.now();
    for (let ticks = 0; ticks < 3; ticks++) await own.tick();
    const [{ wake_at }] = await own.probe.sql('SELECT wake_at FROM crawls WHERE id = ?', id);
    expect((await own.probe.report()).struck.backlog['message.drop']).toBe(prompts);
    expect(wake_at).toBeGreaterThanOrEqual(before + waitSeconds * 1000);
  }
  await own.stop();
});

test('a round that ran out of time still gets its lost pages back, and no others', async () => {
  const site = app.site(hub(numbered('/p/', 60)));
  const { id, counts } = await app.crawl({ seeds: [site.url()], maxSeconds: 4, delayMs: 400, sitemaps: false });
  await app.client.updateCrawl(id, { delayMs: 0 });
  await losePacks(id);
  await expect(app.client.content(id, site.url())).rejects.toMatchObject({ status: 503 });
  await until(async () => !(await app.completed(id)).notes.join().includes('lost'));
  expect(await app.completed(id)).toMatchObject({ stopReason: 'time-limit', counts });
});
