const DELAY = /^\s*[\d.]+(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?/i;

export const isInstantRefresh = (headerValue: string): boolean => Number.parseFloat(headerValue) < 1;

/** The unresolved URL in a Refresh header or meta refresh; null if it only reloads the page, or is malformed. */
export function refreshTarget(headerValue: string): string | null {
  const delay = DELAY.exec(headerValue);
  if (!delay) return null;
  const rest = headerValue.slice(delay[0].length);
  const quote = rest[0];
  const target = quote === '"' || quote === "'" ? rest.slice(1).split(quote, 1)[0] : rest;
  return target?.trim() || null;
}
