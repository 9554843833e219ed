/** A redirect, by the keys of its two ends. */
export interface Hop {
  from: string;
  to: string;
}

/** `keys`, and then every key whose redirects lead to one of them, nearest first. */
export function keysLeadingTo(keys: Iterable<string>, hops: Hop[]): string[] {
  const byTarget = Map.groupBy(hops, ({ to }) => to);
  const found = new Set(keys);
  // A set's iterator also visits what is added on the way.
  for (const key of found) for (const { from } of byTarget.get(key) ?? []) found.add(from);
  return [...found];
}
