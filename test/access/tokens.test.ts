import { Client as McpClient, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Client } from '../../src/client/index.ts';
import { type App, page, redirect, startApp } from '../support/runtime.ts';

let app: App;
let site: ReturnType<App['site']>;
let open: string;
let closed: string;
const tokens: Record<string, string | undefined> = { none: undefined };

const LONG = Array.from({ length: 900 }, (_, n) => `<p>Paragraph ${n} of the rules for a sabbatical.</p>`).join('');

beforeAll(async () => {
  app = await startApp({ main: 'test/access/routes-worker.ts', moreDatabases: ['DB_2', 'SEARCH_2'] });
  site = app.site({
    '/': page('open aubergine', '/leave', '/gone'),
    '/leave': `<title>Leave</title><main>${LONG}</main>`,
  });
  open = (await app.crawl({ seeds: [site.url()], search: true, name: 'handbook' })).id;
  closed = (
    await app.crawl({ seeds: [app.site({ '/': page('closed aubergine') }).url()], search: true, name: 'payroll' })
  ).id;
  for (const access of ['read', 'write'] as const) {
    tokens[access] = (await app.client.createToken({ name: access, access })).token;
    tokens[`${access} one`] = (await app.client.createToken({ name: access, access, crawls: ['handbook'] })).token;
  }
  const revoked = await app.client.createToken({ name: 'left', access: 'write' });
  await new Client({ url: app.url, token: revoked.token }).listCrawls();
  await app.client.revokeToken(revoked.id);
  tokens.revoked = revoked.token;
});
afterAll(() => app.stop());

const as = (kind: string) => new Client({ url: app.url, token: tokens[kind] });

/** What is not here must keep to the default: GET reads and all else writes, one crawl if the path names one, and otherwise all. */
const EXCEPTIONS: [RegExp, 'open' | 'any' | 'owner'][] = [
  [
    /^GET \/(|healthz|openapi\.json|assets\/.*|every-route|\.well-known\/http-message-signatures-directory)$|^(GET|DELETE) \/mcp$/,
    'open',
  ],
  [/^GET \/(v1\/(crawls|search|access)|metrics|v2\/crawl\/active)$|^POST \/(mcp|v1\/apply|v1\/check)$/, 'any'],
  [/ \/v1\/tokens/, 'owner'],
];

/** Undefined if the request gets past the check of access. */
function refusalOf(route: string, kind: string, isVisible: boolean): number | undefined {
  const need = EXCEPTIONS.find(([pattern]) => pattern.test(route))?.[1];
  if (need === 'open') return undefined;
  if (kind === 'none' || kind === 'revoked') return 401;
  if (need) return need === 'owner' ? 403 : undefined;
  const [isLimited, namesCrawl] = [kind.endsWith('one'), /\/(crawls?|scrape)\/:id/.test(route)];
  if (namesCrawl && isLimited && !isVisible) return 404;
  return (!route.startsWith('GET') && kind.startsWith('read')) || (isLimited && !namesCrawl) ? 403 : undefined;
}

test('every route answers every kind of token as it should', async () => {
  const routes = [...new Set<string>(await (await fetch(`${app.url}/every-route`)).json())];
  expect(routes).toEqual(expect.arrayContaining(['POST /mcp', 'DELETE /v1/crawls/:id', 'GET /v1/search']));
  // Writes that are allowed do happen, so they are given crawls that no longer exist.
  const gone = await Promise.all([1, 2].map(async () => (await app.crawl({ seeds: [site.url('/gone')] })).id));
  const limited = { 'read one': '', 'write one': '' };
  for (const kind of Object.keys(limited))
    limited[kind] = (await app.client.createToken({ name: kind, access: kind.split(' ')[0], crawls: [gone[0]] })).token;
  for (const id of gone) await app.client.deleteCrawl(id);

  const wrong = [];
  for (const route of routes) {
    const [method, path] = route.split(' ');
    for (const [kind, token] of Object.entries({ ...tokens, ...limited })) {
      for (const isVisible of path.includes(':id') ? [true, false] : [true]) {
        const expected = refusalOf(route, kind, isVisible);
        const id = isVisible ? gone[0] : expected ? closed : gone[1];
        const headers = token ? { authorization: `Bearer ${token}` } : {};
        const answer = await fetch(app.url + path.replace(':id', id), { method, headers });
        await answer.arrayBuffer();
        if (expected ? answer.status !== expected : [401, 403].includes(answer.status))
          wrong.push(`${route} as ${kind}: ${answer.status}`);
      }
    }
  }
  expect(wrong).toEqual([]);
});

test('a token is stored hashed, and never shown again', async () => {
  const stored = JSON.stringify([await app.probe.sql('SELECT * FROM tokens'), await app.client.tokens(), app.logs]);
  for (const token of Object.values(tokens)) if (token) expect(stored).not.toContain(token.slice(4));
  await expect(app.client.createToken({ name: 'x', access: 'read', crawls: ['nope'] })).rejects.toThrow(
    /crawls: .*"nope"/,
  );
});

test('lists and search show a token its own crawls, in whichever database', async () => {
  const found = async (kind: string) => (await as(kind).searchAll('aubergine')).map(({ crawl }) => crawl).sort();
  expect([await found('read'), await found('read one')]).toEqual([[open, closed].sort(), [open]]);
  const [first, second] = await as('read').searchAll('aubergine');
  expect(await as('read').searchAll('aubergine', { offset: 1 })).toEqual([second]);
  expect(first.snippet).toContain('aubergine');
  expect(await as('read one').listCrawls({ limit: 1 })).toMatchObject({ crawls: [{ id: open }], nextCursor: null });
  expect((await as('read one').listCrawls({ name: 'payroll' })).crawls).toEqual([]);
  expect(await as('read one').access()).toEqual({ access: 'read', crawls: [open], isOwner: false });
});

test("a write token cannot learn a crawl's secrets, or send them elsewhere", async () => {
  const [own, other] = [app.site({ '*': page('own') }), app.site({ '*': page('other') })];
  const login = { url: own.url('/login'), fields: { pass: 'sesame' } };
  const { id } = await app.crawl({ seeds: [own.url()], headers: { 'X-Key': 'sesame' }, login });
  const writer = as('write');
  const { options } = await writer.getCrawl(id);
  expect(JSON.stringify(options)).not.toContain('sesame');
  await expect(writer.addSeeds(id, [other.url()])).rejects.toMatchObject({ status: 403 });
  await expect(
    writer.updateCrawl(id, { login: { ...options.login, url: own.url('/guestbook') } }),
  ).rejects.toMatchObject({ status: 403 });
  await expect(writer.updateCrawl(id, { login: { ...options.login, url: other.url('/login') } })).rejects.toMatchObject(
    { status: 400 },
  );
  await writer.addSeeds(id, [own.url('/more')]);
  await writer.updateCrawl(id, { headers: options.headers, login: options.login, maxDepth: 3 });
  expect(other.paths()).toEqual([]);
});

test('a name is unique, can be changed, and is free again once its crawl is deleted', async () => {
  const seeds = [site.url('/gone')];
  const made = await Promise.allSettled([1, 2, 3].map(() => app.begin({ seeds, name: 'Büro 2' })));
  const [{ value: winner }, ...none] = made.filter(({ status }) => status === 'fulfilled');
  expect([winner.name, none]).toEqual(['Büro 2', []]);
  await expect(app.client.updateCrawl(winner.id, { name: 'payroll' })).rejects.toMatchObject({ status: 409 });
  await expect(app.client.updateCrawl(winner.id, { name: ' padded' })).rejects.toThrow(/name: must be/);
  await app.client.updateCrawl(winner.id, { name: 'office' });
  expect((await app.client.listCrawls({ name: 'office' })).crawls).toMatchObject([{ id: winner.id }]);
  await app.begin({ seeds, name: 'Büro 2' });
  await app.client.deleteCrawl(winner.id);
  const again = () => app.client.createCrawl({ seeds, name: 'office' }, { idempotencyKey: 'office' });
  expect((await again()).id).toBe((await again()).id);
});

async function mcpAs(kind: string) {
  const client = new McpClient({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${tokens[kind]}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', app.url), { requestInit }));
  onTestFinished(() => client.close());
  const use = (name: string, input = {}) =>
    client.callTool({ name, arguments: input }).then(({ content }) => content[0].text, String);
  return { use, names: (await client.listTools()).tools.map(({ name }) => name).sort() };
}

test("a write token cannot use an engine's key on another index", async () => {
  const engine = app.site({ '*': { status: 503 } });
  const destination = { type: 'meilisearch', url: engine.url(), index: 'docs', headers: { Authorization: 'sesame' } };
  const { id, options } = await app.begin({ seeds: [app.site({ '/': page('own') }).url()], destination });
  await expect(
    as('write').updateCrawl(id, { destination: { ...options.destination, index: 'payroll' } }),
  ).rejects.toMatchObject({ status: 403, message: expect.stringMatching(/^destination.index/) });
  await as('write').updateCrawl(id, { destination: options.destination });
  await app.client.deleteCrawl(id);
});

test('MCP reads the page at the end of a chain of redirects and instant refreshes', async () => {
  const moved = app.site({
    '/': redirect('/a'),
    '/a': redirect('/stub'),
    '/stub': '<meta http-equiv="refresh" content="0; url=/b">',
    '/b': page('arrived'),
  });
  const { id } = await app.crawl({ seeds: [moved.url()] });
  const { use } = await mcpAs('read');
  expect(await use('read_page', { url: moved.url(), crawl: id })).toContain(`URL: ${moved.url('/b')}`);
});

test('MCP answers in parts, with sources', async () => {
  const { use } = await mcpAs('write');
  expect(await use('search', { query: 'sabbatical' })).toContain(`URL: ${site.url('/leave')}`);
  const parts = [
    await use('read_page', { url: site.url('/leave') }),
    await use('read_page', { url: site.url('/leave'), crawl: 'handbook', part: 3 }),
  ];
  expect(parts[0]).toMatch(/^Title: Leave\nURL: .*\nCrawl: handbook .*\nPart 1 of 3.*\{"part":2\}/);
  expect(parts[0].length).toBeLessThan(21_000);
  expect(parts[1]).toMatch(/Paragraph 899 of the rules for a sabbatical.$/);
  expect(await use('changes', { crawl: 'handbook' })).toContain(`added ${site.url('/leave')}`);
  expect(await use('why', { url: site.url('/gone'), crawl: open })).toMatch(/State: failed.*Advice: /s);
  expect(await use('scrape', { url: site.url('/leave'), part: 3 })).toMatch(
    /^Title: Leave\n.*Part 3 of 3.*Paragraph 899/s,
  );
  expect(await use('start_crawl', { url: site.url('/gone'), name: 'by an agent' })).toContain('Started');
  expect(await use('list_crawls')).toContain('by an agent');
});

test.each(['read', 'read one', 'write one', 'write'])('every MCP tool keeps to the token: %s', async (kind) => {
  const { use, names } = await mcpAs(kind);
  const writing = kind === 'write' ? ['scrape', 'start_crawl'] : [];
  expect(names).toEqual(['changes', 'list_crawls', 'read_page', 'search', 'why', ...writing].sort());
  if (kind !== 'write') expect(await use('start_crawl', { url: site.url() })).not.toContain('Started');
  if (!kind.endsWith('one')) return;
  const [url] = (await app.client.getCrawl(closed)).options.seeds;
  for (const name of names)
    for (const crawl of [undefined, 'payroll', closed])
      expect(await use(name, { query: 'aubergine', url, crawl })).not.toMatch(/closed aubergine|payroll \(|State:/);
});
