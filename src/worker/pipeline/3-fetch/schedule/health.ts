// When a failing site is held, and when it is given up. Pure.

/** From this many failures in a row, requests are spread over the site's URLs. */
export const SUSPECT_AFTER = 5;
const BLOCK_AFTER = 10;
const GIVE_UP_AFTER = 48;
const PROBES_AT_ONE_WAIT = 6;
const MAX_DOUBLINGS = 4;
export const MAX_BLOCKED_MS = 3_600_000;
const MAX_RETRY_AFTER_MS = 86_400_000;

export interface Block {
  until: number;
  cause: string;
}

export interface Health {
  failures: number;
  blockedSince?: number;
  block?: Block;
  last?: { cause: string; wasAnswered: boolean };
}

export interface Failure {
  cause: string;
  retryDelayMs: number;
  /** A wait that the site or the retry rule has set. */
  holdMs?: number;
}

/** Retry-After as a wait, from seconds or a date. A date counts from the server's own clock if it gave one. */
export function retryAfterMs(header: string | null, dateHeader: string | null, now: number): number | undefined {
  const text = header?.trim() ?? '';
  const dateOf = (date: string): number =>
    /[a-z]/i.test(date) ? Date.parse(/gmt|utc|[+-]\d{4}/i.test(date) ? date : `${date} GMT`) : Number.NaN;
  const wait = /^\d+(\.\d+)?$/.test(text) ? Number(text) * 1000 : dateOf(text) - (dateOf(dateHeader ?? '') || now);
  return Number.isNaN(wait) ? undefined : Math.min(Math.max(wait, 0), MAX_RETRY_AFTER_MS);
}

const inARow = (failures: number, cause: string): string =>
  failures > 1 ? `${failures} requests in a row failed. The last: ${cause}` : cause;

export function afterFailure(
  before: Health | undefined,
  { cause, retryDelayMs, holdMs }: Failure,
  now: number,
): { health: Health; givenUp?: string } {
  const failures = (before?.failures ?? 0) + 1;
  const doublings = Math.min(Math.floor((failures - BLOCK_AFTER) / PROBES_AT_ONE_WAIT), MAX_DOUBLINGS);
  const waitMs = holdMs ?? (failures >= BLOCK_AFTER ? retryDelayMs * 2 ** doublings : undefined);
  if (waitMs === undefined) return { health: { ...before, failures } };

  const blockedSince = before?.blockedSince ?? now;
  const block = {
    until: now + waitMs,
    cause: inARow(failures, cause),
  };
  if (failures >= GIVE_UP_AFTER)
    return { health: { failures: 0, block }, givenUp: `The host was given up. ${block.cause}` };
  if (block.until - blockedSince > MAX_BLOCKED_MS) {
    return {
      health: { failures: 0, block },
      givenUp: `The host was given up, being blocked for over an hour. ${block.cause}`,
    };
  }
  return { health: { failures, blockedSince, block } };
}

/** What is wrong with a site whose last request failed. A block that the site's own answer brought speaks for itself. */
export function causeOf(health: Health | undefined, block: Block | null): string | null {
  if (!health?.last || health.failures === 0 || (block && health.last.wasAnswered)) return block?.cause ?? null;
  const { cause, wasAnswered } = health.last;
  return `${wasAnswered ? 'Failing' : 'Not answering'}, being retried. ${block?.cause ?? inARow(health.failures, cause)}`;
}
