// The real command line, since certificates and proxies are read from a process's environment.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../../src/client/index.ts';
import { workspace } from '../cli/workspace.ts';
import { pathOf } from '../crawl/checks.ts';
import { page, type Routes, redirect, startLoopbackSite, startWeb, withEtag } from '../support/site.ts';
import { until } from '../support/until.ts';
import { CERTIFICATE, startProxy } from './proxy.ts';

const LOGIN = 'me:pass#word';
const TOKEN = 'token-for-tests';

async function serveWith(variables: (proxy: string) => Record<string, string>) {
  const web = await startWeb();
  const proxy = await startProxy(web.address, LOGIN);
  onTestFinished(() => Promise.all([proxy.close(), web.close()]).then(() => undefined));
  const { dir, start } = workspace();
  const env = { EDGECRAWL_TOKEN: TOKEN, NODE_EXTRA_CA_CERTS: CERTIFICATE, ...variables(proxy.address) };
  const [url] = await start(['serve', '--port', '0'], env).says(/http:\/\/127\.0\.0\.1:\d+/);
  const client = new Client({ url, token: TOKEN });
  const completed = async (id: string) => {
    await until(async () => (await client.getCrawl(id)).status === 'completed');
    return Array.fromAsync(client.pages(id));
  };
  const crawl = async (seed: string, options = {}) => {
    const { id } = await client.createCrawl({ seeds: [seed], delayMs: 0, retries: 0, sitemaps: false, ...options });
    return { id, pages: await completed(id) };
  };
  return {
    web,
    proxy,
    client,
    crawl,
    completed,
    url,
    start,
    log: () => readFileSync(join(dir, '.edgecrawl/worker.log'), 'utf8'),
  };
}

const encoded = (encoding: string, body: Uint8Array) => ({ headers: { 'content-encoding': encoding }, body });
const AWKWARD: Routes = {
  '/gzip': encoded('gzip', gzipSync(page('gzip'))),
  '/stacked': encoded('gzip, br', brotliCompressSync(gzipSync(page('stacked')))),
  '/corrupt': encoded('gzip', gzipSync(page('corrupt')).subarray(0, 30)),
  '/moved': redirect(Buffer.from('/café').toString('latin1')),
  '/caf%C3%A9': page('café'),
  '/cookies': { status: 302, headers: { location: '/echo', 'set-cookie': ['a=1', 'b=2'] } },
  '/echo': ({ headers: { host: _host, connection: _connection, ...rest } }) =>
    JSON.stringify(
      Object.entries(rest)
        .filter(([name]) => name !== 'x-forwarded-proto')
        .sort(),
    ),
  '/tagged': withEtag(page('tagged')),
  '/odd?a=%7e|b': page('odd'),
  '/big-header': { headers: { 'x-long': 'x'.repeat(10_000) }, body: page('big') },
  '/posing': { headers: { 'edgecrawl-fault': 'no' }, body: page('posing') },
  '/cut': (_, response) =>
    void response.writeHead(200, { 'content-length': 99 }).write('part', () => response.destroy()),
  '/hangs': (_, response) => void response.writeHead(200).write('part'),
};
const awkwardSite = (): Routes => ({
  ...AWKWARD,
  '/': page('home', ...Object.keys(AWKWARD).filter((path) => !/echo|caf/.test(path))),
});

test('sites read through a proxy as they do without, and its faults are not taken for theirs', async () => {
  const { web, proxy, client, crawl, completed, log } = await serveWith((address) => ({
    http_proxy: `${LOGIN}@${address}`,
    HTTPS_PROXY: `http://${LOGIN}@${address}`,
  }));
  const direct = await startLoopbackSite(awkwardSite());
  onTestFinished(direct.close);
  const [plain, secure] = [web.add(awkwardSite()), web.add(awkwardSite(), { hostname: 'secure.test', https: true })];
  const hook = web.add(() => 'thanks');
  const webhook = { url: hook.url('/hook'), secret: 'whsec_c2VjcmV0' };
  const [expected, ...proxied] = await Promise.all(
    [direct, plain, secure].map(async (site) => {
      const { id } = await crawl(site.url(), { timeoutMs: 1500, webhook });
      await client.recrawl(id);
      const pages = await completed(id);
      await until(() => site.requests.every(({ endedAt }) => endedAt < Infinity));
      const echo = await (await client.content(id, '/echo')).text();
      return {
        echo,
        pages: pages.map(({ url, state, reason, httpStatus, contentHash }) => [
          pathOf(url),
          reason ?? state,
          httpStatus,
          contentHash,
        ]),
      };
    }),
  );
  expect(proxied).toEqual([expected, expected]);
  expect(expected.echo).not.toMatch(/"(?:cf|mf|proxy|edgecrawl)-/);
  expect(Object.fromEntries(expected.pages)).toMatchObject({
    '/stacked': 'fetched',
    '/caf%C3%A9': 'fetched',
    '/hangs': 'timeout',
  });
  expect(proxy.seen).toEqual(expect.arrayContaining([`GET ${plain.url('/gzip')}`, 'CONNECT secure.test:443']));
  expect(proxy.seen.join()).not.toContain('127.0.0.1');
  await until(() => hook.requests.some(({ body }) => body.includes('completed')));

  const faults = ['http://denied.test/', 'https://secure.test:8443/', 'https://other-name.test/'];
  const details = await Promise.all(faults.map(async (seed) => (await crawl(seed)).pages[0].detail));
  expect(details).toEqual([
    expect.stringContaining(`The proxy http://${proxy.address} (http_proxy) answered 403 in the site's place.`),
    expect.stringContaining('would not connect to the site (403)'),
    expect.stringContaining("certificate's altnames"),
  ]);
  expect(log()).not.toMatch(/pass#word|bWU6cGFzcy/);
});

test('a wrong login, a missing one and a proxy that is down are named, to the Worker and to a command', async () => {
  const { proxy, crawl, start } = await serveWith((address) => ({
    HTTP_PROXY: `me:wrong@${address}`,
    HTTPS_PROXY: address,
  }));
  const detailOf = async (seed: string) => (await crawl(seed)).pages[0].detail;
  expect(await detailOf('http://a.test/')).toMatch(/\(HTTP_PROXY\) refused the user name and password \(407\)/);
  expect(await detailOf('https://b.test/')).toMatch(/\(HTTPS_PROXY\) wants a login \(407\)/);
  const [refused, bad] = await Promise.all([
    start(['list', '--server', 'https://secure.test'], { HTTPS_PROXY: proxy.address }).ended,
    start(['list', '--data', 'other'], { HTTP_PROXY: 'socks5://me:secret@p.test' }).ended,
  ]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('wants a login (407)') });
  expect(bad).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^edgecrawl: HTTP_PROXY must name(?!.*secret)/),
  });
  proxy.close();
  expect(await detailOf('http://c.test/')).toContain('cannot be reached: ECONNREFUSED');
});

test('a command reaches its server through the proxy', async () => {
  const web = await startWeb();
  const proxy = await startProxy(web.address, LOGIN);
  onTestFinished(() => Promise.all([proxy.close(), web.close()]).then(() => undefined));
  const server = web.add(
    () => ({ headers: { 'content-type': 'application/json' }, body: '{"crawls": [], "nextCursor": null}' }),
    { hostname: 'secure.test', https: true },
  );
  const env = { https_proxy: `${LOGIN}@${proxy.address}`, NODE_EXTRA_CA_CERTS: CERTIFICATE, EDGECRAWL_TOKEN: TOKEN };
  const { status, stderr } = await workspace().start(['list', '--server', server.origin], env).ended;
  expect(status, stderr).toBe(0);
  expect(server.requests).toMatchObject([{ headers: { authorization: `Bearer ${TOKEN}` } }]);
});
