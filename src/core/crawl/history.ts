// A crawl's counts over time, thinned so that they fit in its record.
import { PAGE_STATES, type PageState } from './states.ts';

const MAX_READINGS = 60;

/** A time, then a count for each of `PAGE_STATES`. */
export type PackedReading = [at: number, ...counts: number[]];

/** Past the limit, the reading whose neighbours are closest goes, which keeps the rest spread over the whole time. */
export function addReading(history: PackedReading[], at: number, counts: Record<PageState, number>): void {
  history.push([at, ...PAGE_STATES.map((state) => counts[state])]);
  if (history.length <= MAX_READINGS) return;
  const spans = history.slice(2).map(([after], place) => after - (history[place] as PackedReading)[0]);
  history.splice(spans.indexOf(Math.min(...spans)) + 1, 1);
}

export function countsOf([, ...counts]: PackedReading): Record<PageState, number> {
  return Object.fromEntries(PAGE_STATES.map((state, place) => [state, counts[place]])) as Record<PageState, number>;
}
