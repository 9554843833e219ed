import { Buffer } from 'node:buffer';

const HEAD_BYTES = 4096;
const ROOT = /<(?![?!])(?:[\w.-]+:)?([\w.-]+)/;
const ROOTS = ['urlset', 'sitemapindex', 'rss', 'feed', 'RDF'];
const LIST_OF_URLS = /^(?:\xEF\xBB\xBF)?\s*https?:\/\/\S+\s*(?:$|\nhttps?:\/\/)/i;

/** Whether a body that was fetched as a page is worth reading as a sitemap or feed too. */
export function looksLikeSitemap(url: string, body: Uint8Array): boolean {
  const head = Buffer.from(body.subarray(0, HEAD_BYTES)).toString('latin1');
  if (head.startsWith('\x1F\x8B')) return /sitemap|\.xml\.gz(?:\?|$)/i.test(url);
  // Without its zeros, UTF-16 reads as ASCII.
  const text = head.replaceAll('\0', '');
  return LIST_OF_URLS.test(text) || ROOTS.includes(ROOT.exec(text)?.[1] ?? '');
}
