// Delivers a crawl's events in order. They are the change feed and the ends of rounds, so they commit with the crawl.

import { changesOf } from '../../../core/crawl/feed.ts';
import { afterDelivery, afterFailure, delaySecondsFor } from '../../../core/crawl/follower.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import type { WebhookState } from '../../../core/crawl/webhook.ts';
import { log } from '../../platform/log.ts';
import { readEvents } from '../../store/changes.ts';
import type { Context } from '../../store/context.ts';
import { purgeRows, readCrawl, readCrawlFrom } from '../../store/crawls.ts';
import type { Database } from '../../store/database.ts';
import { databaseOf, mainDatabase } from '../../store/databases.ts';
import { send } from '../../store/queues.ts';
import { PROMPT_AGAIN_MS } from '../../store/wake.ts';
import type { StoredWebhook } from '../../store/webhooks.ts';
import { readWebhook, saveWebhook } from '../../store/webhooks.ts';
import type { WebhookEvent, WebhookFailure } from './webhook-request.ts';
import { postEvent, WEBHOOK_TIMEOUT_MS } from './webhook-request.ts';

const CHANGES_AN_EVENT = 200;
const ORPHANS_A_PURGE = 5000;
const LONGEST_RETRY_MS = 3_600_000;
/** No other consumer sends while one may still be waiting for its answer. */
const SENDING_MS = WEBHOOK_TIMEOUT_MS + 5000;

interface Next {
  /** Null if these changes concern only the feed of indexable pages. */
  event: WebhookEvent | null;
  /** The state while it is being sent. It keeps the event's bounds, so that a retry has the same id and content. */
  state: WebhookState;
  completion?: number;
}

/** After a restore the same numbers go to other events, which a receiver must not take for repeats. */
const eventIdOf = (crawl: string, numbers: string, at: number, restoredAt: number): string =>
  `msg_${crawl}_${numbers}${restoredAt > 0 && at >= restoredAt ? `_r${restoredAt}` : ''}`;

async function nextEvent(
  db: Database,
  crawl: CrawlRecord,
  { state, completion }: StoredWebhook,
  restoredAt: number,
): Promise<Next | null> {
  const sent = Math.max(state.sent, crawl.expiredChanges);
  if (completion && completion.afterChange <= sent) {
    const { number, at, afterChange: _, ...data } = completion;
    const payload = {
      type: 'crawl.completed',
      timestamp: new Date(at).toISOString(),
      data: { crawl: crawl.id, ...data },
    };
    return {
      event: { id: eventIdOf(crawl.id, `c${number}`, at, restoredAt), payload },
      state: { ...state, sent, sending: sent },
      completion: number,
    };
  }
  const most = Math.min(sent + CHANGES_AN_EVENT, completion?.afterChange ?? crawl.tally.lastChange);
  const sending = state.sending > sent ? state.sending : most;
  if (sending <= sent) return null;
  const changes = (await readEvents(db, crawl.id, sent, sending - sent)).flatMap((each) => changesOf(each, 'type'));
  const payload = { type: 'pages.changed', timestamp: changes.at(-1)?.at ?? '', data: { crawl: crawl.id, changes } };
  const id = eventIdOf(crawl.id, `${sent}_${sending}`, Date.parse(payload.timestamp), restoredAt);
  const event = changes.length > 0 ? { id, payload } : null;
  return { event, state: { ...state, sent, sending } };
}

function afterAttempt(state: WebhookState, failure: WebhookFailure | null, now: number): WebhookState {
  if (!failure) return afterDelivery({ ...state, sent: state.sending }, now);
  return afterFailure({ ...state, isDisabled: failure.isGone }, failure, now, LONGEST_RETRY_MS);
}

/** Sends the next event, if one is due and no other consumer is sending it, and asks for the one after. */
export async function notify(context: Context, id: string): Promise<void> {
  const listed = await readCrawl(context, id);
  // An older release, which knew nothing of these rows, may have purged the crawl during a deploy.
  if (!listed) return void (await purgeRows(mainDatabase(context), id, ORPHANS_A_PURGE));
  const db = databaseOf(context, listed);
  // In one call, so that an edit cannot pair the old address with the new state.
  const [crawl, stored] = await Promise.all([readCrawlFrom(db, id), readWebhook(db, id)]);
  const webhook = crawl?.status !== 'deleted' && crawl?.options.webhook;
  if (!crawl || !webhook) return;
  if (!stored || stored.state.isDisabled || Date.now() < stored.state.notBefore) return;

  let { revision, state } = stored;
  const next = await nextEvent(db, crawl, stored, context.settings.restoredAt);
  let failure: WebhookFailure | null = null;
  if (next && !next.event) state = { ...next.state, sent: next.state.sending };
  if (next?.event) {
    const notBefore = Date.now() + SENDING_MS;
    if (!(await saveWebhook(db, id, { revision, state: { ...next.state, notBefore } }, notBefore))) return;
    revision++;
    failure = await postEvent(context, crawl, webhook, next.event);
    if (failure) log('warn', 'webhook-failed', { crawl: id, error: failure.message });
    state = afterAttempt(next.state, failure, Date.now());
  }
  const waitMs = Math.max(0, state.notBefore - Date.now());
  const wakeAt = state.isDisabled ? null : Date.now() + waitMs + PROMPT_AGAIN_MS;
  const saved = await saveWebhook(db, id, { revision, state }, wakeAt, failure ? undefined : next?.completion);
  if (saved?.hasMore) await send(context.env.WEBHOOKS, [{ type: 'notify', crawl: id }], delaySecondsFor(waitMs));
}
