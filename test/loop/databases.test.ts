import { expect, test } from 'vitest';
import { finished, hub, numbered } from '../crawl/checks.ts';
import { startApp, until } from '../support/runtime.ts';

test('a new crawl goes to the emptiest database, and every route finds it there', async ({ onTestFinished }) => {
  const app = await startApp({ moreDatabases: ['DB_2', 'SEARCH_2'] });
  onTestFinished(() => app.stop());
  const hook = app.site(() => 'ok');
  const first = await app.crawl({ seeds: [app.site(hub(numbered('/p/', 100))).url()], search: true });
  const site = app.site(hub(numbered('/p/', 5)));
  const webhook = { url: hook.url(), secret: `whsec_${'a'.repeat(32)}` };
  const create = () =>
    app.client.createCrawl({ seeds: [site.url()], delayMs: 0, search: true, webhook }, { idempotencyKey: 'k' });
  const { id } = await create();
  await app.completed(id);
  const crawlsIn = async (binding, table) =>
    (await app.probe.sqlIn(binding, `SELECT DISTINCT crawl FROM ${table}`)).map(({ crawl }) => crawl);
  expect([await crawlsIn('DB', 'urls'), await crawlsIn('DB_2', 'urls')]).toEqual([[first.id], [id]]);
  expect([await crawlsIn('SEARCH', 'documents'), await crawlsIn('SEARCH_2', 'documents')]).toEqual([[first.id], [id]]);

  expect((await create()).id).toBe(id);
  expect((await app.client.listCrawls()).crawls).toMatchObject([{ id, status: 'completed' }, { id: first.id }]);
  expect(await app.client.search(id, 'about')).toHaveLength(6);
  expect(await Array.fromAsync(app.client.pagesWith(id, 'text'))).toHaveLength(6);
  await until(() => hook.requests.some(({ body }) => body.includes('crawl.completed')));
  await app.client.updateCrawl(id, { recrawl: { everySeconds: 2 } });
  await until(() => site.hits('/') >= 3);

  await app.client.deleteCrawl(id);
  const again = await create();
  expect([again.id === id, (await finished(app, again.id)).counts.fetched]).toEqual([false, 6]);
  await until(async () => (await app.probe.sql('SELECT 1 FROM crawls WHERE id = ?', id)).length === 0);
  expect([...(await crawlsIn('DB_2', 'urls')), ...(await crawlsIn('SEARCH_2', 'documents'))]).not.toContain(id);
});
