import { asBuffer } from './buffer.ts';

/** How much of a body the MIME Sniffing Standard looks at. */
const SNIFF_BYTES = 1445;
const ESSENCE = /^\s*([\w!#$%&'*+.^`|~-]+\/[\w!#$%&'*+.^`|~-]+)\s*(?:;|$)/;
const UNKNOWN_TYPES = new Set(['unknown/unknown', 'application/unknown', '*/*']);
const TEXT_TYPES = /^text\/|[/+](?:xml|json)$|^application\/(?:x-)?(?:javascript|ecmascript|ndjson|yaml|toml)$/;
const HTML_START =
  /^(?:\xEF\xBB\xBF)?[\t\n\f\r ]*<(?:!--|(?:!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|meta|frameset)[\t\n\f\r >])/i;
const XML_START = /^(?:\xEF\xBB\xBF)?[\t\n\f\r ]*<\?xml/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the bytes that text never holds
const BINARY_BYTE = /[\x00-\x08\x0B\x0E-\x1A\x1C-\x1F]/;

const SIGNATURES: [prefix: string, type: string][] = [
  ['%PDF-', 'application/pdf'],
  ['%!PS-Adobe-', 'application/postscript'],
  ['\xFE\xFF', 'text/plain'],
  ['\xFF\xFE', 'text/plain'],
  ['\xEF\xBB\xBF', 'text/plain'],
  ['GIF87a', 'image/gif'],
  ['GIF89a', 'image/gif'],
  ['\x89PNG\r\n\x1A\n', 'image/png'],
  ['\xFF\xD8\xFF', 'image/jpeg'],
  ['\0\0\x01\0', 'image/x-icon'],
  ['ID3', 'audio/mpeg'],
  ['OggS\0', 'application/ogg'],
  ['\x1A\x45\xDF\xA3', 'video/webm'],
  ['\x1F\x8B\x08', 'application/x-gzip'],
  ['PK\x03\x04', 'application/zip'],
  ['Rar!\x1A\x07', 'application/x-rar-compressed'],
];
const RIFF_TYPES = new Map([
  ['WEBP', 'image/webp'],
  ['WAVE', 'audio/wave'],
  ['AVI ', 'video/avi'],
]);

/** The lower-case type without parameters: the declared one, else what the bytes show. */
export function mediaTypeOf(contentTypeHeader: string | null, bytes: Uint8Array): string {
  let declared: string | undefined;
  // Repeated headers arrive joined by commas, and browsers take the last that is valid.
  for (const value of contentTypeHeader?.replace(/"[^"]*"/g, '').split(',') ?? []) {
    const essence = ESSENCE.exec(value)?.[1]?.toLowerCase();
    if (essence && !UNKNOWN_TYPES.has(essence)) declared = essence;
  }
  return declared ?? sniffMediaType(bytes);
}

export function sniffMediaType(bytes: Uint8Array): string {
  const head = asBuffer(bytes).toString('latin1', 0, SNIFF_BYTES);
  if (HTML_START.test(head)) return 'text/html';
  if (XML_START.test(head)) return /<(?:!doctype )?html[\s>]/i.test(head) ? 'application/xhtml+xml' : 'text/xml';
  const signed = SIGNATURES.find(([prefix]) => head.startsWith(prefix));
  if (signed) return signed[1];
  if (!BINARY_BYTE.test(head)) return 'text/plain';
  if (head.startsWith('BM')) return 'image/bmp';
  if (head.startsWith('ftyp', 4)) return head.startsWith('avif', 8) ? 'image/avif' : 'video/mp4';
  return (head.startsWith('RIFF') && RIFF_TYPES.get(head.slice(8, 12))) || 'application/octet-stream';
}

export function isHtml(mediaType: string): boolean {
  return mediaType === 'text/html' || mediaType === 'application/xhtml+xml';
}

/** True for HTML too. */
export function isText(mediaType: string): boolean {
  return TEXT_TYPES.test(mediaType);
}
