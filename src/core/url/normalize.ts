import { normalizeEscapes } from './escapes.ts';
import { originOf, pathOf } from './parts.ts';
import { resolvePlain } from './plain.ts';
import { withoutRoute } from './route.ts';

export const MAX_URL_LENGTH = 4096;
// Escapes and dot segments can shrink a URL, so longer text is still parsed, up to a point.
const MAX_PARSED_LENGTH = 4 * MAX_URL_LENGTH;
const MAX_HOSTNAME_LENGTH = 253;
/** Punycode takes time by the square of a name's length, so a name is measured first. Escapes triple its bytes. */
const MAX_TYPED_HOST_LENGTH = 3 * MAX_HOSTNAME_LENGTH;

/** `asWritten` is set if the path had repeated slashes, which a few servers need. */
export type Normalized =
  { url: string; asWritten?: string } | { url: null; reason: 'invalid-url' | 'url-too-long'; detail: string };

const SCHEME = /^([a-z][a-z\d+-]{0,31}):/i;
const HOSTNAME = /^(?:[\w-]+(?:\.[\w-]+)*|\[[\da-f:]+\])$/;
const NAME_AND_PORT = /^(?!(?:https?|tel|sms|fax|callto|mailto):)[^:]+:\d+(?:[/?#]|$)/i;
/** A bare word before `//`, something like `http` before one slash, or a scheme twice. Each would pass for a host. */
const MISTYPED_SCHEME = /^(?:(?!localhost)[a-z]+[;.,]?\/\/|:\/\/|(?:ht+|t{2})ps?;?[/\\]|https?:\/\/ht+ps?:?\/\/)/i;

function invalid(detail: string): Normalized {
  return { url: null, reason: 'invalid-url', detail };
}

function tooLong(length: number): Normalized {
  const detail = `The URL has ${length} characters, and the limit is ${MAX_URL_LENGTH}.`;
  return { url: null, reason: 'url-too-long', detail };
}

function overlongHost(): Normalized {
  return invalid(`The host is over ${MAX_HOSTNAME_LENGTH} characters long.`);
}

function wrongScheme(scheme: string): Normalized {
  return invalid(`Only http and https URLs can be crawled, not "${scheme.slice(0, 32).toLowerCase()}:".`);
}

function parse(input: string, base?: string): URL | null {
  try {
    return base === undefined ? new URL(input) : new URL(input, base);
  } catch {
    return null;
  }
}

/** The host and port as they were typed. */
function typedAuthority(text: string): string {
  const authority = /^(?:https?:)?[/\\]*([^/\\?#]*)/i.exec(text)?.[1] ?? '';
  return authority.slice(authority.lastIndexOf('@') + 1);
}

/** Whether the link's host is too long to be worth parsing. URL parsers pass over tabs and line breaks. */
export function hasOverlongHost(link: string): boolean {
  if (link.length <= MAX_TYPED_HOST_LENGTH) return false;
  const [, authority = ''] =
    /^(?:[a-z][a-z\d+.-]*:|[/\\]{2})[/\\]*([^/\\?#]*)/i.exec(link.replace(/\p{Cc}+/gu, '').trim()) ?? [];
  return authority.length - authority.lastIndexOf('@') > MAX_TYPED_HOST_LENGTH;
}

function explainUnparsed(text: string, base: string | undefined): Normalized {
  if (!/^(?:https?:|[/\\]{2})/i.test(text) || (base === undefined && !SCHEME.test(text))) {
    if (base !== undefined) return invalid('The URL is relative, and its base is not an http or https URL.');
    return invalid(text === '' ? 'The URL is empty.' : 'The URL does not start with http:// or https://.');
  }
  const authority = typedAuthority(text);
  if (authority === '' || authority[0] === ':') return invalid('The URL has no host.');
  if (/\s/.test(authority)) return invalid('The host contains a space.');
  const port = /^(?:\[.*\]|[^:[]*):(.*)$/.exec(authority)?.[1] ?? '';
  if (!/^\d*$/.test(port) || Number(port) > 65_535) return invalid('The port is not a number up to 65535.');
  return invalid('The host is not a valid name or address.');
}

/** Without trailing dots, and as a second parse would read it; empty if that parse would fail. */
function settleHostname(hostname: string): string {
  let end = hostname.length;
  while (hostname[end - 1] === '.') end--;
  if (end === hostname.length && !hostname.includes('xn--')) return hostname;
  // What is left may now read as an IP address, and the parser can write Punycode that it then rejects.
  return parse(`http://${hostname.slice(0, end)}/`)?.hostname ?? '';
}

/** Of a URL that is normalized in all else. */
export function collapseSlashes(url: string): string {
  if (!url.includes('//', 'https://'.length)) return url;
  const [origin, path] = [originOf(url), pathOf(withoutRoute(url))];
  return origin + path.replace(/(:\/)?\/+/g, '$1/') + url.slice(origin.length + path.length);
}

function normalizeParsed(input: string, base: string | undefined): Normalized {
  const text = input.trim();
  const scheme = SCHEME.exec(text)?.[1];
  if (scheme !== undefined && !/^https?$/i.test(scheme)) return wrongScheme(scheme);
  const hash = text.indexOf('#');
  const length = hash < 0 ? text.length : hash;
  if (length > MAX_PARSED_LENGTH) return tooLong(length);

  const link = text.slice(0, length + 1);
  if (hasOverlongHost(link)) return overlongHost();
  const parsed = parse(link, base) ?? (base === undefined ? null : parse(link));
  if (parsed === null) return explainUnparsed(link, base);
  const { protocol, port } = parsed;
  if (protocol !== 'http:' && protocol !== 'https:') return wrongScheme(protocol.slice(0, -1));
  const hostname = settleHostname(parsed.hostname);
  if (hostname.length > MAX_HOSTNAME_LENGTH) return overlongHost();
  if (!HOSTNAME.test(hostname)) return invalid('The host is not a valid name or address.');

  const asWritten = `${protocol}//${hostname}${port && `:${port}`}${normalizeEscapes(parsed.pathname)}${parsed.search}`;
  const url = collapseSlashes(asWritten);
  if (url.length > MAX_URL_LENGTH) return tooLong(url.length);
  return url === asWritten || asWritten.length > MAX_URL_LENGTH ? { url } : { url, asWritten };
}

/** The one spelling under which a URL is requested, stored and shown. Normalizing twice changes nothing. */
export function normalizeUrl(input: string, base?: string): Normalized {
  const isShort = input.length + (base?.length ?? 0) <= MAX_URL_LENGTH;
  const url = isShort ? resolvePlain(input, base) : null;
  return url === null ? normalizeParsed(input, base) : { url };
}

/** As `normalizeUrl`, but repeated slashes stay until the link is admitted. */
export function normalizeLink(input: string, base?: string): string | null {
  const normalized = normalizeUrl(input, base);
  return normalized.url && (normalized.asWritten ?? normalized.url);
}

/** As `normalizeUrl`, for text that a person typed: a missing scheme means https. */
export function normalizeSeed(input: string): Normalized {
  const text = input.trim();
  if (text === '') return invalid('The seed is empty.');
  const hasScheme = SCHEME.test(text) && !NAME_AND_PORT.test(text);
  if (hasScheme && !/^https?:/i.test(text)) return normalizeUrl(text);
  // A URL parser would drop a tab or a line break, and join two cells into one name.
  const authority = typedAuthority(text);
  if (/\s/.test(authority)) return invalid('The host contains a space.');
  if (MISTYPED_SCHEME.test(text)) return invalid('The scheme is mistyped: write http:// or https://.');
  if (hasScheme) return normalizeUrl(text);

  if (/^(?:\.*[/\\](?![/\\])|[?#])/.test(text)) return invalid('The seed has no host.');
  if (/^[^/?#]*@/.test(text)) return invalid('The seed looks like an email address, not a URL.');
  if (/^\d+(?:\.\d+){0,2}\.?(?::\d*)?$/.test(authority)) return invalid('The seed is a number, not a host.');
  return normalizeUrl(`https://${text}`);
}
