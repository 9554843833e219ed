import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FolderInUseError } from '../../src/laptop/local/data-folder.ts';
import { startRuntime } from '../../src/laptop/local/runtime.ts';
import { type App, startApp, until } from '../support/runtime.ts';

const main = 'test/cli/fixtures/probe-worker.ts';
let app: App;
beforeAll(async () => {
  app = await startApp({ main, tickSeconds: 3600, vars: { AUDIT_SECONDS: '9' } });
});
afterAll(() => app.stop());

const get = async (path: string) => (await app.request('GET', path)).json();
const workerFetch = (url: string) => get(`/fetch?${new URLSearchParams({ url })}`);

test('cron fires at once and on demand, but not for other callers', async () => {
  await until(() => get('/ticks'));
  expect((await fetch(`${app.url}/cdn-cgi/local/scheduled`)).status).toBe(404);
  expect((await app.miniflare.dispatchFetch('http://cron.edgecrawl.invalid/', { method: 'POST' })).status).toBe(404);
  await app.tick();
  expect(await get('/ticks')).toBe(2);
});

test('the Worker gets the token, the local defaults and overrides', async () => {
  expect(await get('/var?name=EDGECRAWL_TOKEN')).toBe(app.token);
  expect(await get('/var?name=MAX_RUN_SECONDS')).toBe('1.5');
  expect(await get('/var?name=AUDIT_SECONDS')).toBe('9');
});

test("stored bodies survive a restart, and miniflare's own routes do not serve them", async () => {
  await get('/put');
  await app.restart();
  expect(await (await app.request('GET', '/get')).text()).toBe('stored body');
  for (const path of ['r2/public/edgecrawl-bodies/page', 'r2/s3/edgecrawl-bodies/page', 'explorer/api/d1/database']) {
    expect((await fetch(`${app.url}/cdn-cgi/local/${path}`)).status, path).toBe(404);
  }
});

test('logs go to a private file as JSON lines', async () => {
  await app.request('GET', '/log');
  await until(() => app.logs.some((entry) => entry.event === 'probed'));
  const file = join(app.dataDir, 'worker.log');
  const entries = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries).toContainEqual(expect.objectContaining({ level: 'warn', event: 'probed' }));
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('a folder in use and a port in use are refused by name', async () => {
  await expect(startRuntime({ dataDir: app.dataDir, main })).rejects.toThrow(FolderInUseError);
  const port = Number(new URL(app.url).port);
  const dataDir = join(app.dataDir, 'other');
  await expect(startRuntime({ dataDir, port, main })).rejects.toThrow(`port ${port} is in use`);
  await (await startRuntime({ dataDir, main })).stop();
});

test('test sites have any name, send raw bytes, and unknown names fail', async () => {
  const body = gzipSync('squeezed');
  const site = app.site({ '/z?a=%7e': { headers: { 'content-encoding': 'gzip' }, body } }, { https: true });
  expect(await workerFetch(site.url('/z?a=%7e'))).toEqual({ status: 200, bytes: [...body] });
  expect(site.requests).toMatchObject([{ url: site.url('/z?a=%7e'), headers: { host: site.hostname } }]);
  expect(await workerFetch('http://nobody.test/')).toHaveProperty('error');
  expect(app.strays).toContain('http://nobody.test/');
});
