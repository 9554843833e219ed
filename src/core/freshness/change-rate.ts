// Forecasts how fast a page changes. Some sites change in bursts and some steadily, so the forecast blends estimates
// with short and long memories, and the crawl learns from its own visits how far to trust each.

/** Changes counted, over seconds watched or over changes predicted. */
type Tally = [changes: number, over: number];

/** What a page's visits have shown: a tally over seconds for each of `KEPT`. */
export type Evidence = Tally[];

/** What all of a crawl's visits have shown. */
export interface Experience {
  /** Over seconds: the rate of the crawl's average page. */
  average: Tally;
  /** For each estimate, the changes credited to it over those that it predicted. */
  records: Tally[];
}

/** The share of a tally that outlives each change seen. Forgetting by changes, not by the clock, suits any time scale. */
const KEPT = [0, 0.6, 0.95];
/** Jeffreys' prior for a Poisson rate: a page never seen to change may still do so. */
const PRIOR_CHANGES = 0.5;
/** The estimates start with equal trust, as if that had been seen over this many changes. */
const PRIOR_PREDICTED = 10;
/** Experience fades over about this many visits to each page, and a few more for a tiny crawl. */
const MEMORY = { visitsAPage: 10, visits: 50 };
const EMPTY: Tally = [0, 0];

/** Six digits keep a page's row short. */
export const rounded = (value: number): number => Number(value.toPrecision(6));

export const newExperience = (): Experience => ({ average: [0, 0], records: [] });

/** Until a change is seen, a short watch must not make the prior pass for a high rate. */
function rateOf([changes, seconds]: Tally, usualSeconds: number): number {
  return (changes + PRIOR_CHANGES) / (changes > 0 ? seconds : Math.max(seconds, usualSeconds));
}

const added = ([changes, over]: Tally, kept: number, [moreChanges, more]: Tally): Tally => [
  changes * kept + moreChanges,
  over * kept + more,
];

/** A visit cannot count changes, only show a first one, which on average came half way. */
const shownBy = (seconds: number, changed: boolean): Tally => (changed ? [1, seconds / 2] : [0, seconds]);

interface Estimate {
  rate: number;
  /** Its part in the forecast. */
  trusted: number;
}

function estimatesOf({ average, records }: Experience, evidence: Evidence, usualSeconds: number): Estimate[] {
  return [...evidence, average].map((tally, at, all) => {
    const [credited, predicted] = records[at] ?? EMPTY;
    const trust = (credited + PRIOR_PREDICTED / all.length) / (predicted + PRIOR_PREDICTED);
    const rate = rateOf(tally, usualSeconds);
    return { rate, trusted: rate * trust };
  });
}

/** Changes a second, from now on. `usualSeconds` is the interval of the crawl's average page. */
export function expectedRate(experience: Experience, evidence: Evidence, usualSeconds: number): number {
  return estimatesOf(experience, evidence, usualSeconds).reduce((sum, { trusted }) => sum + trusted, 0);
}

export function observe(before: Evidence | undefined, seconds: number, changed: boolean): Evidence {
  return KEPT.map((kept, at) => {
    const [changes, watched] = added(before?.[at] ?? EMPTY, changed ? kept : 1, shownBy(seconds, changed));
    return [rounded(changes), rounded(watched)];
  });
}

/** One step of online expectation-maximization: a change is credited to each estimate by its part in the forecast. */
export function learn(
  experience: Experience,
  before: Evidence | undefined,
  { seconds, changed, pages, usualSeconds }: { seconds: number; changed: boolean; pages: number; usualSeconds: number },
): void {
  const kept = 1 - 1 / (MEMORY.visitsAPage * pages + MEMORY.visits);
  const [changes, watched] = shownBy(seconds, changed);
  if (before) {
    const forecast = expectedRate(experience, before, usualSeconds);
    experience.records = estimatesOf(experience, before, usualSeconds).map(({ rate, trusted }, at) =>
      added(experience.records[at] ?? EMPTY, kept, [(changes * trusted) / forecast, rate * watched]),
    );
  }
  experience.average = added(experience.average, kept, [changes, seconds]);
}

/** Changes a second by the longest memory alone, with no prior: what the page has really been seen to do. */
export function lastingRate(evidence: Evidence): number {
  const [changes, seconds] = evidence.at(-1) ?? EMPTY;
  return changes && changes / seconds;
}
