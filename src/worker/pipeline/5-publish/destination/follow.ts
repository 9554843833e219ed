// Keeps a crawl's destination equal to its indexable pages, from a queue of its own. Nothing waits for it.

import type { DestinationState } from '../../../../core/crawl/destination.ts';
import { withPassIfNeeded } from '../../../../core/crawl/destination.ts';
import { messageOf } from '../../../../core/crawl/errors.ts';
import { afterDelivery, afterFailure, delaySecondsFor } from '../../../../core/crawl/follower.ts';
import type { LedgerEntry } from '../../../../core/crawl/ledger.ts';
import { log } from '../../../platform/log.ts';
import { callCoordinator } from '../../../platform/objects.ts';
import type { Context } from '../../../store/context.ts';
import { readCrawl, readCrawlFrom } from '../../../store/crawls.ts';
import { databaseOf } from '../../../store/databases.ts';
import { readDestination } from '../../../store/destinations.ts';
import { send } from '../../../store/queues.ts';
import { LostBodyError } from '../../../store/with-bodies.ts';
import { nextAgenda } from './agenda.ts';
import { Connection, EngineError } from './connection.ts';
import { meilisearch } from './meilisearch.ts';
import { openSearch } from './opensearch.ts';
import { Turn, TurnLost } from './turn.ts';
import type { Writer } from './write-pages.ts';
import { writePages } from './write-pages.ts';

const LONGEST_RETRY_MS = 60_000;
const ENGINES = { opensearch: openSearch, elasticsearch: openSearch, meilisearch };

interface Outcome {
  state: DestinationState;
  entries: LedgerEntry[];
}

async function deliver(writer: Writer): Promise<Outcome> {
  const { context, crawl, turn } = writer;
  const agenda = await nextAgenda(databaseOf(context, crawl), crawl, turn.state);
  const { count, entries } = await writePages(writer, agenda.items);
  const state = { ...turn.state, ...agenda.progress(count), failures: 0, notBefore: 0 };
  if (entries.length === 0) return { state, entries };
  const refusal = entries.find((entry) => entry.refusal)?.refusal;
  if (refusal) state.lastFailure = { at: Date.now(), message: `${refusal.url} was refused. ${refusal.reason}` };
  return { state: afterDelivery(state, Date.now()), entries };
}

async function failed({ context, crawl: { id }, turn }: Writer, error: unknown): Promise<Outcome> {
  if (error instanceof TurnLost) throw error;
  log('warn', 'destination-failed', { crawl: id, error });
  if (error instanceof LostBodyError)
    await callCoordinator(context, id, (coordinator) =>
      coordinator.report(id, { type: 'pack-lost', pack: error.pack }),
    );
  const failure = error instanceof EngineError ? error : { message: messageOf(error).slice(0, 300) };
  return { state: afterFailure(turn.state, failure, Date.now(), LONGEST_RETRY_MS), entries: [] };
}

/** Writes the next pages, if any are due and no other consumer is at it, and asks for the turn after. */
export async function syncDestination(context: Context, id: string): Promise<void> {
  const listed = await readCrawl(context, id);
  if (!listed) return;
  const db = databaseOf(context, listed);
  // In one call, so that an edit cannot pair the old address with the new state.
  const [crawl, stored] = await Promise.all([readCrawlFrom(db, id), readDestination(db, id)]);
  const destination = crawl?.status !== 'deleted' && crawl?.options.destination;
  if (!crawl || !destination || !stored || Date.now() < stored.state.notBefore) return;

  const turn = new Turn(db, id, { ...stored, state: withPassIfNeeded(stored.state, crawl, destination) });
  const connection = new Connection(context.env, destination, turn.beforeRequest);
  const engine = ENGINES[destination.type](connection, destination.index, turn.state.stamp);
  const writer = { context, crawl, destination, engine, turn };
  try {
    await turn.hold();
    const { state, entries } = await deliver(writer).catch((error: unknown) => failed(writer, error));
    if (await turn.save(state, entries))
      await send(
        context.env.DESTINATIONS,
        [{ type: 'sync', crawl: id }],
        delaySecondsFor(state.notBefore - Date.now()),
      );
  } catch (error) {
    if (!(error instanceof TurnLost)) throw error;
  }
}
