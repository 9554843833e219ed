import { originOf } from './parts.ts';

// Most links are plain ASCII that a URL parser would leave alone. These expressions accept only such text.
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const NAME = String.raw`(?:(?!xn--)[a-z\d-]{1,40}\.){0,4}(?!xn--)[a-z][a-z\d-]{0,39}`;
const PORT = String.raw`(?::(?!80/|443/)(?:[1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}))?`;
const SEGMENT = String.raw`[\w~-][\w.~!$&()*+,;=@-]*`;
const TAIL = String.raw`(?:${SEGMENT}/)*(?:${SEGMENT})?(?:\?[\w.~!$&()*+,;=:@/?%-]+)?`;
const PLAIN_URL = new RegExp(`^https?://(?:${NAME}|(?:${OCTET}\\.){3}${OCTET})${PORT}/${TAIL}$`);
const PLAIN_TAIL = new RegExp(`^${TAIL}$`);

interface PlainBase {
  url: string;
  origin: string;
  folder: string;
}

// All the links of a page share one base.
let lastBase: string | undefined;
let lastPlainBase: PlainBase | null = null;

function plainBase(url: string): PlainBase | null {
  if (url === lastBase) return lastPlainBase;
  lastBase = url;
  lastPlainBase = null;
  if (PLAIN_URL.test(url)) {
    const query = url.indexOf('?');
    const folder = url.slice(0, url.lastIndexOf('/', query < 0 ? url.length : query) + 1);
    lastPlainBase = { url, origin: originOf(url), folder };
  }
  return lastPlainBase;
}

/** The normalized URL if it can be had without a URL parser, else null. */
export function resolvePlain(input: string, baseUrl: string | undefined): string | null {
  const hash = input.indexOf('#');
  let link = hash < 0 ? input : input.slice(0, hash);
  if (PLAIN_URL.test(link)) return link;
  const base = baseUrl === undefined ? null : plainBase(baseUrl);
  if (base === null || link[0] === '?') return null;
  if (link === '') return base.url;
  if (link[0] === '/') return PLAIN_TAIL.test(link.slice(1)) ? base.origin + link : null;
  let { folder } = base;
  while (link.startsWith('../') && folder.length > base.origin.length + 1) {
    folder = folder.slice(0, folder.lastIndexOf('/', folder.length - 2) + 1);
    link = link.slice(3);
  }
  return PLAIN_TAIL.test(link) ? folder + link : null;
}
