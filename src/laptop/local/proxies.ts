// Which proxy the environment names for a URL, read as curl reads it, with the wildcards of Windows and Java.
import { BlockList, isIP } from 'node:net';
import { unescape as decode } from 'node:querystring';
import { domainToASCII } from 'node:url';

const ALWAYS_DIRECT = ['localhost', '127.0.0.1', '::1'];

export interface ProxyServer {
  /** With no user name or password, so it may be shown. */
  origin: string;
  /** The variable that names it. */
  variable: string;
  authorization?: string;
}

/** Answers nothing for a URL that goes direct. */
export type ProxyChooser = (url: URL) => ProxyServer | undefined;

type Environment = Record<string, string | undefined>;

function lookUp(env: Environment, name: string): { variable: string; value: string } | undefined {
  const both = [name, name.toUpperCase()].map((variable) => ({ variable, value: env[variable]?.trim() ?? '' }));
  return both.find(({ value }) => value !== '');
}

function proxyIn(env: Environment, name: string): ProxyServer | undefined {
  const { variable, value } = lookUp(env, name) ?? {};
  if (!variable || !value) return undefined;
  // A URL parser would end the login at a `#` or `/` in the password, and take part of it for the host.
  const [, scheme = 'http', login, address] = /^(?:([a-z\d]+):\/\/)?(?:(.*)@)?(.*)$/is.exec(value) ?? [];
  const url = /^https?$/i.test(scheme) ? URL.parse(`${scheme}://${address}`) : null;
  // The value is not shown, since it may hold a password.
  if (url?.pathname !== '/')
    throw new Error(
      `${variable} must name an http or https proxy, such as http://user:password@proxy.example.com:3128`,
    );
  const pair = login && decode(login.includes(':') ? login : `${login}:`);
  return { origin: url.origin, variable, authorization: pair && `Basic ${Buffer.from(pair).toString('base64')}` };
}

const bare = (hostname: string): string => hostname.replace(/^\[|\]$|\.$/g, '');
const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** A `*` stands for any text. `10.*` is meant for addresses, so it leaves out a name such as 10.example.com. */
function wildcardTestOf(pattern: string): (host: string) => boolean {
  const isOfAddresses = /^[\d.*]+$/.test(pattern) ? /\d/.test(pattern) : pattern.includes(':');
  const text = isOfAddresses ? pattern : domainToASCII(pattern.replace(/^\./, '*.'));
  const wildcard = new RegExp(`^${text.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`, 'i');
  return (host) => (isIP(host) !== 0) === isOfAddresses && wildcard.test(host);
}

/** A name with those under it, an address, a range of addresses, or a wildcard. */
function hostTestOf(pattern: string): (host: string) => boolean {
  if (pattern === '*') return () => true;
  if (pattern.toLowerCase() === '<local>') return (host) => !/[.:]/.test(host);
  const [address = '', bits] = pattern.split('/');
  if (address.replace(/^\*\.(?![\d.]+$)/, '').includes('*')) return wildcardTestOf(address);
  if (!isIP(address)) {
    const name = domainToASCII(pattern.replace(/^\*?\./, ''));
    return (host) => name !== '' && !isIP(host) && (host === name || host.endsWith(`.${name}`));
  }
  const [range, width] = [new BlockList(), isIP(address) === 6 ? 128 : 32];
  const prefix = bits === undefined ? width : Number.parseInt(bits, 10);
  if (!(prefix >= 0 && prefix <= width)) throw new Error(`NO_PROXY holds ${pattern}, which is no range of addresses`);
  range.addSubnet(address, prefix, familyOf(address));
  return (host) => isIP(host) !== 0 && range.check(host, familyOf(host));
}

function exemptionOf(entry: string): (url: URL) => boolean {
  const [, host = entry, port] = /^(?:\w+:\/\/)?(\[.*\]|[^:/]*)(?::(\d+))?\/?$/.exec(entry) ?? [];
  const covers = hostTestOf(bare(host));
  const portOf = (url: URL): string => url.port || (url.protocol === 'https:' ? '443' : '80');
  return (url) => covers(bare(url.hostname)) && (port === undefined || port === portOf(url));
}

export const isAlwaysDirect = (url: URL): boolean => ALWAYS_DIRECT.includes(bare(url.hostname));

/** Null if no proxy is named. Throws on a value that cannot be used. */
export function readProxies(env: Environment = process.env): ProxyChooser | null {
  const entries: string[] = lookUp(env, 'no_proxy')?.value.match(/[^\s,;|]+/g) ?? [];
  if (entries.includes('*')) return null;
  const [http, https] = [proxyIn(env, 'http_proxy'), proxyIn(env, 'https_proxy')];
  if (!http && !https) return null;
  const exemptions = [isAlwaysDirect, ...entries.map(exemptionOf)];
  return (url) => (exemptions.some((covers) => covers(url)) ? undefined : url.protocol === 'https:' ? https : http);
}
