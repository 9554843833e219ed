// What whole crawls ask of the platform. The meters cover the isolate, so these run one at a time.
import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { beginUnder, isAtRest } from '../faults/trial.ts';
import { type App, page, redirect, startApp, until } from '../support/runtime.ts';

const MIB = 1024 * 1024;

let app: App;
beforeAll(async () => {
  app = await startApp({ vars: { AUDIT_SECONDS: '2' } });
  await app.client.listCrawls();
});
beforeEach(() => app.probe.reset());
afterAll(() => app.stop());

/** Sites of `size` pages each, in a tree, with links across. */
function forest(count: number, size: number): string[] {
  const sites = Array.from({ length: count }, () => app.site({}));
  for (const [index, site] of sites.entries()) {
    site.routes = {
      '/robots.txt': 'User-agent: *\nDisallow: /private',
      '/moved': redirect('/p/1'),
      '/sitemap.xml': { status: 404 },
      '*': ({ path }) => {
        const n = Number(path.slice(3));
        const children = Array.from({ length: 30 }, (_, child) => n * 30 + child + 1).filter((child) => child < size);
        const across = sites[(index + 1) % count].url(`/p/${(n * 7) % size}`);
        return page(
          `${site.hostname} ${path}`,
          ...children.map((child) => `/p/${child}`),
          across,
          '/moved',
          '/private',
        );
      },
    };
  }
  return sites.map((site) => site.url('/p/0'));
}

const atRest = (id: string) => until(() => isAtRest(app, id));

test.each([
  ['a fast crawl whose URLs wait for a window', () => ({ seeds: forest(1, 900) })],
  ['a paced crawl', () => ({ seeds: forest(6, 4), delayMs: 750 })],
  ['a crawl of many small sites', () => ({ seeds: forest(30, 2) })],
])('usage is within a tenth of what the bindings count, for %s', async (_, request) => {
  const { id } = await app.crawl({ ...request(), traps: 'off' });
  await atRest(id);
  const { usage } = await app.client.getCrawl(id);
  const { meters } = await app.probe.report();
  for (const meter of ['rowsWritten', 'messages', 'r2Writes', 'objectRequests']) {
    const message = `${meter}: ${usage[meter]} estimated, ${meters[meter]} counted`;
    expect.soft(Math.abs(usage[meter] - meters[meter]), message).toBeLessThanOrEqual(Math.max(2, meters[meter] / 10));
  }
});

/** Tables that grow with a crawl. `u` is the alias of `urls`, and `l` of `original_lists`. */
const GROWING = /^(SCAN|SEARCH) (urls|u|originals|l|packs|changes|roots|sites)\b/;
/** These hold only rows with work to do, so walking one finds nothing to pass over. */
const WORK_LISTS = /INDEX (urls_waiting|urls_with_chores|packs_sparse|sites_hungry|sites_active)\b/;
/** The audit's search for a lease that never arrived walks one site, which spares every page an index entry. */
const RECOVERY = /lease (IN \(SELECT|< \?)/;

function walksRows(step: string): boolean {
  if (!GROWING.test(step)) return false;
  if (step.startsWith('SCAN') || step.includes('AUTOMATIC')) return true;
  const isWide = /\(crawl=\?\)/.test(step) || (/^SEARCH (urls|u) /.test(step) && /\(crawl=\? AND site=\?\)/.test(step));
  return isWide && !WORK_LISTS.test(step);
}

test("no statement of a crawl walks the crawl's rows", async () => {
  const { id } = await app.crawl({ seeds: forest(3, 60), maxPages: 70, maxDepth: 2 });
  await app.client.recrawl(id);
  await app.completed(id);
  await atRest(id);
  await app.client.listPages(id, { limit: 10 });
  await app.client.explain(id, 'http://a1.test/p/1');

  const plans = Object.entries(await app.probe.queryPlans());
  expect(plans.length).toBeGreaterThan(20);
  expect(plans.filter(([sql, steps]) => steps.some(walksRows) && !RECOVERY.test(sql))).toEqual([]);
});

test.each([
  `SELECT 1 FROM urls WHERE crawl = 'a' AND state = 'failed'`,
  `SELECT 1 FROM urls u WHERE crawl = 'a' AND site = 'b' AND depth = 1`,
  `SELECT 1 FROM originals WHERE url = 'a'`,
])('the check of plans catches %s', async (sql) => {
  const steps = await app.probe.sql(`EXPLAIN QUERY PLAN ${sql}`);
  expect(steps.some(({ detail }) => walksRows(detail))).toBe(true);
});

test('bytes in flight stay bounded when many hosts send large bodies and R2 is slow', async () => {
  const body = randomBytes(4 * MIB);
  const reply = { body, headers: { 'content-type': 'application/octet-stream' } };
  const seeds = Array.from({ length: 20 }, () => app.site({ '/large': reply }).url('/large'));
  const crawl = await app.completed(await beginUnder(app, { name: 'slow-bucket', r2DelayMs: 600 }, { seeds }));
  expect(crawl.counts.fetched).toBe(20);
  const { peakBytesInFlight } = (await app.probe.report()).meters;
  expect(peakBytesInFlight).toBeGreaterThan(16 * MIB);
  expect(peakBytesInFlight).toBeLessThan(48 * MIB);
});
