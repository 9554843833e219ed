export const MAX_DOUBLINGS = 4;

/** The wait before something is asked for again, after `tries` that had no effect. */
export const backOff = (firstMs: number, tries: number): number => firstMs * 2 ** Math.min(tries, MAX_DOUBLINGS);
