/** No title, address or directive in use is this long. Reading one costs many times its length in memory. */
export const MAX_FACT_CHARS = 32 * 1024;

/** A copy that shares nothing with its source. In V8 a slice keeps the whole page that it came from alive. */
export function detach(text: string): string {
  return ` ${text}`.slice(1);
}

/** One line of at most `maxLength` code units, never cut inside a character; null if it is blank. */
export function tidy(text: string | null, maxLength: number): string | null {
  const line = text?.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line ? detach(clip(line, maxLength).trimEnd()) : null;
}

export function clip(text: string, maxLength: number): string {
  return text.length > maxLength ? text.slice(0, maxLength).replace(/[\uD800-\uDBFF]$/, '') : text;
}
