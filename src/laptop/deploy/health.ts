import { setTimeout as sleep } from 'node:timers/promises';
import { Client, type Health } from '../../client/index.ts';
import { fetchByProxy } from '../local/proxy-fetch.ts';

const PAUSE_MS = 2000;
const LEAST_REQUEST_MS = 10_000;

/**
 * Asks /healthz, which applies both schemas, until all is well or the time is up: a new address or binding takes a
 * while to work. Returns the Worker's last answer, if it gave one.
 */
export async function waitForHealth(url: string, seconds: number, signal: AbortSignal): Promise<Health | undefined> {
  const deadline = Date.now() + seconds * 1000;
  let health: Health | undefined;
  for (;;) {
    const timeout = AbortSignal.timeout(Math.max(LEAST_REQUEST_MS, deadline - Date.now()));
    health = (await ask(url, AbortSignal.any([signal, timeout]))) ?? health;
    signal.throwIfAborted();
    if (health?.ok || Date.now() + PAUSE_MS > deadline) return health;
    await sleep(PAUSE_MS, undefined, { signal });
  }
}

async function ask(url: string, signal: AbortSignal): Promise<Health | undefined> {
  try {
    const client = new Client({
      url,
      fetch: (address, init) => fetchByProxy(address, { ...init, signal, redirect: 'error' }),
    });
    const health = await client.health();
    // Something else may answer at that address until the Worker does.
    return typeof health.hasToken === 'boolean' ? health : undefined;
  } catch {
    return undefined;
  }
}
