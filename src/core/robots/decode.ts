import { Buffer } from 'node:buffer';
import { decode, encodingOf } from '../body/charset.ts';

export const MAX_ROBOTS_BYTES = 512 * 1024;

const LINE_BREAK = /\r\n?|[\u0085\u2028\u2029]/g;
const UNPRINTABLE = /[^\P{Cc}\t\n]|\uFEFF/gu;

/** A rule in a legacy charset is meant for URLs in that charset, so its bytes become percent-escapes. */
const escaped = (bytes: Uint8Array): string =>
  Buffer.from(bytes)
    .toString('latin1')
    .replace(/[\x80-\xff]/g, (byte: string) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

/** Well-formed text with `\n` line ends and no control characters but tabs. A body that fills the cap counts as cut. */
export function decodeRobots(bytes: Uint8Array): string {
  const kept = bytes.subarray(0, MAX_ROBOTS_BYTES);
  const encoding = encodingOf(kept);
  const decoded = encoding === 'windows-1252' ? escaped(kept) : decode(kept, encoding);
  const text = decoded.replace(LINE_BREAK, '\n').replace(UNPRINTABLE, '');
  // Half a line says something else: `Allow: /public` would become `Allow: /`.
  return bytes.length < MAX_ROBOTS_BYTES ? text : text.slice(0, text.lastIndexOf('\n') + 1);
}
