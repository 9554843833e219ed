import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hostAddress } from '../../src/laptop/cli/parse.ts';
import { explainListenFailure, openFrontDoor } from '../../src/laptop/local/front-door.ts';
import { type App, page, startApp } from '../support/runtime.ts';
import { workspace } from './workspace.ts';

let app: App;
beforeAll(async () => {
  app = await startApp({ host: '127.0.0.1' });
});
afterAll(() => app.stop());

function send(line: string, ...headers: string[]): Promise<string> {
  const socket = connect(Number(new URL(app.url).port), '127.0.0.1');
  socket.write([`${line} HTTP/1.1`, ...headers, 'Connection: close', '', ''].join('\r\n'));
  return text(socket);
}

test("miniflare's routes and headers mean nothing there", async () => {
  const paths = [
    '/cdn-cgi/local/scheduled',
    '/cdn-cgi/local/explorer/api/d1/database',
    '/cdn-cgi/local/platform-proxy',
    '/CDN-CGI/mf/scheduled',
    '/%63dn-cgi/local/scheduled',
    '/a/../cdn-cgi/local/scheduled',
    'http://localhost/cdn-cgi/local/scheduled',
  ];
  for (const path of paths) expect(await send(`GET ${path}`, 'Host: localhost'), path).toContain('There is no route');
  const headers = [
    'MF-Original-URL: http://localhost/healthz',
    'MF-Route-Override: cron',
    'MF-Op: GET',
    'MF-CF-Blob: {',
    'MF-Proxy-Shared-Secret: x',
    'Upgrade: websocket\r\nConnection: upgrade',
  ];
  for (const header of headers)
    expect(await send('GET /none', 'Host: localhost', header), header).toContain('There is no route GET /none');
  expect(await send('CONNECT miniflare-unsafe-internal-capnp-connect', 'Host: localhost')).toBe('');
});

test('any Host header reaches the Worker', async () => {
  for (const host of ['crawl.example.com', '[::1]:80', 'cron.edgecrawl.invalid', 'a/b?', '1.2.3.4.5', ''])
    expect(await send('GET /none', `Host: ${host}`), host).toContain('There is no route GET /none');
});

test('bodies stream both ways, and local commands find the server', async () => {
  const site = app.site({ '/': page('home', '/a'), '/a': page('a') });
  const body = new Blob([JSON.stringify({ seeds: [site.url()], delayMs: 0 })]).stream();
  const headers = { authorization: `Bearer ${app.token}`, 'content-type': 'application/json' };
  const { id } = await (await fetch(`${app.url}/v1/crawls`, { method: 'POST', headers, body, duplex: 'half' })).json();
  await app.completed(id);
  const exported = await (await app.request('GET', `/v1/crawls/${id}/export?format=jsonl`)).text();
  expect(exported.trim().split('\n')).toHaveLength(2);
  expect((await workspace().json('status', id, '--data', app.dataDir)).id).toBe(id);
  expect((await fetch(`${app.url}/v1/crawls`, { method: 'POST', body: 'x'.repeat(3e6) })).status).toBe(401);
});

test('an address that cannot be used is named', async () => {
  await expect(openFrontDoor('127.0.0.1', Number(new URL(app.url).port), null)).rejects.toThrow('is in use');
  expect(explainListenFailure({ code: 'EADDRNOTAVAIL' }, '192.0.2.1', 80).message).toContain('not an address of this');
  expect(hostAddress('[::1]')).toBe('::1');
  for (const bad of ['', '0', '127.0.0.1:80', 'http://a']) expect(() => hostAddress(bad)).toThrow('IP address');
});
