// Stands in for Browser Run: a POST starts a browser, and a WebSocket drives it. It ends when that closes.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import type { V4ServiceDesignator } from 'miniflare';
import { type WebSocket, WebSocketServer } from 'ws';
import { Chromium } from './chromium.ts';
import { listenOnLoopback } from './loopback.ts';

const KEY_HEADER = 'edgecrawl-key';
/** A browser that nobody connects to is ended. */
const UNCLAIMED_MS = 10_000;

export interface BrowserService {
  /** To be the Worker's `BROWSER`. */
  binding: V4ServiceDesignator;
  close(): Promise<void>;
}

function join(socket: WebSocket, browser: Chromium): void {
  browser.onMessage = (message) => socket.send(message, { binary: false });
  socket.on('message', (message) => browser.send(message as Buffer));
  socket.on('error', () => socket.terminate()).once('close', () => void browser.stop());
  void browser.ended.then(() => socket.close());
}

function explain(program: string, error: Error): string {
  const cause = error.message.split('\n').at(-1)?.slice(0, 200);
  return `${program} did not start (${cause}). Install Chromium or Chrome, or set EDGECRAWL_BROWSER to the path of one.`;
}

export async function startBrowserService(program: string, warn: (message: string) => void): Promise<BrowserService> {
  // Other users of this machine must not get to drive a browser as this one.
  const key = randomUUID();
  const started = new Set<Promise<Chromium>>();
  const unclaimed = new Map<string, Chromium>();

  async function launch(): Promise<string> {
    const starting = Chromium.start(program, warn);
    started.add(starting);
    void starting.then(({ ended }) => ended, String).then(() => started.delete(starting));
    const [browser, sessionId] = [await starting, randomUUID()];
    unclaimed.set(sessionId, browser);
    setTimeout(() => unclaimed.delete(sessionId) && browser.stop(), UNCLAIMED_MS).unref();
    return sessionId;
  }

  const sockets = new WebSocketServer({ noServer: true });
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    if (request.headers[KEY_HEADER] !== key || request.method !== 'POST') return void response.writeHead(403).end();
    launch().then(
      (sessionId) => response.end(JSON.stringify({ sessionId })),
      (error: Error) => response.writeHead(501).end(explain(program, error)),
    );
  });
  server.on('upgrade', (request, stream, head) => {
    const sessionId = request.url?.split('/').at(-1) ?? '';
    const browser = unclaimed.get(sessionId);
    if (request.headers[KEY_HEADER] !== key || !browser) return void stream.destroy();
    sockets.handleUpgrade(request, stream, head, (socket) => {
      unclaimed.delete(sessionId);
      join(socket, browser);
    });
  });
  const address = `127.0.0.1:${await listenOnLoopback(server.unref())}`;
  return {
    binding: { external: { address, http: { injectRequestHeaders: [{ name: KEY_HEADER, value: key }] } } },
    async close() {
      server.close().closeAllConnections();
      await Promise.allSettled([...started].map(async (browser) => (await browser).stop()));
    },
  };
}
