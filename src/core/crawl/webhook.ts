// How far a crawl's webhook has got. Its events are the change feed, and the ends of rounds.
import type { FollowerState } from './follower.ts';
import type { PageState, StopReason } from './states.ts';

/** Standard Webhooks asks for this much. A shorter key is still taken. */
export const LEAST_KEY_BYTES = 24;

export interface Completion {
  number: number;
  at: number;
  /** It is sent once the changes up to this one have been. */
  afterChange: number;
  round: number;
  stopReason: StopReason | null;
  counts: Record<PageState, number>;
}

export interface WebhookState extends FollowerState {
  /** The last change in the event being sent. */
  sending: number;
  /** The endpoint answered 410, so nothing is sent until the crawl is edited. */
  isDisabled?: true;
}

export const newWebhookState = (sent: number): WebhookState => ({ sent, sending: sent, failures: 0, notBefore: 0 });

export const keyBytesOf = (secret: string): number => Buffer.from(secret.replace(/^whsec_/, ''), 'base64').length;
