import { type AdaptiveSettings, newPlan, planVisit, type Visits } from '../../src/core/freshness/adaptive.ts';
import { DAY, type History, pageSeconds } from './history.ts';
import { type Outcome, type Policy, replay } from './replay.ts';

export const NUTCH_MAX_SECONDS = 365 * DAY;

/** The product's own rule. Its settings may depend on how many pages have joined. */
export function adaptive(settingsFor: (pages: number) => AdaptiveSettings): Policy {
  const plan = newPlan();
  const states = new Map<number, Visits>();
  return (page, at, changed) => {
    const settings = settingsFor(states.size + (states.has(page) ? 0 : 1));
    const visits = planVisit(plan, states.get(page), { at: at * 1000, changed }, settings);
    states.set(page, visits);
    return visits.dueAt / 1000;
  };
}

/** Nutch's adaptive schedule, held between a minute and a year. */
export function nutch(): Policy {
  const intervals = new Map<number, number>();
  return (page, at, changed) => {
    const last = intervals.get(page);
    const seconds =
      last === undefined ? 30 * DAY : Math.min(NUTCH_MAX_SECONDS, Math.max(60, last * (changed ? 0.8 : 1.4)));
    intervals.set(page, seconds);
    return at + seconds;
  };
}

/** One interval for all pages, averaged exactly over every phase: wherever a change falls, it waits half of it. */
export const fixedWait = (history: History, fetches: number): number => pageSeconds(history) / fetches / 2;

/** The product with a budget that grows as pages join, as a fixed interval's spending does. */
export function adaptiveEvery(history: History, seconds: number, bounds: AdaptiveSettings = {}): Outcome {
  return replay(
    history,
    adaptive((pages) => ({ ...bounds, fetchesPerDay: (pages * DAY) / seconds })),
  );
}

/** The product, its budget lowered until it makes no more than `fetches`. */
export function adaptiveWithin(history: History, fetches: number, bounds: AdaptiveSettings): Outcome {
  let seconds = pageSeconds(history) / fetches;
  let outcome = adaptiveEvery(history, seconds, bounds);
  for (let tries = 0; outcome.fetches > fetches && tries < 20; tries++) {
    seconds *= (1.002 * outcome.fetches) / fetches;
    outcome = adaptiveEvery(history, seconds, bounds);
  }
  if (outcome.fetches > fetches) throw new Error(`The history is too short to compare at ${fetches} fetches`);
  return outcome;
}
