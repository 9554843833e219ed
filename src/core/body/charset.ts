import { isAscii, isUtf8 } from 'node:buffer';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';
import { asBuffer } from './buffer.ts';
import { isHtml, mediaTypeOf } from './media-type.ts';

/** Browsers prescan 1,024 bytes, but start again when their parser meets a later meta tag. */
const DECLARATION_BYTES = 64 * 1024;
const CHARSET_PARAMETER = /;\s*charset\s*=\s*["']?([^\s"';,]+)/gi;

/** The Encoding Standard's name, in lower case, for a page, a sitemap, a robots.txt or a seed file. */
export function encodingOf(bytes: Uint8Array, contentType: string | null = null, isPage = false): string {
  const declared = sniffEncoding(bytes.subarray(0, DECLARATION_BYTES), {
    // Repeated headers arrive joined, and the last counts.
    transportLayerEncodingLabel: [...(contentType ?? '').matchAll(CHARSET_PARAMETER)].at(-1)?.[1],
    defaultEncoding: '',
    ...(isPage ? { maxPrescanBytes: DECLARATION_BYTES } : { xml: true }),
  }).toLowerCase();
  // `replacement` would turn the page into one U+FFFD, where the default still finds its links.
  if (declared !== '' && declared !== 'replacement') return declared;
  // An ASCII page takes the default of browsers, which also encode its links' queries so.
  return isUtf8UpToCut(bytes) && !(isPage && isAscii(bytes)) ? 'utf-8' : 'windows-1252';
}

const encodingOfBody = (bytes: Uint8Array, contentType: string | null): string =>
  encodingOf(bytes, contentType, contentType === null || isHtml(mediaTypeOf(contentType, bytes)));

/** Decodes a body as a browser would. */
export function decodeText(bytes: Uint8Array, contentType: string | null): { text: string; encoding: string } {
  const encoding = encodingOfBody(bytes, contentType);
  return { text: decode(bytes, encoding), encoding };
}

/** The same text in valid UTF-8, which most bodies already are. `encoding` is the body's own. */
export function toUtf8(bytes: Uint8Array, contentType: string | null): { utf8: Uint8Array; encoding: string } {
  const encoding = encodingOfBody(bytes, contentType);
  const isSo =
    encoding === 'utf-8' ? isUtf8(bytes) && !getBOMEncoding(bytes) : encoding === 'windows-1252' && isAscii(bytes);
  return { utf8: isSo ? bytes : new TextEncoder().encode(decode(bytes, encoding)), encoding };
}

export function decode(bytes: Uint8Array, encoding: string): string {
  // On workerd, Buffer decodes several times faster than TextDecoder, and in far less memory.
  if (encoding === 'utf-8') return asBuffer(bytes).toString('utf8', getBOMEncoding(bytes) ? 3 : 0);
  return new TextDecoder(encoding).decode(bytes);
}

/** For text that arrives in pieces. */
export function pieceDecoder(encoding: string): (piece: Uint8Array) => string {
  const decoder = new TextDecoder(encoding);
  return (piece) => decoder.decode(piece, { stream: true });
}

/** Valid UTF-8, but for a last character that `maxBytes` may have cut. */
function isUtf8UpToCut(bytes: Uint8Array): boolean {
  if (isUtf8(bytes)) return true;
  const tail = asBuffer(bytes).toString('latin1', Math.max(0, bytes.length - 3));
  const cut = /(?:[\xC2-\xDF]|[\xE0-\xEF][\x80-\xBF]?|[\xF0-\xF4][\x80-\xBF]{0,2})$/.exec(tail)?.[0].length;
  if (!cut) return false;
  const whole = bytes.subarray(0, -cut);
  // One high byte after pure ASCII is more likely "café" in windows-1252.
  return isUtf8(whole) && (cut > 1 || !isAscii(whole));
}
