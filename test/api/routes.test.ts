import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { crawlSchema, pageSchema } from '../../src/core/crawl/resources.ts';
import { crawled, finished, hub, numbered } from '../crawl/checks.ts';
import { type App, startApp, until } from '../support/runtime.ts';
import type { Site } from '../support/site.ts';

const BYTES = Buffer.from([0, 255, 254, 10, 128]);
let app: App;
let site: Site;
let other: Site;
let crawl: Awaited<ReturnType<typeof crawled>>;
let base: string;

beforeAll(async () => {
  app = await startApp();
  other = app.site(hub([]));
  site = app.site(
    hub([...numbered('/p/', 9), '/blob', '/gone', '/x.pdf', other.url()], {
      '/blob': { headers: { 'content-type': 'application/octet-stream', 'set-cookie': 'id=hush' }, body: BYTES },
      '/gone': { status: 404 },
    }),
  );
  crawl = await crawled(app, { seeds: [site.url()], exclude: ['*.pdf'] });
  base = `/v1/crawls/${crawl.id}`;
});
afterAll(() => app.stop());

async function refusal(...request) {
  const response = await app.request(...request);
  return { status: response.status, ...(await response.json()).error };
}
const saying = (status, text) => ({ status, message: expect.stringContaining(text) });

describe.concurrent('access', () => {
  it('refuses every documented route without the right token', async () => {
    const { openapi, paths } = await (await fetch(`${app.url}/openapi.json`)).json();
    expect(openapi).toBe('3.1.0');
    expect(Object.keys(paths)).toEqual(expect.arrayContaining(['/v1/crawls', '/v1/crawls/{id}/explain', '/v1/check']));
    for (const [path, operations] of Object.entries(paths).filter(([path]) => path.startsWith('/v1/'))) {
      for (const method of Object.keys(operations)) {
        for (const authorization of ['', `Bearer ${app.token}x`, app.token]) {
          const answer = await refusal(method.toUpperCase(), path.replace(/\{\w+\}/, crawl.id), undefined, {
            authorization,
          });
          expect(answer, `${method} ${path}`).toMatchObject({ status: 401, code: 'unauthorized' });
        }
      }
    }
    expect((await fetch(`${app.url}/healthz`)).status).toBe(200);
  });

  it('refuses everything when the Worker has no token', async () => {
    const bare = await startApp({ main: 'test/api/no-token.ts' });
    for (const authorization of ['', 'Bearer ', `Bearer ${bare.token}`])
      expect(await (await bare.request('GET', '/v1/crawls', undefined, { authorization })).text()).toContain(
        'has no token',
      );
    await bare.stop();
  });
});

describe.concurrent('bad input', () => {
  it.for([
    [{ seeds: undefined }, 'seeds'],
    [{ seeds: [] }, 'seeds'],
    [{ seeds: ['ftp://files.test/'] }, 'seeds'],
    [{ seeds: [7] }, 'seeds[0]'],
    [{ maxPagez: 1 }, 'maxPagez'],
    [{ maxPages: 0 }, 'maxPages'],
    [{ concurrency: 7 }, 'concurrency'],
    [{ scope: 'galaxy' }, 'scope'],
    [{ dedupe: { ignoreCase: true } }, 'dedupe.ignoreCase'],
    [{ headers: { Host: 'hush' } }, 'headers.Host'],
    [{ headers: { Key: 'hush\nmore' } }, 'headers.Key'],
  ])('names the field in %j', async ([options, field]) => {
    const answer = await refusal('POST', '/v1/crawls', { seeds: [site.url()], ...options });
    expect(answer).toMatchObject(saying(400, field));
    expect(answer.message).not.toContain('hush');
  });

  it('does not quote a body that is not JSON', async () => {
    const answer = await refusal('POST', '/v1/crawls', '{"headers": {"Key": hush}}');
    expect(answer).toMatchObject(saying(400, 'body'));
    expect(answer.message).not.toContain('hush');
  });

  it.for([
    ['/pages?limit=1001', 'limit'],
    ['/pages?state=done', 'state'],
    ['/pages?cursor=nonsense', 'cursor'],
    ['/explain', 'url'],
    ['/export?format=pdf', 'format'],
  ])('names the parameter in %s', async ([rest, field]) => {
    expect(await refusal('GET', base + rest)).toMatchObject(saying(400, field));
  });

  it('refuses to edit an option that is fixed', async () => {
    expect(await refusal('PATCH', base, { scope: 'any' })).toMatchObject(saying(400, 'scope'));
  });

  it('answers 404 for an unknown crawl, and 413 for too much', async () => {
    expect(await refusal('POST', '/v1/crawls/nothing/pause')).toMatchObject(saying(404, 'nothing'));
    expect(await refusal('POST', '/v1/crawls', { seeds: Array(200_001).fill('') })).toMatchObject(
      saying(413, '200000'),
    );
    expect(await refusal('PATCH', base, ' '.repeat(2 * 1024 * 1024 + 1))).toMatchObject(saying(413, '2 MiB'));
  });

  it('answers 409 for what the status does not allow', async () => {
    for (const action of ['pause', 'resume', 'cancel'])
      expect(await refusal('POST', `${base}/${action}`)).toMatchObject(saying(409, 'completed'));
    const seeds = [app.site(hub([])).url()];
    const { id } = await app.begin({ seeds, delayMs: 600_000 });
    expect(await refusal('POST', `/v1/crawls/${id}/resume`)).toMatchObject(saying(409, 'running'));
    await app.client.cancel(id);
    expect(await refusal('POST', `/v1/crawls/${id}/seeds`, { seeds })).toMatchObject(saying(409, 'cancelled'));
    expect(await refusal('PATCH', `/v1/crawls/${id}`, { maxPages: 5 })).toMatchObject(saying(409, 'cancelled'));
  });
});

describe.concurrent('creating', () => {
  it('lists the bad seeds and crawls the rest', async () => {
    const made = await app.begin({ seeds: ['mailto:x@y.test', app.site(hub([])).url()] });
    expect(crawlSchema.parse(made).rejected.map(({ seed }) => seed)).toEqual(['mailto:x@y.test']);
    expect((await finished(app, made.id)).counts.fetched).toBe(1);
  });

  it('makes one crawl for an Idempotency-Key, also when requests race', async () => {
    const own = app.site(hub(['/a']));
    const create = (more) =>
      app.client.createCrawl({ seeds: [own.url()], delayMs: 0, ...more }, { idempotencyKey: 'once' });
    const [{ id }, ...repeats] = await Promise.all([create(), create(), create()]);
    await finished(app, id);
    expect([...repeats, await create()].map((each) => each.id)).toEqual([id, id, id]);
    expect(own.paths()).toEqual(['/', '/a']);
    await expect(create({ maxPages: 5 })).rejects.toMatchObject({ status: 409 });
    await app.client.deleteCrawl(id);
    expect((await create()).id).not.toBe(id);
  });
});

describe.concurrent('reading', () => {
  it('lists pages and crawls in slices', async () => {
    expect(await Array.fromAsync(app.client.pages(crawl.id, { limit: 5 }))).toEqual(crawl.pages);
    expect((await app.client.listPages(crawl.id, { limit: 12 })).nextCursor).toBeNull();
    expect(await app.pages(crawl.id, 'failed')).toMatchObject([{ url: site.url('/gone'), httpStatus: 404 }]);
    const ids = (await Array.fromAsync(app.client.crawls({ limit: 1 }))).map(({ id }) => id);
    expect([ids.at(-1), new Set(ids).size]).toEqual([crawl.id, ids.length]);
  });

  it.for([1, 5, 6, 12, 13])('exports each page once in parts of %i', async (limit) => {
    const parts = [];
    for (let cursor = ''; cursor !== null; ) {
      const response = await app.request('GET', `${base}/export?format=jsonl&limit=${limit}&cursor=${cursor}`);
      parts.push(await response.text());
      cursor = response.headers.get('next-cursor');
    }
    expect(parts).toHaveLength(Math.ceil(12 / limit));
    const lines = parts.join('').trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line))).toEqual(crawl.pages);
  });

  it('serves a body byte for byte, and inert', async () => {
    const response = await app.client.content(crawl.id, site.url('/blob'));
    expect(Buffer.from(await response.arrayBuffer())).toEqual(BYTES);
    expect(response.headers.get('x-content-type-options')).toBe('nosniff');
    expect(response.headers.get('content-security-policy')).toContain('sandbox');
    await expect(app.client.content(crawl.id, site.url('/gone'))).rejects.toMatchObject(saying(404, 'failed'));
  });

  it('explains a known page under any spelling', async () => {
    const known = pageSchema.parse(await app.client.explain(crawl.id, site.url('/x/..//blob?utm_source=a#b')));
    const contentHash = createHash('sha256').update(BYTES).digest('hex');
    expect(known).toMatchObject({ url: site.url('/blob'), depth: 1, referrer: site.url(), bytes: 5, contentHash });
    expect(known.headers).not.toHaveProperty('set-cookie');
  });

  it('explains URLs that have no row', async () => {
    const urls = [
      site.url('/x.pdf'),
      other.url(),
      site.url('/never'),
      'mailto:x@y.test',
      site.url(`/${'x'.repeat(9000)}`),
    ];
    const answers = await Promise.all(urls.map((url) => app.client.explain(crawl.id, url)));
    expect(answers.map(({ state, reason }) => `${state} ${reason}`)).toEqual([
      'skipped excluded',
      'skipped out-of-scope',
      'unknown not-discovered',
      'skipped invalid-url',
      'skipped url-too-long',
    ]);
    expect(answers[0].detail).toContain('*.pdf');
  });

  it('checks a URL without fetching it', async () => {
    const check = (request) => app.client.check({ base: other.url('/a/'), ...request });
    const robotsTxt = 'User-agent: picky\nDisallow: /b';
    expect(await check({ url: '../b?z=1&y=2', robotsTxt })).toMatchObject({
      url: other.url('/b?z=1&y=2'),
      key: other.url('/b?y=2&z=1'),
      allowed: true,
    });
    expect((await check({ url: '/b', robotsTxt, userAgent: 'picky/1' })).reason).toBe('robots');
    expect((await check({ url: 'b', robotsTxt, userAgent: 'picky/1', robotsMatch: 'substring' })).reason).toBe(
      'robots',
    );
    expect((await check({ url: 'b', seeds: [site.url()] })).reason).toBe('out-of-scope');
    expect(await check({ url: 'tel:1' })).toMatchObject({ url: null, allowed: false, reason: 'invalid-url' });
    expect(other.requests).toEqual([]);
  });

  it('shows a host as idle, active or blocked', async () => {
    const [slow, busy] = [app.site(hub([])), app.site({ '/': { status: 429, headers: { 'retry-after': '600' } } })];
    const becomes = ({ hostname }, status) =>
      until(async () => {
        const host = await app.client.host(`www.${hostname}`);
        return host.status === status && host;
      });
    expect(await becomes(slow, 'idle')).toMatchObject({ queued: 0, blockedUntil: null });
    await app.begin({ seeds: [slow.url()], delayMs: 600_000 });
    await app.begin({ seeds: [busy.url()] });
    expect(await becomes(slow, 'active')).toMatchObject({ queued: 1, delayMs: 600_000 });
    expect(Date.parse((await becomes(busy, 'blocked')).blockedUntil)).toBeGreaterThan(Date.now() + 400_000);
  });
});
