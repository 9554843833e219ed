import { detach } from '../html/strings.ts';

const SLICE_CHARS = 32 * 1024;
const LONGEST_ENTITY = 40;

/**
 * Rewrites long text a slice at a time, never parting an entity or a CRLF.
 * V8 holds tens of bytes for each replacement until it is done, which over megabytes would fill the isolate.
 */
export function inSlices(text: string, rewrite: (slice: string) => string): string {
  if (text.length <= SLICE_CHARS) return rewrite(text);
  const done: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + SLICE_CHARS;
    const tail = text.slice(end - LONGEST_ENTITY, end);
    const opener = Math.max(tail.lastIndexOf('&'), tail.lastIndexOf('\r'));
    if (opener >= 0) end -= LONGEST_ENTITY - opener;
    done.push(detach(rewrite(text.slice(start, end))));
  }
  return done.join('');
}
