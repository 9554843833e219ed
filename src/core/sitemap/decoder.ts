import { Buffer, isUtf8 } from 'node:buffer';
import { getBOMEncoding, normalizeEncoding, TextDecoder as StandardDecoder } from '@exodus/bytes/encoding.js';

export interface Decoder {
  /** Text in which markup and line ends can be found. */
  piece(bytes: Uint8Array): string;
  /** The characters that a part of such text stands for. */
  field(text: string): string;
}

const view = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Each field is judged alone, so that one Latin-1 URL in a UTF-8 file costs neither it nor the others. */
const UTF8_OR_LATIN: Decoder = {
  piece: (bytes) => view(bytes).toString('latin1'),
  field(text) {
    if (!/[\x80-\xff]/.test(text)) return text;
    const bytes = Buffer.from(text, 'latin1');
    return isUtf8(bytes) ? bytes.toString() : new StandardDecoder('windows-1252').decode(bytes);
  },
};

function encodingOf(head: Uint8Array, charset?: string): string {
  const marked = getBOMEncoding(head);
  if (marked) return marked;
  const start = view(head).toString('latin1', 0, 4096);
  // In UTF-16, every other byte of a URL or a tag is zero.
  const wideAt = start.search(/(?:[!-~]\0){4}/);
  if (wideAt >= 0) return wideAt % 2 === 0 ? 'utf-16le' : 'utf-16be';
  const label = charset ?? /<\?xml\s[^>]{0,99}encoding\s*=\s*["']([\w.:-]+)/.exec(start)?.[1];
  const declared = label && normalizeEncoding(label);
  // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
  return !declared || declared === 'replacement' || declared.startsWith('utf-16') ? 'utf-8' : declared;
}

/** `charset` is a label that came with the bytes. */
export function decoderFor(head: Uint8Array, charset?: string): Decoder {
  const encoding = encodingOf(head, charset);
  if (encoding === 'utf-8' || encoding === 'windows-1252') return UTF8_OR_LATIN;
  const decoder = new StandardDecoder(encoding);
  return { piece: (bytes) => decoder.decode(bytes, { stream: true }), field: (text) => text };
}
