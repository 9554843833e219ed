// Which Durable Objects are in memory. On local workerd each one holds open files, and all of them share this isolate.

/** An idle object is evicted after 10 s. */
const LINGER_MS = 12_000;

type Kind = 'host' | 'coordinator';

const presentUntil: Record<Kind, Map<string, number>> = { host: new Map(), coordinator: new Map() };

/** The object is, or will be, at work until `busyUntil`. */
export function notePresence(id: string, busyUntil: number, kind: Kind = 'host'): void {
  presentUntil[kind].set(id, busyUntil + LINGER_MS);
}

/** Each kind needs the other to finish its work, so neither may take all the room. */
function hasRoom(kind: Kind, maxHosts: number): boolean {
  const { host, coordinator } = presentUntil;
  const total = maxHosts + Math.max(8, maxHosts / 4);
  return host.size + coordinator.size < total && presentUntil[kind].size < (kind === 'host' ? maxHosts : total * 0.75);
}

/** Answers whether the object may be called without too many being in memory. */
export function makeRoomFor(id: string, maxHosts: number, now: number, kind: Kind = 'host'): boolean {
  if ((presentUntil[kind].get(id) ?? 0) > now) return true;
  if (!hasRoom(kind, maxHosts))
    for (const objects of Object.values(presentUntil))
      for (const [each, until] of objects) if (until <= now) objects.delete(each);
  if (!hasRoom(kind, maxHosts)) return false;
  notePresence(id, now, kind);
  return true;
}
