import { type Env, type HostObject, type Settings, settingsOf } from '../platform/env.ts';
import { Database } from './database.ts';
import { migrate } from './migrate.ts';

/** What one invocation works with. */
export interface Context {
  env: Env;
  db: Database;
  settings: Settings;
  /** Outside requests made so far. */
  fetches: number;
}

/** An invocation may make 1,000 calls to D1. It takes no new work past this many, which leaves room to finish. */
const CALLS_BEFORE_HANDOVER = 400;
const FETCHES_BEFORE_HANDOVER = 4000;

export async function openContext(env: Env): Promise<Context> {
  await migrate(env.DB);
  return { env, db: new Database(env.DB), settings: settingsOf(env), fetches: 0 };
}

export const isSpent = ({ db, fetches }: Context): boolean =>
  db.calls >= CALLS_BEFORE_HANDOVER || fetches >= FETCHES_BEFORE_HANDOVER;

/** Calls a host object, and once more on a new stub if the platform says that this may help. */
export async function callHost<Answer>(
  { env }: Context,
  object: string,
  call: (host: DurableObjectStub<HostObject>) => Promise<Answer>,
): Promise<Answer> {
  try {
    return await call(env.HOSTS.getByName(object));
  } catch (error) {
    const { retryable, overloaded } = error as { retryable?: boolean; overloaded?: boolean };
    if (!retryable || overloaded) throw error;
    return call(env.HOSTS.getByName(object));
  }
}
