// What a crawl's webhook has yet to be told.
import type { PageState, StopReason } from './states.ts';

/** A prompt to deliver that has had no effect after this long is taken to be lost. */
export const PROMPT_AGAIN_MS = 20_000;
const COMPLETIONS_KEPT = 100;

export interface Completion {
  number: number;
  at: number;
  /** It is sent once the changes up to this one have been. */
  afterChange: number;
  round: number;
  stopReason: StopReason | null;
  counts: Record<PageState, number>;
}

export interface Outbox {
  /** The last change delivered, and the last of those in the event being sent. */
  sent: number;
  sending: number;
  completions: Completion[];
  /** In a row. */
  failures: number;
  notBefore: number;
  /** When the webhook queue is next to be prompted, if anything is unsent. */
  promptAt: number;
  lastDeliveredAt?: number;
  lastFailure?: { at: number; message: string };
}

interface WithOutbox {
  status: string;
  outbox: Outbox | null;
  expiredChanges: number;
  tally: { lastChange: number };
}

export const newOutbox = (sent: number): Outbox => ({
  sent,
  sending: sent,
  completions: [],
  failures: 0,
  notBefore: 0,
  promptAt: 0,
});

export function hasUnsent({ status, outbox, expiredChanges, tally }: WithOutbox): boolean {
  if (!outbox || status === 'deleted') return false;
  return outbox.completions.length > 0 || Math.max(outbox.sent, expiredChanges) < tally.lastChange;
}

export function addCompletion(outbox: Outbox, completion: Completion): void {
  outbox.completions = [...outbox.completions, completion].slice(-COMPLETIONS_KEPT);
}
