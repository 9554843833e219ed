import { sum } from '../../core/crawl/slices.ts';
import type { Env, Settings } from '../platform/env.ts';
import { settingsOf } from '../platform/env.ts';
import type { Database } from './database.ts';

/** What one invocation works with. */
export interface Context {
  env: Env;
  settings: Settings;
  /** Those that it has used, by binding. */
  databases: Map<string, Database>;
  /** Outside requests made so far. */
  fetches: number;
}

/** An invocation may make 1,000 calls to D1. It takes no new work past this many, which leaves room to finish. */
const CALLS_BEFORE_HANDOVER = 400;
const FETCHES_BEFORE_HANDOVER = 4000;

export const openContext = (env: Env): Context => ({
  env,
  settings: settingsOf(env),
  databases: new Map(),
  fetches: 0,
});

export const isSpent = ({ databases, fetches }: Context): boolean =>
  sum([...databases.values()].map(({ calls }) => calls)) >= CALLS_BEFORE_HANDOVER || fetches >= FETCHES_BEFORE_HANDOVER;
