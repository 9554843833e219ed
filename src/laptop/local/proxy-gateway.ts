// workerd cannot open a tunnel through a proxy. So a relay hands such requests to a server in this process, which can.
import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { V4WorkerOptions } from 'miniflare';
import type { ProxyAgent } from 'undici';
import { listenOnLoopback } from './loopback.ts';
import type { ProxyChooser, ProxyServer } from './proxies.ts';
import { agentFor, describeProxyFailure, nameOf } from './proxy-agent.ts';

const HEADER = { key: 'edgecrawl-key', scheme: 'edgecrawl-scheme', ask: 'edgecrawl-route', fault: 'edgecrawl-fault' };
/** These concern one connection, and are not passed on. */
const OF_ONE_HOP =
  /^(?:connection|keep-alive|proxy-(?:connection|authorization)|te|transfer-encoding|upgrade|expect)$/i;
const MAX_HEADER_BYTES = 1 << 20;

/** It asks once about each origin, so what goes direct never leaves workerd. A proxy's fault is thrown, as a network's is. */
const RELAY = `
const isDirect = new Map();
export default {
  async fetch(request, { GATEWAY }) {
    const { origin } = new URL(request.url);
    if (!isDirect.has(origin)) {
      const answer = await GATEWAY.fetch(origin, { headers: { '${HEADER.ask}': '?' } });
      const route = await answer.text();
      if (isDirect.size > 50000) isDirect.clear();
      isDirect.set(origin, route === 'direct');
    }
    if (isDirect.get(origin)) return fetch(request);
    const response = await GATEWAY.fetch(request);
    const fault = response.headers.get('${HEADER.fault}');
    if (fault) throw new Error(decodeURIComponent(fault));
    return response;
  },
};`;

export interface Gateway {
  /** To be the Worker's outbound service. */
  relay: V4WorkerOptions;
  close(): Promise<void>;
}

/** Names and values in turn, as they were sent. */
function endToEnd(raw: string[]): string[] {
  const isPassed = (name = ''): boolean =>
    !OF_ONE_HOP.test(name) && !Object.values(HEADER).includes(name.toLowerCase());
  return raw.filter((_, place) => isPassed(raw[place - (place % 2)]));
}

/** Over plain http a proxy's error page comes in the site's place. Squid marks its own, as does RFC 9209. */
function isProxyError(status: number, raw: string[]): boolean {
  const lines = raw.map((name, place) => (place % 2 === 0 ? `${name}: ${raw[place + 1]}` : ''));
  return status >= 400 && lines.some((line) => /^(?:x-squid-error:|proxy-status:.*;\s*error=)/i.test(line));
}

async function forward(
  { origin }: URL,
  proxy: ProxyServer,
  agent: ProxyAgent,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const fail = (message: string): void =>
    void response.writeHead(502, { [HEADER.fault]: encodeURIComponent(message) }).end();
  const left = new AbortController();
  response.once('close', () => left.abort());
  try {
    const { statusCode, headers, body } = await agent.request({
      origin,
      path: request.url ?? '/',
      method: request.method ?? 'GET',
      headers: endToEnd(request.rawHeaders),
      body: await buffer(request),
      signal: left.signal,
      responseHeaders: 'raw',
    });
    const raw = headers as unknown as string[];
    if (origin.startsWith('http:') && isProxyError(statusCode, raw)) {
      await body.dump();
      return fail(`${nameOf(proxy)} answered ${statusCode} in the site's place.`);
    }
    response.sendDate = false;
    // This sends the headers now, byte for byte. `flushHeaders` would encode them as UTF-8 a second time.
    response.writeHead(statusCode, endToEnd(raw)).write(Buffer.alloc(0));
    await pipeline(body, response);
  } catch (error) {
    if (response.headersSent) response.destroy();
    else fail(describeProxyFailure(proxy, error));
  }
}

export async function startGateway(proxyFor: ProxyChooser, compatibilityDate: string): Promise<Gateway> {
  // Other users of this machine must not get to use the proxy's login.
  const key = randomUUID();
  const agents = new Map<ProxyServer, ProxyAgent>();
  const server = createServer({ keepAliveTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES }, (request, response) => {
    const { headers } = request;
    const url = URL.parse(`${headers[HEADER.scheme]}://${headers.host}`);
    if (headers[HEADER.key] !== key || !url) return void response.writeHead(403).end();
    const proxy = proxyFor(url);
    if (!proxy || headers[HEADER.ask]) return void response.end(proxy ? 'proxy' : 'direct');
    const agent = agents.get(proxy) ?? agentFor(proxy);
    agents.set(proxy, agent);
    void forward(url, proxy, agent, request, response);
  });
  const address = `127.0.0.1:${await listenOnLoopback(server.unref())}`;
  const http = { forwardedProtoHeader: HEADER.scheme, injectRequestHeaders: [{ name: HEADER.key, value: key }] };
  return {
    relay: {
      name: 'outbound',
      modules: true,
      script: RELAY,
      compatibilityDate,
      serviceBindings: { GATEWAY: { external: { address, http } } },
      stripCfConnectingIp: false,
    },
    async close() {
      server.close().closeAllConnections();
      await Promise.all([...agents.values()].map((agent) => agent.destroy()));
    },
  };
}
