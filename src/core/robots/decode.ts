export const MAX_ROBOTS_BYTES = 512 * 1024;

const LINE_BREAK = /\r\n?|[\u0085\u2028\u2029]/g;
const UNPRINTABLE = /[^\P{Cc}\t\n]|\uFEFF/gu;
const PARTIAL_BOM = /^%EF(?:%BB)?/;

function encodingOf(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | 'utf-8' {
  const [first, second, third, fourth] = bytes;
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  // Without a BOM, UTF-16 shows as ASCII with every other byte zero.
  if (first && second === 0 && third && fourth === 0) return 'utf-16le';
  if (first === 0 && second && third === 0 && fourth) return 'utf-16be';
  return 'utf-8';
}

/** The length of the well-formed UTF-8 sequence that starts here, or 0 if there is none. */
function sequenceLength(bytes: Uint8Array, start: number): number {
  const lead = bytes[start] ?? 0;
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  const lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  const second = bytes[start + 1] ?? 0;
  if (second < lowest || second > highest) return 0;
  for (let i = 2; i < length; i++) if (((bytes[start + i] ?? 0) & 0xc0) !== 0x80) return 0;
  return length;
}

/** Bytes that are not UTF-8 become percent-escapes, so a rule in a legacy charset matches URLs in that charset. */
function decodeUtf8(bytes: Uint8Array): string {
  const decoder = new TextDecoder();
  let text = '';
  let validFrom = 0;
  for (let i = 0; i < bytes.length; ) {
    const length = sequenceLength(bytes, i);
    if (length === 0) {
      if (validFrom < i) text += decoder.decode(bytes.subarray(validFrom, i));
      text += `%${bytes[i]?.toString(16).toUpperCase()}`;
      validFrom = i + 1;
    }
    i += length || 1;
  }
  return (text + decoder.decode(bytes.subarray(validFrom))).replace(PARTIAL_BOM, '');
}

/** Well-formed text with `\n` line ends and no control characters but tabs. A body that fills the cap counts as cut. */
export function decodeRobots(bytes: Uint8Array): string {
  const kept = bytes.subarray(0, MAX_ROBOTS_BYTES);
  const encoding = encodingOf(kept);
  const decoded = encoding === 'utf-8' ? decodeUtf8(kept) : new TextDecoder(encoding).decode(kept);
  const text = decoded.replace(LINE_BREAK, '\n').replace(UNPRINTABLE, '');
  // Half a line says something else: `Allow: /public` would become `Allow: /`.
  return bytes.length < MAX_ROBOTS_BYTES ? text : text.slice(0, text.lastIndexOf('\n') + 1);
}
