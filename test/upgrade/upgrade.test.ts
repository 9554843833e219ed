// Opens a data folder that release 0.1.0 left in the middle of its work. make-folder.ts made it.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { finished } from '../crawl/checks.ts';
import { expectNoLeakedPacks } from '../faults/trial.ts';
import { type App, page, startApp, until } from '../support/runtime.ts';
import { ids, seen, unpack } from './folder.ts';
import { addSites, doneRequestOf } from './sites.ts';

let app: App;
let sites: ReturnType<typeof addSites>;
beforeAll(async () => {
  const prepare = (dataDir, web) => {
    unpack(dataDir);
    sites = addSites(web);
  };
  app = await startApp({ prepare, vars: { AUDIT_SECONDS: '1', CHANGE_RETENTION_DAYS: '100000' } });
});
afterAll(() => app.stop());

test('a completed crawl reads as it did', async () => {
  const { options, counts, reasons, createdAt } = seen.crawl;
  expect(await app.client.getCrawl(ids.done)).toMatchObject({
    status: 'completed',
    options,
    counts,
    reasons,
    createdAt,
  });
  expect(await app.pages(ids.done)).toMatchObject(seen.pages);
  expect(await app.client.listChanges(ids.done)).toMatchObject(seen.changes);
  expect(await app.client.search(ids.done, 'about')).toMatchObject(seen.hits);
  expect((await app.client.listPages(ids.done, { status: 404 })).pages).toMatchObject([
    { url: sites.done.url('/gone') },
  ]);
  expect(await (await app.client.content(ids.done, sites.done.url('/p/7'))).text()).toBe(page('/p/7'));
});

test('its Idempotency-Key still knows its request, and no other', async () => {
  const create = (more) => app.client.createCrawl({ ...doneRequestOf(sites), ...more }, { idempotencyKey: 'once' });
  expect((await create()).id).toBe(ids.done);
  await expect(create({ maxDepth: 1 })).rejects.toMatchObject({ status: 409 });
});

test('its webhook gets what it had missed', async () => {
  await until(async () => (await app.client.getCrawl(ids.done)).webhookStatus.pending === 0);
  const events = sites.hook.requests.map(({ body }) => JSON.parse(body));
  expect(events.flatMap(({ data }) => data.changes ?? [])).toMatchObject(seen.changes.changes);
  expect(events.at(-1)).toMatchObject({ type: 'crawl.completed', data: { round: 1 } });
});

/** Gives a page's document a text that the page does not have, as the release would have stored it. */
async function plantVowelledWord(): Promise<void> {
  const index = await app.miniflare.getD1Database('SEARCH');
  await index.prepare(`UPDATE documents SET body = 'كَتَبَ' WHERE url = ?`).bind(sites.done.url('/p/5')).run();
}

test('its index still finds a word by its vowel marks', async () => {
  await plantVowelledWord();
  expect(await app.client.search(ids.done, 'كَتَبَ')).toMatchObject([{ matches: [{ start: 0, end: 6 }] }]);
});

test('its next round reports the one edit, though an older reader made the fingerprints, and narrows the rows', async () => {
  const aged = `UPDATE urls SET page = json_set(page, '$.stored.content.fingerprint', 'old') WHERE crawl = ? AND key = ?`;
  await app.probe.sql(aged, ids.done, 'https://done.test/p/0');
  sites.done.routes['/p/3'] = page('rewritten');
  await app.client.recrawl(ids.done);
  expect((await finished(app, ids.done)).counts).toEqual(seen.crawl.counts);
  const { changes } = await app.client.listChanges(ids.done, { cursor: seen.changes.nextCursor });
  expect(changes).toMatchObject([{ type: 'modified', url: sites.done.url('/p/3') }]);
  expect(sites.done.requests.at(-1).headers['x-login']).toBe('sesame');
  expect(await app.probe.sql(`SELECT key FROM urls WHERE crawl = ? AND page->>'fetchedAt' NOT NULL`, ids.done)).toEqual(
    [],
  );
});

test('that round indexed its unchanged pages again, and a later one does not', async () => {
  expect(await app.client.search(ids.done, 'كَتَبَ')).toEqual([]);
  await plantVowelledWord();
  await app.client.recrawl(ids.done);
  await finished(app, ids.done);
  expect(await app.client.search(ids.done, 'كَتَبَ')).toHaveLength(1);
});

test("the release's own code can no longer commit to it", async () => {
  const guard = `SELECT 1 FROM crawls WHERE id = ? AND version = record->>'version'`;
  expect(await app.probe.sql(guard, ids.done)).toEqual([]);
});

test('a lost pack that the release listed is found, and its pages fetched again', async () => {
  await app.probe.removePacks(await app.probe.keys(`${ids.limited}/`));
  await app.client.recrawl(ids.limited);
  expect(await finished(app, ids.limited)).toMatchObject({
    stopReason: 'page-limit',
    counts: { fetched: 5, skipped: 8 },
  });
  await expectNoLeakedPacks(app, ids.limited);
  await app.client.updateCrawl(ids.limited, { maxPages: 100 });
  expect((await finished(app, ids.limited)).counts.fetched).toBe(13);
});

test('work that was in the middle goes on, and nothing is fetched twice', async () => {
  const { counts } = await app.client.updateCrawl(ids.paused, { delayMs: 0 });
  await app.client.resume(ids.paused);
  expect([(await finished(app, ids.paused)).counts.fetched, sites.paused.paths().length]).toEqual([
    13,
    13 - counts.fetched,
  ]);
  for (const [name, requests] of [
    ['unrecorded', 4],
    ['undelivered', 5],
    ['unindexed', 0],
  ])
    expect([(await finished(app, ids[name])).counts.fetched, sites[name].paths().length], name).toEqual([5, requests]);
  expect(await app.client.search(ids.unindexed, 'about')).toHaveLength(5);
});

test("the release's messages are still read", async () => {
  const [crawl, site] = [ids.undelivered, 'undelivered.test'];
  const items = [{ url: `http://${site}/`, tier: 1, depth: 0, shape: '/', seed: true }];
  const before = [app.logs.length, sites.undelivered.requests.length];
  const messages = {
    READY: [
      { type: 'leases', leases: [{ site, object: site, id: 0, floor: 0, epoch: 0, seedOrigins: [], items }] },
      { type: 'audit', hosts: [{ site, object: site, floor: 0, nextLease: 1 }] },
      { type: 'signal', objects: [site] },
    ],
    FETCHED: [{ type: 'advance' }],
    WEBHOOKS: [{ type: 'notify' }],
  };
  await app.probe.reset();
  for (const [binding, bodies] of Object.entries(messages))
    await (await app.miniflare.getQueueProducer(binding)).sendBatch(
      bodies.map((body) => ({ body: { v: 1, crawl, ...body } })),
    );
  await until(async () => (await app.probe.report()).meters.objectRequests >= 5);
  expect(app.logs.slice(before[0]).filter(({ level }) => level !== 'info')).toEqual([]);
  expect(sites.undelivered.requests).toHaveLength(before[1]);
});

test('it recognises no later preset until `preset` is given again', async () => {
  const blog = `<meta name="generator" content="WordPress 6.1">${page('blog', '/wp-login.php')}`;
  sites.done.routes['/p/3'] = blog;
  await app.client.recrawl(ids.done);
  expect((await app.completed(ids.done)).presets).toEqual([]);
  await app.client.updateCrawl(ids.done, { preset: 'auto' });
  expect((await app.completed(ids.done)).presets).toEqual([{ name: 'wordpress', base: sites.done.url() }]);
});
