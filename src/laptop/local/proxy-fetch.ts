// The command line's own requests, to a server that may lie beyond the proxy.
import type { Dispatcher } from 'undici';
import { isAlwaysDirect, readProxies } from './proxies.ts';

const dispatchers = new Map<string, Dispatcher>();

export async function fetchByProxy(address: string, init: RequestInit): Promise<Response> {
  const url = new URL(address);
  const proxy = isAlwaysDirect(url) ? undefined : readProxies()?.(url);
  if (!proxy) return fetch(address, init);
  // Loading undici would slow every command's start.
  const [{ Dispatcher1Wrapper }, { agentFor, describeProxyFailure }] = await Promise.all([
    import('undici'),
    import('./proxy-agent.ts'),
  ]);
  // Node's own fetch is an older undici.
  const dispatcher = dispatchers.get(proxy.variable) ?? new Dispatcher1Wrapper(agentFor(proxy));
  dispatchers.set(proxy.variable, dispatcher);
  return fetch(url, { ...init, dispatcher } as unknown as RequestInit).catch((error: Error) => {
    let cause = error;
    while (cause.cause instanceof Error) cause = cause.cause;
    throw new Error(describeProxyFailure(proxy, cause));
  });
}
