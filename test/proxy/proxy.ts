import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';

export const CERTIFICATE = join(import.meta.dirname, 'secure.test.pem');

/** A forward proxy that wants a login, tunnels only to port 443 as Squid does, and leads every name to `target`. */
export async function startProxy(target: string, login: string) {
  const seen: string[] = [];
  const pem = readFileSync(CERTIFICATE);
  const admits = ({ headers }) => headers['proxy-authorization'] === `Basic ${Buffer.from(login).toString('base64')}`;
  const pass = (incoming, response, path: string, scheme: string) => {
    const { 'proxy-authorization': _login, ...rest } = incoming.headers;
    const headers = { ...(scheme === 'http' ? rest : incoming.headers), 'x-forwarded-proto': scheme };
    const onward = request(`http://${target}`, { path, method: incoming.method, headers }, (answer) => {
      answer.on('error', () => response.destroy()).pipe(response.writeHead(answer.statusCode, answer.rawHeaders));
    });
    response.once('close', () => onward.destroy());
    incoming.pipe(onward).on('error', () => response.destroy());
  };
  const tunnelled = createServer((incoming, response) => pass(incoming, response, incoming.url, 'https'));
  const server = createServer((incoming, response) => {
    seen.push(`${incoming.method} ${incoming.url}`);
    if (!admits(incoming)) return void response.writeHead(407).end('Sign in');
    if (incoming.url.includes('denied'))
      return void response.writeHead(403, { 'x-squid-error': 'ERR_ACCESS_DENIED 0' }).end('No');
    pass(incoming, response, incoming.url.replace(/^http:\/\/[^/]+/, ''), 'http');
  }).on('connect', (incoming, socket) => {
    seen.push(`CONNECT ${incoming.url}`);
    socket.on('error', () => undefined);
    const status = !admits(incoming) ? 407 : incoming.url.endsWith(':443') ? 200 : 403;
    if (status !== 200) return void socket.end(`HTTP/1.1 ${status} No\r\n\r\n`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    tunnelled.emit('connection', new TLSSocket(socket, { isServer: true, key: pem, cert: pem }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, seen, close };
}
