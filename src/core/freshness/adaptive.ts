// When to visit a page next. A change waits half an interval on average, so for a given number of fetches the mean
// wait is least when each page's visits are in proportion to the square root of its change rate: its weight.
// The method and its figures are in docs/adaptive-revisits.md.
import { type Budget, type Claim, chargeFetch, clamp, joinPlan, leavePlan, newBudget, scaleFor } from './budget.ts';
import {
  type Evidence,
  type Experience,
  expectedRate,
  lastingRate,
  learn,
  newExperience,
  observe,
  rounded,
} from './change-rate.ts';

/** A few numbers for the whole crawl, stored as JSON. */
export interface Plan extends Budget {
  experience: Experience;
}

export const newPlan = (): Plan => ({ ...newBudget(), experience: newExperience() });

export interface AdaptiveSettings {
  minSeconds?: number;
  maxSeconds?: number;
  fetchesPerDay?: number;
}

/** Stored as JSON in each page's row. Times are in milliseconds. */
export interface Visits extends Claim {
  dueAt: number;
  /** The visit that the next one is compared with. */
  seenAt: number;
  evidence?: Evidence;
  /** Revisits in a row that showed nothing. */
  failures?: number;
}

export interface Visit {
  at: number;
  /** Null for a first visit, or a failure that showed nothing. */
  changed: boolean | null;
}

const DAY = 86_400;
export const DEFAULT_MIN_SECONDS = 3600;
export const DEFAULT_MAX_SECONDS = 30 * DAY;

/** A default gives way to the other bound when only that one is set. */
export function boundsOf({ minSeconds, maxSeconds }: AdaptiveSettings): { min: number; max: number } {
  const min = minSeconds ?? Math.min(DEFAULT_MIN_SECONDS, maxSeconds ?? Infinity);
  return { min, max: Math.max(min, maxSeconds ?? DEFAULT_MAX_SECONDS) };
}

/** Records a visit in `plan`, and answers the page's new state. */
export function planVisit(plan: Plan, before: Visits | undefined, visit: Visit, settings: AdaptiveSettings): Visits {
  const { at, changed } = visit;
  const { min, max } = boundsOf(settings);
  if (before) leavePlan(plan, before);
  const budget = settings.fetchesPerDay ? settings.fetchesPerDay / DAY : undefined;
  const evenSeconds = budget ? (plan.pages + 1) / budget : min;
  const usualSeconds = clamp(evenSeconds, min, max);
  // Outside these bounds there is nothing to share out: every page is at the same limit.
  const shared = evenSeconds > min && evenSeconds < max ? budget : undefined;
  chargeFetch(plan, at, shared);

  const join = (seconds: number, state: Omit<Visits, 'dueAt'>): Visits => {
    joinPlan(plan, state);
    return { dueAt: at + Math.round(clamp(seconds, min, max) * 1000), ...state };
  };
  /** A page held at a bound claims only the weight that it uses, which leaves the rest to the others. */
  const pace = (evidence: Evidence): { seconds: number; weight: number } => {
    const weight = Math.sqrt(expectedRate(plan.experience, evidence, usualSeconds));
    if (budget && !shared) return { seconds: usualSeconds, weight };
    // With no budget, a page that changes between all its visits settles at the shortest interval.
    const scale = shared ? scaleFor(plan, weight, shared) : Math.sqrt(2 * min);
    const seconds = clamp(scale / weight, min, max);
    return { seconds, weight: scale / seconds };
  };

  // Newcomers queue for the budget, which also spreads a large crawl's revisits over time.
  if (!before) return join(budget ? plan.newcomers / budget : min, { seenAt: at, isNew: true });
  if (changed === null) {
    const { seenAt, evidence, failures = 0 } = before;
    const usual = evidence ? pace(evidence).seconds : usualSeconds;
    return join(usual * 2 ** failures, { seenAt, ...(evidence && { evidence }), failures: failures + 1 });
  }
  // A visit asked for early, or a clock that went back, must not pass for a very high rate.
  const watched = Math.max((at - before.seenAt) / 1000, changed ? min : 0.001);
  learn(plan.experience, before.evidence, { seconds: watched, changed, pages: plan.pages + 1, usualSeconds });
  const evidence = observe(before.evidence, watched, changed);
  const { seconds, weight } = pace(evidence);
  return join(seconds, { seenAt: at, evidence, weight: rounded(weight) });
}

/** Null until a revisit has shown whether the page changed. */
export function changesPerDay({ evidence }: Visits): number | null {
  return evidence ? Number((lastingRate(evidence) * DAY).toPrecision(3)) : null;
}
