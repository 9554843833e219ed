// The allowance covers the isolate, so each test has a Worker of its own.
import { afterEach, beforeEach, expect, test } from 'vitest';
import { type App, page, until } from '../support/runtime.ts';
import { inside, startInspectedApp } from './inside.ts';

const KIB = 1024;
const MIB = 1024 * KIB;
/** Longer than any test, so that nothing gets its way by a time-out. */
const PATIENT = { timeoutMs: 300_000, retries: 0, sitemaps: false, maxBytes: 20 * MIB };

let app: App;
beforeEach(async () => {
  app = await startInspectedApp();
});
afterEach(() => app.stop());

const bytesRead = async () => (await app.probe.report()).meters.peakBytesInFlight;
const isTight = () => inside(app, 'any', 'isMemoryTight');

/** Sites that each send `bytes`, and end their answer when `ending` resolves. */
function downloads(count: number, bytes: number, ending?: Promise<unknown>): string[] {
  const body = Buffer.alloc(bytes);
  const send = async (_, response) => {
    response.writeHead(200, { 'content-type': 'video/mp4' }).write(body);
    await ending;
    response.end();
  };
  return Array.from({ length: count }, () => app.site({ '/': send }).url());
}

test('what an evicted object held lapses, though the allowance was never full', async () => {
  expect(await inside(app, 'gone', 'hold', 'batch', 28 * MIB, 300)).toBe(true);
  await inside(app, 'gone', 'evict');
  await until(async () => (await isTight()) === false, 20);
});

test.each([
  ['the oldest reader', 100],
  ['the oldest and largest', 10 * MIB],
])('large downloads pass %s, whose server drips', async (_, bytes) => {
  const slow = app.site({
    '/'(_, response) {
      const drip = setInterval(() => response.write('x'), 50);
      response.on('close', () => clearInterval(drip));
      response.writeHead(200, { 'content-type': 'video/mp4' }).write(Buffer.alloc(bytes));
    },
  });
  const { id } = await app.begin({ seeds: [slow.url()], ...PATIENT });
  await until(async () => slow.hits('/') > 0 && (await bytesRead()) >= bytes);
  const { counts } = await app.crawl({ seeds: downloads(12, 5 * MIB, until(isTight)), ...PATIENT });
  expect(counts.fetched).toBe(12);
  expect((await app.client.getCrawl(id)).status).toBe('running');
});

test('small pages pass stalled downloads, which stay within bounds and all end', async () => {
  const ending = Promise.withResolvers<void>();
  const { id } = await app.begin({ seeds: downloads(10, 10 * MIB, ending.promise), ...PATIENT });
  await until(async () => (await bytesRead()) > 32 * MIB);
  const site = app.site({ '/': page('tiny', '/long'), '/long': page('long') + '<p>word'.repeat(40 * KIB) });
  expect((await app.crawl({ seeds: [site.url()], ...PATIENT })).counts.fetched).toBe(2);
  // The allowance, the overdraft and one body.
  expect(await bytesRead()).toBeLessThan((32 + 8 + 10) * MIB);
  ending.resolve();
  expect((await app.completed(id)).counts.fetched).toBe(10);
});

test('a tiny page is read however much is held', async () => {
  await inside(app, 'other', 'hold', 'batch', 64 * MIB, 300_000);
  const site = app.site({ '/': page('tiny') });
  expect((await app.crawl({ seeds: [site.url()], ...PATIENT })).counts.fetched).toBe(1);
});
