// A site repeats its classes, references and hrefs. Finding one here is far cheaper than decoding it again, and it knows its hash as a key.
import type { Buffer } from 'node:buffer';

const SLOTS = 4096;
const MAX_BYTES = 100;
const recent: string[] = new Array(SLOTS).fill('');

/** Only in ASCII is a byte its character. */
function spells(utf8: Buffer, start: number, text: string): boolean {
  for (let i = 0; i < text.length; i++) {
    const c = text.charCodeAt(i);
    if (c !== utf8[start + i] || c >= 0x80) return false;
  }
  return true;
}

/** The text of a stretch of UTF-8. */
export function stringOf(utf8: Buffer, start: number, end: number): string {
  const length = end - start;
  if (length > MAX_BYTES) return utf8.toString('utf8', start, end);
  let hash = length;
  for (let i = start; i < end; i++) hash = (Math.imul(hash, 31) + (utf8[i] as number)) | 0;
  const slot = (hash ^ (hash >>> 12)) & (SLOTS - 1);
  const known = recent[slot] as string;
  if (known.length === length && spells(utf8, start, known)) return known;
  const text = utf8.toString('utf8', start, end);
  recent[slot] = text;
  return text;
}
