// What webhooks and destinations share: each follows the change feed at its own pace, and retries what fails.

const FIRST_RETRY_MS = 3000;
/** The longest that a queue delays a message. One that comes early does nothing, and the cron sends another. */
const LONGEST_DELAY_SECONDS = 86_400;

export interface FollowerState {
  /** The last change delivered. */
  sent: number;
  /** In a row. */
  failures: number;
  /** Until then it waits to retry, or a consumer is at work on it. */
  notBefore: number;
  lastDeliveredAt?: number;
  lastFailure?: { at: number; message: string };
}

export interface Failure {
  message: string;
  retryAfterMs?: number;
}

export const afterDelivery = <State extends FollowerState>(state: State, now: number): State => ({
  ...state,
  failures: 0,
  notBefore: 0,
  lastDeliveredAt: now,
});

export function afterFailure<State extends FollowerState>(
  state: State,
  { message, retryAfterMs = 0 }: Failure,
  now: number,
  longestWaitMs: number,
): State {
  const waitMs = Math.min(FIRST_RETRY_MS * 3 ** state.failures, longestWaitMs);
  return {
    ...state,
    failures: state.failures + 1,
    notBefore: now + Math.max(waitMs, retryAfterMs),
    lastFailure: { at: now, message },
  };
}

export const delaySecondsFor = (waitMs: number): number =>
  waitMs > 0 ? Math.min(Math.ceil(waitMs / 1000) + 1, LONGEST_DELAY_SECONDS) : 0;
