// Talks to a proxy, and tells its faults from a site's.
import { createSecureContext, getCACertificates } from 'node:tls';
import { ProxyAgent } from 'undici';
import type { ProxyServer } from './proxies.ts';

export function agentFor({ origin, authorization }: ProxyServer): ProxyAgent {
  // workerd trusts the system's authorities, where a company's own usually is. Node by itself does not.
  const secureContext = createSecureContext({ ca: [...getCACertificates('default'), ...getCACertificates('system')] });
  return new ProxyAgent({
    uri: origin,
    token: authorization,
    requestTls: { secureContext },
    proxyTls: { secureContext },
    allowH2: false,
    // Whoever asks has a time-out of their own.
    connectTimeout: 0,
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}

export const nameOf = ({ origin, variable }: ProxyServer): string => `The proxy ${origin} (${variable})`;

export function describeProxyFailure(proxy: ProxyServer, error: unknown): string {
  // A name with several addresses fails once for each.
  const { message, code, syscall } = (
    error instanceof AggregateError ? error.errors[0] : error
  ) as NodeJS.ErrnoException;
  if (syscall === 'connect' || syscall === 'getaddrinfo') return `${nameOf(proxy)} cannot be reached: ${code}.`;
  // undici has the status nowhere else.
  const [, status] = /^Proxy [\w ]+\((\d{3})\)/.exec(message) ?? [];
  if (status === '407')
    return proxy.authorization
      ? `${nameOf(proxy)} refused the user name and password (407).`
      : `${nameOf(proxy)} wants a login (407). Put user:password@ before its address.`;
  if (status) return `${nameOf(proxy)} would not connect to the site (${status}).`;
  return `${nameOf(proxy)} brought no answer: ${message.trim()}`;
}
