// The process that serves the sites, each on its own loopback address, and notes what they see.
import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../machine.ts';
import { contentOf } from './content.ts';
import type { Content, SiteMessage, SiteSpec, Traffic } from './spec.ts';

const ROBOTS = Buffer.from('User-agent: *\nDisallow: /private/\n');
const ETAG = '"unchanged"';
const NOT_FOUND = Buffer.from('Not found\n');

const spec: SiteSpec = JSON.parse(process.argv[2] ?? '');
const traffic: Traffic = {
  firstRequestAt: null,
  requests: 0,
  pages: 0,
  notModified: 0,
  outsideRequests: 0,
  leastGapMs: null,
  peakConnections: 0,
};

const tell = (message: SiteMessage): void => void process.send?.(message);

async function listen(address: string): Promise<{ server: Server; origin: string }> {
  const server = createServer({ keepAliveTimeout: 120_000 }).listen(0, address);
  await once(server, 'listening');
  return { server, origin: `http://${address}:${(server.address() as AddressInfo).port}` };
}

function answer(response: ServerResponse, status: number, type: string, body: Buffer): void {
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, 'content-length': body.length }).end(body);
}

function serve(server: Server, host: number, content: Content): void {
  const served = new Set<string>();
  let connections = 0;
  let inFlight = 0;
  let lastEnd: number | undefined;

  const respond = (path: string, response: ServerResponse): void => {
    const body = content.body(host, path);
    const resource = content.resource?.(path);
    inFlight--;
    lastEnd = performance.now();
    if (body && spec.hasEtags) response.setHeader('etag', ETAG);
    if (body && response.req.headers['if-none-match'] === ETAG) {
      traffic.notModified++;
      response.writeHead(304).end();
    } else if (body) answer(response, 200, 'text/html', body);
    else if (resource) answer(response, 200, resource.type, resource.body);
    else if (path === '/robots.txt') answer(response, 200, 'text/plain', ROBOTS);
    else answer(response, 404, 'text/plain', NOT_FOUND);
    if (!body || served.has(path)) return;
    served.add(path);
    if (++traffic.pages === spec.hosts * content.paths.length) tell({ type: 'all-served' });
  };

  server.on('connection', (socket) => {
    traffic.peakConnections = Math.max(traffic.peakConnections, ++connections);
    socket.once('close', () => connections--);
  });
  server.on('request', ({ url = '' }, response) => {
    traffic.firstRequestAt ??= Date.now();
    traffic.requests++;
    if (inFlight++ > 0) traffic.leastGapMs = 0;
    else if (lastEnd) traffic.leastGapMs = Math.min(traffic.leastGapMs ?? Infinity, performance.now() - lastEnd);
    if (spec.latencyMs > 0) setTimeout(respond, spec.latencyMs, url, response);
    else respond(url, response);
  });
}

process.on('disconnect', () => process.exit());
process.on('message', () => tell({ type: 'traffic', traffic }));

const addressOf = (host: number): string => `127.1.${Math.floor(host / 250)}.${(host % 250) + 1}`;
const listeners = await Promise.all(
  Array.from({ length: spec.hosts }, (_, host) => listen(addressOf((spec.firstHost ?? 0) + host))),
).catch((error: unknown) => tell({ type: 'cannot-listen', cause: messageOf(error) }));
if (listeners) {
  const outside = await listen('127.2.0.1');
  outside.server.on('request', (_request, response) => {
    traffic.outsideRequests++;
    answer(response, 404, 'text/plain', NOT_FOUND);
  });
  const addresses = { origins: listeners.map(({ origin }) => origin), outside: outside.origin };
  const content = contentOf(spec, addresses);
  for (const [host, { server }] of listeners.entries()) serve(server, host, content);
  tell({ type: 'listening', addresses });
}
