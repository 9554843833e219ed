// What the runtime adds to a request, and what Cloudflare answers in a server's place.
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, page, startApp } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

test('a server that takes no-cache for a reload, as Express does, answers a revisit with 304', async () => {
  const statuses: number[] = [];
  const site = app.site({
    '/'({ headers }) {
      const isFresh = headers['if-none-match'] === '"1"' && !headers['cache-control']?.includes('no-cache');
      statuses.push(isFresh ? 304 : 200);
      return isFresh ? { status: 304 } : { headers: { etag: '"1"' }, body: page('home') };
    },
  });
  const { id } = await app.crawl({ seeds: [site.url()] });
  await app.client.recrawl(id);
  await app.completed(id);
  expect(statuses).toEqual([200, 304]);
});

const HTML_1016 = '<h1><span data-translate="error">Error</span>\n<span>1016</span></h1>';

test.concurrent.each([
  [{ status: 525 }, 'TLS handshake', 1],
  [{ status: 526 }, 'TLS certificate', 1],
  [{ status: 530, body: 'error code: 1016' }, 'DNS', 1],
  [{ status: 530, body: gzipSync(HTML_1016), headers: { 'content-encoding': 'gzip' } }, 'DNS', 1],
  [{ status: 530, body: 'error code: 1033 <path d="M1016 0">' }, 'could not reach', 3],
  [{ status: 530, body: 'not gzip', headers: { 'content-encoding': 'gzip' } }, 'could not reach', 3],
])('only a fault that may pass is tried again, on a page and on robots.txt (%#)', async (reply, words, tries) => {
  const [onPage, onRobots] = [app.site({ '/': reply }), app.site({ '*': reply })];
  const seeds = [onPage.url(), onRobots.url()];
  const { id } = await app.crawl({ seeds, retries: 2, retryDelayMs: 10, sitemaps: false });
  const detail = expect.stringContaining(words);
  expect(await app.client.explain(id, onPage.url())).toMatchObject({ reason: 'network-error', detail });
  expect(await app.client.explain(id, onRobots.url())).toMatchObject({ reason: 'robots-unreachable', detail });
  expect([onPage.hits('/'), onRobots.hits('/robots.txt')]).toEqual([tries, tries]);
});
