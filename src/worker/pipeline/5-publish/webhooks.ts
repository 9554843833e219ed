// Delivers a crawl's events in order. The outbox is the change feed and the crawl's record, so it commits with them.
import { Webhook } from 'standardwebhooks';
import { messageOf } from '../../../core/crawl/errors.ts';
import { VERSION } from '../../../core/crawl/options.ts';
import { hasUnsent, type Outbox, PROMPT_AGAIN_MS } from '../../../core/crawl/outbox.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import { UrlRules } from '../../../core/crawl/rules.ts';
import { normalizeUrl } from '../../../core/url/normalize.ts';
import { hostnameOf } from '../../../core/url/parts.ts';
import { transact } from '../../lifecycle/commit.ts';
import { intranetFor } from '../../platform/intranet.ts';
import { log } from '../../platform/log.ts';
import { readChanges } from '../../store/changes.ts';
import type { Context } from '../../store/context.ts';
import { send } from '../../store/queues.ts';
import { rootsFor } from '../../store/roots.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import { refuseByDns } from '../2-dispatch/placement.ts';

const CHANGES_AN_EVENT = 200;
const TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 3000;
const LONGEST_RETRY_MS = 3_600_000;

interface Delivery {
  id: string;
  event: { type: string; timestamp: string; data: unknown };
  /** Takes the event out of the outbox. */
  done(outbox: Outbox): void;
}

/** The event at the head of the outbox. Its bounds are kept, so that a retry has the same id and content. */
async function nextDelivery({ context, crawl }: CrawlTransaction, outbox: Outbox): Promise<Delivery> {
  const [completion] = outbox.completions;
  outbox.sent = Math.max(outbox.sent, crawl.expiredChanges);
  if (completion && completion.afterChange <= outbox.sent) {
    const { number, at, afterChange: _, ...data } = completion;
    return {
      id: `msg_${crawl.id}_c${number}`,
      event: { type: 'crawl.completed', timestamp: new Date(at).toISOString(), data: { crawl: crawl.id, ...data } },
      done: (later) =>
        Object.assign(later, { completions: later.completions.filter((each) => each.number !== number) }),
    };
  }
  const from = outbox.sent;
  if (outbox.sending <= from)
    outbox.sending = Math.min(from + CHANGES_AN_EVENT, completion?.afterChange ?? crawl.tally.lastChange);
  const through = outbox.sending;
  const changes = await readChanges(context.db, crawl.id, from, through - from);
  return {
    id: `msg_${crawl.id}_${from}_${through}`,
    event: { type: 'pages.changed', timestamp: changes.at(-1)?.at ?? '', data: { crawl: crawl.id, changes } },
    done: (later) => Object.assign(later, { sent: Math.max(later.sent, through) }),
  };
}

/** Throws if the address guard forbids the URL. Answers the binding to reach it through, if it needs one. */
async function routeTo(context: Context, crawl: CrawlRecord, url: string): Promise<Fetcher | undefined> {
  const { scope, allowPrivate } = crawl.options;
  const rules = new UrlRules(crawl.options);
  const roots = await rootsFor(context.db, crawl.id, scope, url);
  const refusal = rules.refuseAddress(url, roots) ?? (await refuseByDns(context, rules, roots, url));
  if (refusal) throw new Error(refusal.detail);
  return intranetFor(context.env, hostnameOf(url), allowPrivate || roots.namesHost(url));
}

/** Answers why it failed, or null. */
async function post(
  context: Context,
  crawl: CrawlRecord,
  { url, secret }: { url: string; secret: string },
  { id, event }: Delivery,
): Promise<string | null> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
  try {
    const through = await routeTo(context, crawl, normalizeUrl(url).url ?? url);
    const [body, now] = [JSON.stringify(event), new Date()];
    const headers = {
      'content-type': 'application/json',
      'user-agent': `edgecrawl/${VERSION}`,
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(id, now, body),
    };
    const response = await (through ?? globalThis).fetch(url, {
      method: 'POST',
      headers,
      body,
      redirect: 'manual',
      signal: controller.signal,
    });
    await response.body?.cancel();
    return response.ok ? null : `The endpoint answered ${response.status}.`;
  } catch (error) {
    return controller.signal.aborted
      ? `The endpoint gave no answer in ${TIMEOUT_MS / 1000} s.`
      : messageOf(error).slice(0, 300);
  } finally {
    clearTimeout(timer);
  }
}

/** Sends the next event, if one is due and no other consumer is sending it. */
export async function notify(context: Context, id: string): Promise<void> {
  let delivery: Delivery | undefined;
  const claimed = await transact(context, id, async (tx) => {
    const { crawl, now } = tx;
    delivery = undefined;
    if (!crawl.outbox || !hasUnsent(crawl) || now < crawl.outbox.notBefore) return;
    delivery = await nextDelivery(tx, crawl.outbox);
    crawl.outbox.notBefore = now + 2 * TIMEOUT_MS;
    crawl.outbox.promptAt = crawl.outbox.notBefore;
  });
  const [sending, webhook] = [delivery, claimed?.options.webhook];
  if (!claimed || !sending || !webhook) return;

  const failure = await post(context, claimed, webhook, sending);
  let waitMs = 0;
  await transact(context, id, ({ crawl: { outbox, usage }, now }) => {
    if (!outbox) return;
    if (failure === null) {
      sending.done(outbox);
      Object.assign(outbox, { failures: 0, notBefore: 0, promptAt: 0, lastDeliveredAt: now });
      return;
    }
    waitMs = Math.min(FIRST_RETRY_MS * 3 ** outbox.failures++, LONGEST_RETRY_MS);
    Object.assign(outbox, {
      notBefore: now + waitMs,
      promptAt: now + waitMs + PROMPT_AGAIN_MS,
      lastFailure: { at: now, message: failure },
    });
    usage.messages++;
  });
  if (failure === null || waitMs === 0) return;
  log('warn', 'webhook-failed', { crawl: id, error: failure });
  await send(context.env.WEBHOOKS, [{ type: 'notify', crawl: id }], Math.ceil(waitMs / 1000) + 1);
}
