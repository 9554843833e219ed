import { Buffer, isAscii, isUtf8 } from 'node:buffer';
import { getBOMEncoding, normalizeEncoding, TextDecoder as StandardDecoder } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';
import { isHtml, mediaTypeOf } from './media-type.ts';

/** Browsers prescan 1,024 bytes, but start again when their parser meets a later meta tag. */
const LATE_META_BYTES = 64 * 1024;
const CHARSET_PARAMETER = /;\s*charset\s*=\s*["']?([^\s"';,]+)/i;

/** Decodes a body as a browser would. `encoding` is the Encoding Standard's name, in lower case. */
export function decodeText(bytes: Uint8Array, contentTypeHeader: string | null): { text: string; encoding: string } {
  const encoding =
    getBOMEncoding(bytes) ??
    usable(CHARSET_PARAMETER.exec(contentTypeHeader ?? '')?.[1]) ??
    usable(declaredInBody(bytes, mediaTypeOf(contentTypeHeader, bytes), contentTypeHeader !== null)) ??
    (looksLikeUtf8(bytes) ? 'utf-8' : 'windows-1252');
  return { text: decode(bytes, encoding), encoding };
}

/** `replacement` would turn the page into one U+FFFD, where a guess still finds its links. */
function usable(label: string | undefined): string | null {
  const encoding = label ? normalizeEncoding(label) : null;
  return encoding === 'replacement' ? null : encoding;
}

function declaredInBody(bytes: Uint8Array, mediaType: string, typeWasSent: boolean): string {
  if (typeWasSent && !isHtml(mediaType)) return sniffEncoding(bytes, { xml: true, defaultEncoding: '' });
  const early = sniffEncoding(bytes, { defaultEncoding: '' });
  if (early || !/charset/i.test(view(bytes).toString('latin1', 0, LATE_META_BYTES))) return early;
  return sniffEncoding(bytes, { defaultEncoding: '', maxPrescanBytes: LATE_META_BYTES });
}

/** Valid UTF-8, but for a last character that `maxBytes` may have cut. Pure ASCII is no evidence. */
function looksLikeUtf8(bytes: Uint8Array): boolean {
  if (isUtf8(bytes)) return !isAscii(bytes);
  const tail = view(bytes).toString('latin1', Math.max(0, bytes.length - 3));
  const cut = /(?:[\xC2-\xDF]|[\xE0-\xEF][\x80-\xBF]?|[\xF0-\xF4][\x80-\xBF]{0,2})$/.exec(tail)?.[0].length;
  if (!cut) return false;
  const whole = bytes.subarray(0, -cut);
  // One high byte after pure ASCII is more likely "café" in windows-1252.
  return isUtf8(whole) && (cut > 1 || !isAscii(whole));
}

function decode(bytes: Uint8Array, encoding: string): string {
  // On workerd, Buffer decodes several times faster than TextDecoder.
  if (encoding === 'utf-8') return view(bytes).toString('utf8', getBOMEncoding(bytes) ? 3 : 0);
  if (encoding === 'windows-1252' && isAscii(bytes)) return view(bytes).toString('latin1');
  try {
    return new TextDecoder(encoding).decode(bytes);
  } catch {
    return new StandardDecoder(encoding).decode(bytes); // Runtimes lack a few rare encodings.
  }
}

function view(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
