// DNS over HTTPS, by RFC 8484.
import { decode, encode, RECURSION_DESIRED } from 'dns-packet';
import type { Context } from '../../store/context.ts';

const TIMEOUT_MS = 3000;
const TTL_SECONDS = { least: 1, most: 86_400, unstated: 60 };
const NAMES_KEPT = 20_000;
const RCODE = { mask: 0xf, ok: 0, noSuchName: 3 };

interface Lookup {
  /** Sorted. None if the name does not exist. */
  addresses: string[];
  expiresAt: number;
}

const cache = new Map<string, Lookup>();

async function ask(context: Context, name: string, type: 'A' | 'AAAA'): Promise<Lookup & { exists: boolean }> {
  const query = encode({ type: 'query', flags: RECURSION_DESIRED, questions: [{ type, name }] });
  const url = new URL(context.settings.dnsUrl);
  url.searchParams.set('dns', query.toString('base64url'));
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
  try {
    context.fetches++;
    const response = await fetch(url, { headers: { accept: 'application/dns-message' }, signal: controller.signal });
    const body = Buffer.from(await response.arrayBuffer());
    if (!response.ok) throw new Error(`the resolver answered ${response.status}`);
    const { flags = 0, answers = [], authorities = [] } = decode(body);
    const code = flags & RCODE.mask;
    if (code !== RCODE.ok && code !== RCODE.noSuchName) throw new Error(`the resolver gave the response code ${code}`);
    const ttls = [...answers, ...authorities].flatMap((record) => ('ttl' in record ? (record.ttl ?? []) : []));
    const ttl = Math.max(
      TTL_SECONDS.least,
      ttls.length > 0 ? Math.min(TTL_SECONDS.most, ...ttls) : TTL_SECONDS.unstated,
    );
    const addresses = answers.flatMap((record) => (record.type === type ? [record.data as string] : []));
    return { addresses: addresses.sort(), expiresAt: Date.now() + ttl * 1000, exists: code === RCODE.ok };
  } finally {
    clearTimeout(timer);
  }
}

/** A name's addresses: IPv4, or IPv6 if it has no other. It throws if the resolver gives no answer. */
export async function addressesOf(context: Context, hostname: string): Promise<string[]> {
  if (/^(\[.*\]|[\d.]+)$/.test(hostname)) return [hostname.replace(/[[\]]/g, '')];
  const known = cache.get(hostname);
  if (known && known.expiresAt > Date.now()) return known.addresses;
  const first = await ask(context, hostname, 'A');
  const lookup = first.exists && first.addresses.length === 0 ? await ask(context, hostname, 'AAAA') : first;
  if (cache.size >= NAMES_KEPT) cache.clear();
  cache.set(hostname, lookup);
  return lookup.addresses;
}
