// Calls to the Durable Objects.
import type { CoordinatorObject, Env, HostObject, Settings } from './env.ts';
import { makeRoomFor } from './presence.ts';

const TRIES = 3;
const ROOM_POLL_MS = 100;

/** Calls again, on a new stub, if the platform says that this may help. Every method is safe to repeat. */
async function callObject<Stub, Answer>(stubOf: () => Stub, call: (stub: Stub) => Promise<Answer>): Promise<Answer> {
  for (let tries = 1; ; tries++) {
    try {
      return await call(stubOf());
    } catch (error) {
      const { retryable, overloaded } = error as { retryable?: boolean; overloaded?: boolean };
      if (!retryable || overloaded || tries === TRIES) throw error;
    }
  }
}

export const callHost = <Answer>(
  { env }: { env: Env },
  object: string,
  call: (host: DurableObjectStub<HostObject>) => Promise<Answer>,
): Promise<Answer> => callObject(() => env.HOSTS.getByName(object), call);

export async function callCoordinator<Answer>(
  context: { env: Env; settings: Settings },
  crawl: string,
  call: (coordinator: CoordinatorObject) => Promise<Answer>,
): Promise<Answer> {
  const limit = context.settings.maxLiveHosts;
  while (limit !== null && !makeRoomFor(crawl, limit, Date.now(), 'coordinator')) await scheduler.wait(ROOM_POLL_MS);
  return callObject(() => context.env.CRAWLS.getByName(crawl) as unknown as CoordinatorObject, call);
}
