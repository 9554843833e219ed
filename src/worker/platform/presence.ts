// Which host objects are in memory. On local workerd each one holds open files, and all of them share this isolate.

/** An idle object is evicted after 10 s. */
const LINGER_MS = 12_000;

const presentUntil = new Map<string, number>();

/** The object is, or will be, at work until `busyUntil`. */
export function notePresence(id: string, busyUntil: number): void {
  presentUntil.set(id, busyUntil + LINGER_MS);
}

/** Answers whether the object may be called without more than `limit` being in memory. */
export function makeRoomFor(id: string, limit: number, now: number): boolean {
  if ((presentUntil.get(id) ?? 0) > now) return true;
  if (presentUntil.size >= limit) for (const [each, until] of presentUntil) if (until <= now) presentUntil.delete(each);
  if (presentUntil.size >= limit) return false;
  notePresence(id, now);
  return true;
}
