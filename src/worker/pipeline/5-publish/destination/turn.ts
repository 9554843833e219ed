// One consumer's turn at a destination. It lapses unless it is renewed, so a crash holds nothing up for long.

import type { DestinationState } from '../../../../core/crawl/destination.ts';
import type { LedgerEntry } from '../../../../core/crawl/ledger.ts';
import type { Database } from '../../../store/database.ts';
import type { StoredDestination } from '../../../store/destinations.ts';
import { saveDestination } from '../../../store/destinations.ts';
import { saveEntries } from '../../../store/ledger.ts';
import { ENGINE_TIMEOUT_MS, EngineError } from './connection.ts';

const RENEW_AFTER_MS = 5000;
/** No other consumer writes while this one may still be waiting for an answer. */
export const TURN_MS = ENGINE_TIMEOUT_MS + 2 * RENEW_AFTER_MS;
/** A consumer has 15 minutes and 10,000 requests, which the turns of one batch share. */
const LONGEST = { minutes: 10, requests: 3000 };

/** The destination was edited or removed, or another consumer has taken over. */
export class TurnLost extends Error {}

export class Turn {
  /** As the turn began, with a new stamp. */
  readonly state: DestinationState;
  readonly #db: Database;
  readonly #crawl: string;
  readonly #startedAt = Date.now();
  #revision: number;
  #renewedAt = 0;
  #requests = 0;

  constructor(db: Database, crawl: string, { revision, state }: StoredDestination) {
    this.state = { ...state, stamp: Math.max(this.#startedAt, state.stamp + 1) };
    this.#db = db;
    this.#crawl = crawl;
    this.#revision = revision;
  }

  /** Takes the turn or renews it, and saves these entries. */
  async hold(entries: LedgerEntry[] = []): Promise<void> {
    this.#renewedAt = Date.now();
    await this.save({ ...this.state, notBefore: this.#renewedAt + TURN_MS }, entries);
  }

  readonly beforeRequest = async (): Promise<void> => {
    if (Date.now() - this.#startedAt > LONGEST.minutes * 60_000 || ++this.#requests > LONGEST.requests)
      throw new EngineError(
        `The engine did not finish a write in ${LONGEST.minutes} minutes or ${LONGEST.requests} requests.`,
      );
    if (Date.now() - this.#renewedAt > RENEW_AFTER_MS) await this.hold();
  };

  /** Answers whether more is to be sent. */
  async save(state: DestinationState, entries: LedgerEntry[]): Promise<boolean> {
    const revision = this.#revision;
    const ledger = saveEntries(this.#crawl, revision, entries);
    const saved = await saveDestination(this.#db, this.#crawl, { revision, state }, ledger, Date.now());
    if (!saved) throw new TurnLost();
    this.#revision++;
    return saved.hasMore;
  }
}
