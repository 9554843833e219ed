// Shares a crawl's fetches among its pages, from running sums alone, so that no visit reads another page.

export interface Budget {
  pages: number;
  /** Pages that await their first revisit. */
  newcomers: number;
  /** Pages that hold a weight, and the sum of those weights. */
  weighted: number;
  weight: number;
  /** Fetches made beyond the budget up to `at`; negative when under it. */
  debt: number;
  at: number;
}

/** What a page holds in the plan until its next visit. A failing page holds neither. */
export interface Claim {
  isNew?: true;
  weight?: number;
}

/** A debt is spread over about this many visits to each page. Fewer would outrun the slow pages, and oscillate. */
const REPAYMENT_VISITS = 4;
/** Bounds on the log of the correction. Little credit is kept, so that a pause is not followed by a rush. */
const CORRECTION = { least: -0.25, most: 3 };

export const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

export function newBudget(): Budget {
  return { pages: 0, newcomers: 0, weighted: 0, weight: 0, debt: 0, at: 0 };
}

function addClaim(plan: Budget, { isNew, weight }: Claim, sign: 1 | -1): void {
  plan.pages = Math.max(0, plan.pages + sign);
  if (isNew) plan.newcomers = Math.max(0, plan.newcomers + sign);
  if (!weight) return;
  plan.weighted = Math.max(0, plan.weighted + sign);
  plan.weight = plan.weighted === 0 ? 0 : Math.max(0, plan.weight + sign * weight);
}

export const joinPlan = (plan: Budget, claim: Claim): void => addClaim(plan, claim, 1);

/** The page no longer takes visits. */
export const leavePlan = (plan: Budget, claim: Claim): void => addClaim(plan, claim, -1);

/** Books a fetch of a page that is out of the plan. With no budget that can be met, nothing is owed. */
export function chargeFetch(plan: Budget, at: number, perSecond: number | undefined): void {
  const seconds = plan.at === 0 && plan.pages === 0 ? 0 : Math.max(0, at - plan.at) / 1000;
  const span = REPAYMENT_VISITS * (plan.pages + 1);
  plan.debt = perSecond
    ? clamp(plan.debt + 1 - seconds * perSecond, CORRECTION.least * span, CORRECTION.most * span)
    : 0;
  plan.at = Math.max(plan.at, at);
}

/** Interval x weight, the same for all pages, at which they spend the budget. `weight` is that of a page out of the plan. */
export function scaleFor(plan: Budget, weight: number, perSecond: number): number {
  const weighted = plan.weighted + 1;
  // Newcomers are taken to be average pages.
  const total = ((plan.weight + weight) / weighted) * (weighted + plan.newcomers);
  return (total / perSecond) * Math.exp(plan.debt / (REPAYMENT_VISITS * (plan.pages + 1)));
}
