import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, type Crawl, type CrawlRequest, type Page } from '../../src/client/index.ts';
import type { LogEntry } from '../../src/laptop/local/log.ts';
import { type RuntimeOptions, startRuntime } from '../../src/laptop/local/runtime.ts';
import { startWeb, type Web } from './site.ts';
import { until } from './until.ts';
import { GUARDED_MAIN, probeOf, violationsOf } from './worker/probe.ts';

export { gaps, page, redirect, withEtag } from './site.ts';
export { until };

export type App = Awaited<ReturnType<typeof startApp>>;
export type AppOptions = Pick<
  RuntimeOptions,
  'vars' | 'main' | 'tickSeconds' | 'serviceBindings' | 'moreDatabases' | 'browser' | 'host'
> & {
  /** Fills the data folder and the web before the first start. */
  prepare?: (dataDir: string, web: { site: Web['add'] }) => void;
};

/** The real Worker on workerd, held to the deployed limits, with a fresh data folder and a web of its own. */
export async function startApp(options: AppOptions = {}) {
  const dataDir = mkdtempSync(join(tmpdir(), 'edgecrawl-test-'));
  const token = 'token-for-tests';
  const web = await startWeb();
  options.prepare?.(dataDir, { site: web.add });
  const logs: LogEntry[] = [];
  const start = (port = 0) =>
    startRuntime({
      tickSeconds: 1,
      main: GUARDED_MAIN,
      browser: null,
      ...options,
      // As deployed, so that ordinary gaps go through alarms.
      vars: { MAX_SLEEP_SECONDS: '0.72', ...options.vars },
      dataDir,
      port,
      token,
      outbound: { external: { address: web.address, http: { forwardedProtoHeader: 'x-forwarded-proto' } } },
      onLog: (entry) => logs.push(entry),
    });
  let runtime = await start();
  const { url } = runtime;
  const client = new Client({ url, token });

  /** Starts a crawl, with no delay unless one is given. */
  const begin = (request: CrawlRequest): Promise<Crawl> => client.createCrawl({ delayMs: 0, ...request });

  async function completed(id: string, seconds = 60): Promise<Crawl> {
    let crawl: Crawl | undefined;
    const isCompleted = async () => {
      crawl = await client.getCrawl(id);
      return crawl.status === 'completed' && crawl;
    };
    return until(isCompleted, seconds).catch((cause) => {
      const lastLogs = logs.slice(-5).map((entry) => JSON.stringify(entry));
      throw new Error(`Not completed: ${crawl?.status} ${JSON.stringify(crawl?.counts)}\n${lastLogs.join('\n')}`, {
        cause,
      });
    });
  }

  return {
    url,
    token,
    dataDir,
    client,
    logs,
    probe: probeOf(url),
    strays: web.strays,
    site: web.add,
    get miniflare() {
      return runtime.miniflare;
    },
    tick: () => runtime.tick(),
    begin,
    completed,
    crawl: async (request: CrawlRequest, seconds?: number) => completed((await begin(request)).id, seconds),
    pages: (id: string, state?: Page['state']): Promise<Page[]> => Array.fromAsync(client.pages(id, { state })),

    /** Sends the token. Strings and bytes go as they are, anything else as JSON. */
    request(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Response> {
      const sent = new Headers({ authorization: `Bearer ${token}` });
      if (body !== undefined) sent.set('content-type', 'application/json');
      for (const [name, value] of Object.entries(headers)) sent.set(name, value);
      const isRaw = typeof body === 'string' || body instanceof Uint8Array;
      return fetch(url + path, { method, headers: sent, body: isRaw ? (body as string) : JSON.stringify(body) });
    },

    /** Kills workerd, as a crash would, and starts it again on the same data and port. */
    async restart(whileDown?: () => unknown): Promise<void> {
      await runtime.stop();
      await whileDown?.();
      runtime = await start(Number(new URL(url).port));
    },

    /** Throws if the Worker broke a deployed limit at any time. */
    async stop(): Promise<void> {
      const violations = await violationsOf(url, logs);
      await runtime.stop();
      await web.close();
      rmSync(dataDir, { recursive: true, force: true, maxRetries: 3 });
      if (violations.length > 0) throw new Error(`Deployed limits were broken:\n${violations.join('\n')}`);
    },
  };
}
