// Whole crawls under random faults, each against a clean crawl of the same sites. SEEDS and FIRST_SEED choose which.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/runtime.ts';
import { type Plan, seededRandom } from '../support/worker/protocol.ts';
import { SCENARIOS, type Scenario, WEATHERS } from './scenarios.ts';
import {
  beginUnder,
  expectCountsToEqualRows,
  expectNoLeakedPacks,
  expectPoliteness,
  type Observation,
  observe,
  QUICK_AUDITS,
  roundCompleted,
} from './trial.ts';
import { buildWorld } from './world.ts';

const SEEDS = Number(process.env.SEEDS ?? (import.meta.env.MODE === 'soak' ? 200 : SCENARIOS.length));
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 0);
/** Seeds share worlds, so that few clean crawls are needed. */
const WORLDS = 3;
const REPEATS_A_RESET = 50;

let app: App;
beforeAll(async () => {
  app = await startApp(QUICK_AUDITS);
});
afterAll(() => app.stop());

async function play(scenario: Scenario, worldSeed: number, plan: Plan): Promise<Observation[]> {
  const world = buildWorld(app, worldSeed, plan.name);
  const hosts = world.sites.map(({ hostname }) => hostname);
  const id = await beginUnder(app, { ...plan, hosts }, { ...world.request, ...scenario.options });
  const rounds: Observation[] = [];
  const starts = [undefined, ...(scenario.laterRounds ?? [])];
  for (const start of starts) {
    await start?.(app, world, id);
    if (start === starts.at(-1))
      await scenario.meddle?.(app, id, plan.seed === undefined ? null : seededRandom(plan.seed));
    const crawl = await roundCompleted(app, id, rounds.length + 1);
    await expectCountsToEqualRows(app, crawl);
    rounds.push(await observe(app, world, crawl));
    // Only the first round of each twenty looks for packs that were never recorded.
    const isUnrecorded = async (key: string) =>
      (await app.probe.sql('SELECT 1 FROM packs WHERE crawl = ? AND key = ?', id, key)).length === 0;
    await expectNoLeakedPacks(app, id, start && isUnrecorded);
  }
  expectPoliteness(world);
  return rounds;
}

const cleanRuns = new Map<string, Promise<Observation[]>>();

function playClean(scenario: Scenario, worldSeed: number): Promise<Observation[]> {
  const name = `clean-${SCENARIOS.indexOf(scenario)}-${worldSeed}`;
  if (!cleanRuns.has(name)) cleanRuns.set(name, play(scenario, worldSeed, { name }));
  return cleanRuns.get(name);
}

for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
  const [scenario, weather] = [SCENARIOS[seed % SCENARIOS.length], WEATHERS[seed % WEATHERS.length]];
  test.concurrent(`seed ${seed}: ${scenario.name} with ${weather.name}`, async () => {
    const name = `seed-${seed}`;
    const [clean, faulty] = await Promise.all([
      playClean(scenario, seed % WORLDS),
      play(scenario, seed % WORLDS, { name, seed, rates: weather.rates }),
    ]);
    const struck = (await app.probe.report()).struck[name];
    // A cancel may come before the first fault.
    if (faulty.at(-1).result.stopReason !== 'cancelled') expect(struck).not.toEqual({});
    expect(Object.keys(clean.at(-1).result.pages).length).toBeGreaterThan(25);

    const resets = (struck['object.evict'] ?? 0) + (struck['object.crash'] ?? 0);
    for (const [round, seen] of faulty.entries()) {
      if (scenario.compare) scenario.compare(seen, clean[round]);
      else expect(seen.result).toEqual(clean[round].result);
      // Only a reset may repeat a fetch. The page that always fails is retried by design.
      const repeats = ({ requests }: Observation) => requests.filter((url, at) => url === requests[at - 1]);
      const extra = repeats(seen).filter((url) => !url.endsWith('/broken'));
      if (resets === 0 && !scenario.compare) expect(seen.requests).toEqual(clean[round].requests);
      else if (round === 0) expect(extra.length).toBeLessThanOrEqual(resets * REPEATS_A_RESET);
    }
  });
}
