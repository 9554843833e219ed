// What a seed chooses between: a story for the crawl, and the weather that it runs in.
import { expect } from 'vitest';
import type { CrawlRequest } from '../../src/client/index.ts';
import { type App, page, until } from '../support/runtime.ts';
import type { Plan } from '../support/worker/protocol.ts';
import { cancelSoon, editAndPause } from './meddling.ts';
import { type Observation, persistently } from './trial.ts';
import type { World } from './world.ts';

export interface Scenario {
  name: string;
  options?: Partial<CrawlRequest>;
  /** Each edits the sites and starts one more round, which is observed and compared like the first. */
  laterRounds?: ((app: App, world: World, id: string) => Promise<void>)[];
  /** What the user does while the last round runs. The clean crawl has no `random`, and gets only the lasting changes. */
  meddle?: (app: App, id: string, random: (() => number) | null) => Promise<void>;
  /** For a story whose result rightly depends on the order of events. By default it must equal the clean one. */
  compare?: (faulty: Observation, clean: Observation) => void;
}

const BUDGET = 25;

/** A request that failed may yet have started the round. */
async function startRound(app: App, id: string, round: number): Promise<void> {
  await until(async () => {
    if ((await persistently(() => app.client.getCrawl(id))).round >= round) return true;
    await app.request('POST', `/v1/crawls/${id}/recrawl`);
  });
}

function editSites(app: App, { sites: [first, , slow] }: World, id: string): Promise<void> {
  first.routes['/data.txt'] = 'Rewritten since the first round';
  slow.routes['/one'] = page('Slow one, now about something else', '/three');
  slow.routes['/two'] = { status: 410 };
  slow.routes['/three'] = page('Slow three');
  return startRound(app, id, 2);
}

/** An edit may rightly make a pending retry start again, so only the results are compared. */
const hasTheSameResult: Scenario['compare'] = (faulty, clean) => expect(faulty.result).toEqual(clean.result);

export const SCENARIOS: Scenario[] = [
  { name: 'a whole crawl' },
  {
    name: 'a page limit',
    options: { maxPages: BUDGET },
    compare({ result, requests }) {
      const requested = Object.keys(result.pages).filter((url) => result.pages[url].state !== 'skipped');
      expect(result.stopReason).toBe('page-limit');
      expect(requested).toHaveLength(BUDGET);
      expect([...new Set(requests)]).toEqual(requested.sort());
    },
  },
  { name: 'a depth limit', options: { maxDepth: 3 } },
  { name: 'two rounds', options: { search: true }, laterRounds: [editSites] },
  { name: 'edits and pauses', options: { search: true }, meddle: editAndPause, compare: hasTheSameResult },
  {
    name: 'edits and pauses in a round of 304s',
    options: { search: true, exclude: ['/blog/**', '/moved-here'] },
    laterRounds: [editSites],
    meddle: editAndPause,
    compare: hasTheSameResult,
  },
  {
    name: 'a cancel',
    meddle: cancelSoon,
    compare({ result }, clean) {
      expect(result.stopReason).toBe('cancelled');
      const fetched = Object.keys(result.pages).filter((url) => result.pages[url].state === 'fetched');
      for (const url of fetched) expect(result.pages[url]).toEqual(clean.result.pages[url]);
      expect(result.changes).toEqual(fetched.map((url) => `added ${url}`).sort());
    },
  },
];

const MESSAGES = { 'message.drop': 0.15, 'message.repeat': 0.3, 'message.delay': 0.2, 'message.reorder': 0.5 };
const CALLS = {
  'd1.before': 0.04,
  'd1.after': 0.04,
  'r2.before': 0.1,
  'r2.after': 0.1,
  'queue.before': 0.05,
  'queue.after': 0.05,
  'host.before': 0.1,
  'host.after': 0.1,
};
const RESETS = { 'object.evict': 0.5, 'object.crash': 0.02, 'coordinator.crash': 0.03 };

/** Their number shares no factor with that of the scenarios, so that consecutive seeds meet every pair. */
export const WEATHERS: { name: string; rates: Plan['rates'] }[] = [
  { name: 'unreliable queues', rates: MESSAGES },
  { name: 'failing calls', rates: CALLS },
  { name: 'resets', rates: RESETS },
  { name: 'unreliable queues and failing calls', rates: { ...MESSAGES, ...CALLS } },
  { name: 'everything', rates: { ...MESSAGES, ...CALLS, ...RESETS } },
];
