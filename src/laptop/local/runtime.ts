import { resolve } from 'node:path';
import { convertV4MiniflareOptions, type Miniflare, type V4ServiceDesignator, type V4WorkerOptions } from 'miniflare';
import { type BrowserService, startBrowserService } from './browser-service.ts';
import { bundleWorker } from './bundle.ts';
import { PACKAGE_ROOT, readConfig, workerSettings } from './config.ts';
import { cronTrigger, repeat } from './cron.ts';
import { DataFolder, RESTORED_AT_FILE } from './data-folder.ts';
import { findBrowser } from './find-browser.ts';
import { type FrontDoor, openFrontDoor, portInUse } from './front-door.ts';
import { serveHolds } from './hold.ts';
import { type LogEntry, logTo, toLogEntry } from './log.ts';
import { liveHostLimit } from './open-files.ts';
import { readProxies } from './proxies.ts';
import { type Gateway, startGateway } from './proxy-gateway.ts';
import { createMiniflare, suspendWorkerd } from './workerd.ts';

/** Nothing is billed locally, so results show sooner, short gaps need no alarm, and lost work is looked for sooner. */
const LOCAL_VARS = { MAX_RUN_SECONDS: '1.5', MAX_SLEEP_SECONDS: '2', AUDIT_SECONDS: '5' };
const VAR_PREFIX = 'EDGECRAWL_VAR_';

export interface RuntimeOptions {
  dataDir: string;
  /** An address to listen on, where only the Worker is reachable. By default miniflare itself listens, on 127.0.0.1. */
  host?: string;
  /** 0, the default, takes any free port. */
  port?: number;
  /** By default one is made and kept in `dataDir`. */
  token?: string;
  tickSeconds?: number;
  vars?: Record<string, string>;
  /** Another entry point than wrangler.toml's, relative to the package. */
  main?: string;
  /** Where the Worker's `fetch` goes. By default to public and private addresses, through any proxy that the environment names. */
  outbound?: V4ServiceDesignator;
  serviceBindings?: Record<string, V4ServiceDesignator>;
  /** The program that renders pages, or null for none. By default the one that is installed. */
  browser?: string | null;
  /** D1 bindings to add to wrangler.toml's. */
  moreDatabases?: string[];
  /** Sees each entry that goes to the log file. */
  onLog?: (entry: LogEntry) => void;
}

export interface Runtime {
  url: string;
  token: string;
  logFile: string;
  miniflare: Miniflare;
  /** Fires the cron handler now, and waits for it. */
  tick(): Promise<void>;
  stop(): Promise<void>;
}

/** Runs the Worker on local workerd. Throws `FolderInUseError` if another runtime holds `dataDir`. */
export async function startRuntime(options: RuntimeOptions): Promise<Runtime> {
  const folder = new DataFolder(options.dataDir);
  const unlock = folder.lock();
  let gateway: Gateway | undefined;
  let browsers: BrowserService | undefined;
  const release = async (): Promise<void> => {
    unlock();
    await Promise.all([gateway?.close(), browsers?.close()]);
  };
  try {
    const proxies = options.outbound ? null : readProxies();
    gateway = proxies ? await startGateway(proxies, readConfig().compatibility_date) : undefined;
    const program = options.browser === undefined ? findBrowser() : options.browser;
    const warn = (message: string): void => logTo(folder.logFile)(toLogEntry('warn', message));
    browsers = program ? await startBrowserService(program, warn) : undefined;
    const serviceBindings = { ...(browsers && { BROWSER: browsers.binding }), ...options.serviceBindings };
    return await startIn(folder, { ...options, serviceBindings }, gateway, release);
  } catch (error) {
    await release();
    throw explainStartFailure(error, options.port);
  }
}

async function startIn(
  folder: DataFolder,
  options: RuntimeOptions,
  gateway: Gateway | undefined,
  release: () => Promise<void>,
): Promise<Runtime> {
  const config = readConfig();
  for (const binding of options.moreDatabases ?? []) config.d1_databases.push({ binding, database_name: binding });
  const token = options.token || folder.secret('token');
  const cron = cronTrigger(config);
  const writeLog = logTo(folder.logFile);
  let stopping: Promise<void> | undefined;
  const log = (level: string, line: string): void => {
    if (stopping) return;
    const entry = toLogEntry(level, line);
    writeLog(entry);
    options.onLog?.(entry);
  };

  const relay = options.outbound ? relayTo(options.outbound, config.compatibility_date) : gateway?.relay;
  const worker = {
    ...workerSettings(config, folder.secret('state/bucket-secret')),
    modulesRoot: PACKAGE_ROOT,
    modules: await bundleWorker(resolve(PACKAGE_ROOT, options.main ?? config.main), config),
    bindings: {
      ...config.vars,
      LOCAL: 'true',
      ...LOCAL_VARS,
      MAX_BROWSERS: '1',
      MAX_LIVE_HOSTS: String(liveHostLimit()),
      RESTORED_AT: folder.read(RESTORED_AT_FILE) ?? '',
      ...varsFromEnvironment(),
      ...options.vars,
      EDGECRAWL_TOKEN: token,
    },
    outboundService: relay?.name,
    serviceBindings: options.serviceBindings,
    // Otherwise every site is told that the request comes from a Worker on example.com.
    stripCfConnectingIp: false,
    unsafeDirectSockets: options.host ? [{ host: '127.0.0.1', port: 0 }] : [],
  };
  const miniflare = createMiniflare(
    convertV4MiniflareOptions({
      host: '127.0.0.1',
      port: options.host ? 0 : (options.port ?? 0),
      cf: false,
      logRequests: false,
      resourcePersistencePath: folder.stateDir,
      handleStructuredLogs: ({ level, message }) => log(level, message),
      unsafeHandleRuntimeRestart: () => log('error', 'workerd crashed and was restarted'),
      workers: [worker, cron.worker, ...(relay ? [relay] : [])],
    }),
  );
  let door: FrontDoor | undefined;
  const listen = async (): Promise<string> => {
    const { origin } = await miniflare.ready;
    const workerUrl = (): Promise<URL> => miniflare.unsafeGetDirectURL(config.name);
    if (options.host) door = await openFrontDoor(options.host, options.port ?? 0, workerUrl);
    return origin;
  };
  const url = await listen().catch(async (error: unknown) => {
    // Disposing rethrows the same failure once it has cleaned up.
    await miniflare.dispose().catch(() => undefined);
    throw error;
  });

  const tick = (): Promise<void> => cron.fire(miniflare);
  const stopTicking = repeat(options.tickSeconds ?? 60, () => tick().catch((error) => log('error', String(error))));
  // Windows has no signal that stops a process.
  const holds = process.platform === 'win32' ? undefined : await serveHolds(suspendWorkerd);
  folder.announce({ url, token, pid: process.pid, hold: holds?.address });
  return {
    url: door?.url ?? url,
    token,
    logFile: folder.logFile,
    miniflare,
    tick,
    stop() {
      stopTicking();
      holds?.close();
      stopping ??= Promise.all([door?.close(), miniflare.dispose()])
        .then(() => undefined)
        .finally(release);
      return stopping;
    },
  };
}

/** A Worker can be bound to any kind of service, but its outbound service cannot be, for one, a proxy server. */
function relayTo(service: V4ServiceDesignator, compatibilityDate: string): V4WorkerOptions {
  const script = 'export default { fetch: (request, env) => env.NEXT.fetch(request) };';
  return { name: 'outbound', modules: true, script, compatibilityDate, serviceBindings: { NEXT: service } };
}

function varsFromEnvironment(): Record<string, string> {
  const entries = Object.entries(process.env).filter(([name]) => name.startsWith(VAR_PREFIX));
  return Object.fromEntries(entries.map(([name, value = '']) => [name.slice(VAR_PREFIX.length), value]));
}

function explainStartFailure(error: unknown, port: number | undefined): unknown {
  if ((error as { code?: string }).code !== 'ERR_ADDRESS_IN_USE') return error;
  return portInUse(port);
}
