import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Client } from '../../src/client/index.ts';
import { backUp, restore } from '../../src/laptop/local/backup/backup.ts';
import { workspace } from '../cli/workspace.ts';
import { type App, page, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp({ moreDatabases: ['DB_2', 'SEARCH_2'], vars: { AUDIT_SECONDS: '1' } });
});
afterAll(() => app.stop());

const goBackTo = (file) =>
  app.restart(async () => {
    rmSync(app.dataDir, { recursive: true });
    await restore(file, app.dataDir);
  });
const wordsOf = (n) => createHash('sha512').update(`${n}`).digest('hex').replace(/\d/g, ' ');
const bodyOf = async (id, url) =>
  (await app.request('GET', `/v1/crawls/${id}/content?${new URLSearchParams({ url })}`)).text();

test('a crawl that was running finishes whole, with its bodies, index and tokens', async () => {
  const { dir, run } = workspace();
  const children = (n) => [2 * n, 2 * n + 1].filter((child) => child < 64).map((child) => `/${child}`);
  const routes = Object.fromEntries(
    Array.from({ length: 63 }, (_, n) => [`/${n + 1}`, page(`quince ${wordsOf(n)}`, ...children(n + 1))]),
  );
  const site = app.site(routes);
  const { token } = await app.client.createToken({ name: 'reader', access: 'read' });
  const { id } = await app.begin({ seeds: [site.url('/1')], scope: 'host', delayMs: 40, search: true });
  await until(() => site.paths().length > 10);
  const file = join(dir, 'saved');
  await backUp(app.dataDir, file);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await run('backup', 'later', '--data', app.dataDir)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('secrets'),
  });
  expect(readdirSync(app.dataDir).filter((name) => name.includes('draft'))).toEqual([]);
  const first = await app.completed(id);
  expect(first.counts.fetched, JSON.stringify([first.counts, first.notes, first.reasons])).toBe(63);
  const { nextCursor: cursor } = await app.client.listChanges(id);
  const requests = site.paths().length;

  await goBackTo(file);
  expect((await app.completed(id)).counts.fetched).toBe(63);
  expect(site.paths().length).toBeGreaterThan(requests);
  for (const [path, body] of Object.entries(routes)) expect(await bodyOf(id, site.url(path))).toBe(body);
  const found = await (await app.request('GET', `/v1/crawls/${id}/search?q=quince&limit=100`)).json();
  expect(found.results).toHaveLength(63);
  expect((await new Client({ url: app.url, token }).getCrawl(id)).id).toBe(id);
  await expect(app.client.listChanges(id, { cursor })).rejects.toMatchObject({ status: 410 });
});

test('bodies replaced since the backup come back, and new events get new webhook ids', async () => {
  const file = join(workspace().dir, 'saved');
  const [site, hook] = [app.site({ '/': page('first') }), app.site(() => ({ status: 204 }))];
  const webhook = { url: hook.url(), secret: `whsec_${btoa('a key for these tests')}` };
  const { id } = await app.crawl({ seeds: [site.url()], webhook });
  const delivered = () => until(async () => (await app.client.getCrawl(id)).webhookStatus.pending === 0);
  const change = async (text) => {
    site.routes = { '/': page(text) };
    await app.client.recrawl(id);
    await app.completed(id);
    await delivered();
  };
  await delivered();
  await backUp(app.dataDir, file);
  await change('second');
  await goBackTo(file);
  expect(await bodyOf(id, site.url())).toBe(page('first'));
  await change('third');
  expect(new Set(hook.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(6);
});

test('with only the databases put back, as by Time Travel, a recrawl mends the rest', async () => {
  const [copy, databases] = [join(workspace().dir, 'd1'), join(app.dataDir, 'state/d1')];
  const site = app.site({ '/': page('first', '/a'), '/a': page('first a') });
  const { id } = await app.crawl({ seeds: [site.url()] });
  await app.restart(() => cpSync(databases, copy, { recursive: true }));
  site.routes = { '/': page('second', '/a', '/b'), '/a': page('second a'), '/b': page('b') };
  await app.client.recrawl(id);
  await app.completed(id);
  await app.restart(() => {
    rmSync(databases, { recursive: true });
    cpSync(copy, databases, { recursive: true });
  });
  await app.client.recrawl(id);
  expect((await app.completed(id, 30)).counts).toMatchObject({ fetched: 3, failed: 0 });
  for (const [path, body] of Object.entries(site.routes)) expect(await bodyOf(id, site.url(path))).toBe(body);
});

test('the server goes on when a backup dies while holding it, and holds for no stranger', async () => {
  const { port, key } = JSON.parse(readFileSync(join(app.dataDir, 'owner.json'), 'utf8')).hold;
  expect((await fetch(`http://127.0.0.1:${port}/`, { method: 'POST' })).status).toBe(404);
  const socket = connect(port, '127.0.0.1');
  socket.write(`POST / HTTP/1.1\r\nHost: a\r\nAuthorization: ${key}\r\nTransfer-Encoding: chunked\r\n\r\n`);
  expect(String(await new Promise((done) => socket.once('data', done)))).toContain('200 OK');
  socket.destroy();
  expect((await app.request('GET', '/v1/crawls')).status).toBe(200);
});
