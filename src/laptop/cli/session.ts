import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { ApiError, Client } from '../../client/index.ts';
import { DataFolder, FolderInUseError } from '../local/data-folder.ts';
import { diskProblemOf } from '../local/disk.ts';
import { fetchByProxy } from '../local/proxy-fetch.ts';
import type { Runtime } from '../local/runtime.ts';
import { UsageError } from './exit.ts';
import { pairs } from './parse.ts';

export const DEFAULT_DATA_DIR = '.edgecrawl';
/** Often enough that work lost with the last process is found within seconds. */
const TICK_SECONDS = 1;
const OWNER_WAIT_MS = 60_000;
const RETRIES = 4;

export interface SessionFlags {
  data: string;
  var?: Record<string, string>;
  server?: string;
  json?: boolean;
}

export function addDataFlag(command: Command): Command {
  return command.option('--data <dir>', 'folder for local state', DEFAULT_DATA_DIR);
}

export function addRuntimeFlags(command: Command): Command {
  return addDataFlag(command).option(
    '--var <name=value>',
    'set a variable of the local Worker; repeatable',
    pairs('='),
  );
}

export function addSessionFlags(command: Command): Command {
  return addRuntimeFlags(command)
    .addOption(
      new Option('--server <url>', 'use a running server, with the token in EDGECRAWL_TOKEN').env('EDGECRAWL_URL'),
    )
    .option('--json', 'print the result as JSON');
}

export function givenToken(): string | undefined {
  const token = process.env.EDGECRAWL_TOKEN?.trim();
  if (token && /[^\t\x20-\x7e\xa0-\xff]/.test(token))
    throw new UsageError('EDGECRAWL_TOKEN holds a line break, or another character that a header cannot carry');
  return token;
}

export async function withSession(flags: SessionFlags, task: (session: Session) => Promise<void>): Promise<void> {
  const session = new Session(flags);
  try {
    await task(session);
  } catch (error) {
    // The Worker's own errors do not name a full disk.
    const isExplained = error instanceof UsageError || (error instanceof ApiError && error.status < 500);
    throw (!isExplained && session.diskProblem()) || error;
  } finally {
    await session.close();
  }
}

interface Endpoint {
  url: string;
  token?: string;
}

/**
 * A command's way to the API: the server named, else the process that holds the data folder, else a runtime of its own.
 * It connects on first use and again after a lost connection, which is how a command takes over from one that left.
 */
export class Session {
  readonly client: Client = new Client({ url: '', fetch: (path, init) => this.#fetch(path, init) });
  readonly flags: SessionFlags;
  #endpoint: Promise<Endpoint> | undefined;
  #runtime: Runtime | undefined;

  constructor(flags: SessionFlags) {
    this.flags = flags;
  }

  /** True if the Worker runs in this process, and so stops with it. */
  get isEmbedded(): boolean {
    return this.#runtime !== undefined;
  }

  /** Null if the data folder has room, or is not in use. */
  diskProblem(): Error | null {
    const problem = this.flags.server ? null : diskProblemOf(this.flags.data);
    return problem === null ? null : new Error(`${problem} Free some space, then run the same command again.`);
  }

  async close(): Promise<void> {
    await this.#runtime?.stop();
  }

  async #fetch(path: string, init: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    const isRepeatable = init.method === 'GET' || headers.has('idempotency-key');
    for (let attempt = 0; ; attempt++) {
      this.#endpoint ??= this.#connect();
      const { url, token } = await this.#endpoint;
      if (token) headers.set('authorization', `Bearer ${token}`);
      try {
        const response = await fetchByProxy(url + path, { ...init, headers });
        if (response.status < 500 || !isRepeatable || attempt === RETRIES) return response;
        await response.body?.cancel();
      } catch (error) {
        const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
        if (attempt === RETRIES || !(isRepeatable || cause.code === 'ECONNREFUSED')) {
          throw new Error(`cannot reach ${url}: ${cause.message || cause.code}`);
        }
        this.#endpoint = undefined;
      }
      await sleep(200 * 2 ** attempt);
    }
  }

  async #connect(): Promise<Endpoint> {
    const { server, data, var: vars } = this.flags;
    const token = givenToken();
    if (server) return { url: serverUrl(server), token };

    const { startRuntime } = await import('../local/runtime.ts');
    for (const deadline = Date.now() + OWNER_WAIT_MS; ; await sleep(100)) {
      try {
        this.#runtime ??= await startRuntime({ dataDir: data, token, vars, tickSeconds: TICK_SECONDS });
        return this.#runtime;
      } catch (error) {
        if (!(error instanceof FolderInUseError) || Date.now() > deadline) throw error;
        const owner = new DataFolder(data).owner();
        if (owner) return owner;
      }
    }
  }
}

/** Without the user name, password, query and fragment, which are never sent, and may be secret. */
export function serverUrl(text: string): string {
  const url = URL.parse(text);
  // The text is not shown, since it may hold a password, or be the token.
  if (!url || !/^https?:$/.test(url.protocol) || (url.pathname + url.search + url.hash).includes('@'))
    throw new UsageError('--server and EDGECRAWL_URL take an http:// or https:// address, such as https://example.com');
  return url.origin + url.pathname.replace(/\/+$/, '');
}
