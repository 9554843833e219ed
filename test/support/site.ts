import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Visit {
  url: string;
  /** Path and query. */
  path: string;
  method: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** By `performance.now()`. `endedAt` is infinite while the response is open. */
  startedAt: number;
  endedAt: number;
}

/** A string is an HTML page, or plain text for a path that ends in `.txt`. Bodies are sent byte for byte. */
export type Reply = string | { status?: number; headers?: OutgoingHttpHeaders; body?: string | Uint8Array };
/** Returning nothing gives a 404, unless the handler has begun or destroyed `response`, which is then its own. */
export type Handler = (visit: Visit, response: ServerResponse) => Reply | undefined | Promise<Reply | undefined>;
/** Looked up by path and query, then by path, then as `*`. */
export type Routes = Record<string, Reply | Handler> | Handler;

export interface SiteOptions {
  /** Any name or address, with a port if wanted. By default `a1.test`, `a2.test` and so on. */
  hostname?: string;
  https?: boolean;
  latencyMs?: number;
}

export class Site {
  readonly origin: string;
  readonly hostname: string;
  readonly requests: Visit[] = [];
  /** May be edited or replaced while the site runs. */
  routes: Routes;
  latencyMs: number;

  constructor(origin: string, routes: Routes, latencyMs = 0) {
    ({ origin: this.origin, hostname: this.hostname } = new URL(origin));
    this.routes = routes;
    this.latencyMs = latencyMs;
  }

  url(path = '/'): string {
    return this.origin + path;
  }

  /** The paths requested, in order, without robots.txt and the sitemaps that are guessed. */
  paths(): string[] {
    return this.requests
      .map(({ path }) => path)
      .filter((path) => path !== '/robots.txt' && !path.endsWith('/sitemap.xml'));
  }

  hits(path: string): number {
    return this.requests.filter((visit) => visit.path === path).length;
  }

  async answer(visit: Visit, response: ServerResponse): Promise<void> {
    this.requests.push(visit);
    response.once('close', () => {
      visit.endedAt = Math.min(visit.endedAt, performance.now());
    });
    if (this.latencyMs > 0) await sleep(this.latencyMs);
    const { pathname } = new URL(visit.url);
    const { routes } = this;
    const route = typeof routes === 'function' ? routes : (routes[visit.path] ?? routes[pathname] ?? routes['*']);
    const reply = typeof route === 'function' ? await route(visit, response) : route;
    if (response.headersSent || response.destroyed) return;

    const whole = typeof reply === 'string' ? { body: reply } : (reply ?? { status: 404, body: 'Not found' });
    response.statusCode = whole.status ?? 200;
    response.setHeader('content-type', `text/${pathname.endsWith('.txt') ? 'plain' : 'html'}; charset=utf-8`);
    for (const [name, value] of Object.entries(whole.headers ?? {})) {
      if (value === undefined) response.removeHeader(name);
      else response.setHeader(name, value);
    }
    // Taken before the last byte leaves, so that a busy test process cannot make a gap look shorter than it was.
    visit.endedAt = performance.now();
    response.end(whole.body);
  }
}

export interface Web {
  /** `127.0.0.1:PORT`. */
  address: string;
  /** URLs that were asked for and that no site answers. */
  strays: string[];
  add(routes: Routes, options?: SiteOptions): Site;
  close(): Promise<void>;
}

/**
 * One HTTP server on 127.0.0.1 that stands in for the whole web. workerd uses it as its proxy, so a site can have
 * any name, nothing leaves the machine, and a request for an unknown name has its connection dropped.
 */
export async function startWeb(): Promise<Web> {
  const sites = new Map<string, Site>();
  const strays: string[] = [];
  const server = createServer({ keepAliveTimeout: 0, maxHeaderSize: 1 << 20 }, async (request, response) => {
    const startedAt = performance.now();
    const { url: path = '/', method = 'GET', headers } = request;
    const url = `${headers['x-forwarded-proto'] ?? 'http'}://${headers.host}${path}`;
    const site = sites.get(new URL(url).origin);
    const body = await buffer(request).catch(() => undefined);
    if (!site) strays.push(url);
    if (!site || !body) return void response.destroy();
    await site.answer({ url, path, method, headers, body: body.toString(), startedAt, endedAt: Infinity }, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  let named = 0;
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    strays,
    add(routes, { hostname = `a${++named}.test`, https = false, latencyMs } = {}) {
      const site = new Site(`${https ? 'https' : 'http'}://${hostname}`, routes, latencyMs);
      sites.set(site.origin, site);
      return site;
    },
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

/** A site at its real address, for a crawler in another process. */
export async function startLoopbackSite(routes: Routes, latencyMs = 0): Promise<Site & Pick<Web, 'close'>> {
  const web = await startWeb();
  return Object.assign(web.add(routes, { hostname: web.address, latencyMs }), { close: web.close });
}

/** An HTML page with a title, text of its own, and links. */
export function page(title: string, ...links: string[]): string {
  const anchors = links.map((href) => `<a href="${href}">link</a>`).join(' ');
  return `<!doctype html><title>${title}</title><main><p>All about ${title}.</p></main><nav>${anchors}</nav>`;
}

export function redirect(location: string, status = 302): Reply {
  return { status, headers: { location } };
}

/** Milliseconds from the end of each response to the next request, over these sites. Negative if they overlapped. */
export function gaps(...sites: Site[]): number[] {
  const visits = sites.flatMap((site) => site.requests).sort((a, b) => a.startedAt - b.startedAt);
  return visits.slice(1).map((visit, index) => visit.startedAt - (visits[index] as Visit).endedAt);
}

/** A page that answers 304 to a conditional request. */
export const withEtag =
  (body: string): Handler =>
  ({ headers }) =>
    headers['if-none-match'] === '"same"' ? { status: 304 } : { headers: { etag: '"same"' }, body };
