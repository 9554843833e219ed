/** What Cloudflare bills for, counted as the work is done. */
export interface Usage {
  rowsWritten: number;
  rowsRead: number;
  messages: number;
  r2Writes: number;
  r2Reads: number;
  objectRequests: number;
  objectSeconds: number;
  browserSeconds: number;
}

/** List prices of the Paid plan, past its monthly allowances. */
const DOLLARS_A_MILLION: Usage = {
  rowsWritten: 1,
  rowsRead: 0.001,
  messages: 1.2,
  r2Writes: 4.5,
  r2Reads: 0.36,
  objectRequests: 0.15,
  objectSeconds: 1.6,
  browserSeconds: 25,
};
const METERS = Object.keys(DOLLARS_A_MILLION) as (keyof Usage)[];

export const noUsage = (): Usage => ({
  rowsWritten: 0,
  rowsRead: 0,
  messages: 0,
  r2Writes: 0,
  r2Reads: 0,
  objectRequests: 0,
  objectSeconds: 0,
  browserSeconds: 0,
});

export function addUsage(total: Usage, more: Partial<Usage>): void {
  for (const meter of METERS) total[meter] += more[meter] ?? 0;
}

export function usageSince(total: Usage, before = noUsage()): Usage {
  const since = noUsage();
  for (const meter of METERS) since[meter] = (total[meter] ?? 0) - (before[meter] ?? 0);
  return since;
}

export function estimateDollars(usage: Usage): number {
  return METERS.reduce((sum, meter) => sum + usage[meter] * DOLLARS_A_MILLION[meter], 0) / 1e6;
}
