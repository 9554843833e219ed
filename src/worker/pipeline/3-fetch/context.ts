import type { Usage } from '../../../core/crawl/usage.ts';
import type { Env, Settings } from '../../platform/env.ts';
import type { Renders } from './render/renders.ts';
import type { ResourceStore } from './render/resource-store.ts';
import type { RobotsCache } from './robots/cache.ts';
import type { Jobs } from './schedule/jobs.ts';
import type { Pace } from './schedule/pace.ts';
import type { Traps } from './schedule/traps.ts';
import type { HostStorage } from './storage.ts';

/** What a host object is made of. */
export interface HostContext {
  env: Env;
  settings: Settings;
  storage: HostStorage;
  jobs: Jobs;
  pace: Pace;
  robots: RobotsCache;
  traps: Traps;
  renders: Renders;
  resources: ResourceStore;
  /** Has the fetch loop look at its work. */
  wake(): Promise<void>;
  /** Billed work that no batch has reported yet. */
  usage: Usage;
}
