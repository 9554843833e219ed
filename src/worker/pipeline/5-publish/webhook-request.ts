// One signed request, by Standard Webhooks.

import { Webhook } from 'standardwebhooks';
import { messageOf } from '../../../core/crawl/errors.ts';
import type { Failure } from '../../../core/crawl/follower.ts';
import { VERSION } from '../../../core/crawl/options.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import { UrlRules } from '../../../core/crawl/rules.ts';
import { normalizeUrl } from '../../../core/url/normalize.ts';
import { hostnameOf } from '../../../core/url/parts.ts';
import { intranetFor } from '../../platform/intranet.ts';
import type { Context } from '../../store/context.ts';
import { databaseOf } from '../../store/databases.ts';
import { rootsFor } from '../../store/roots.ts';
import { refuseByDns } from '../2-dispatch/placement.ts';
import { retryAfterIn } from '../3-fetch/request/http.ts';

export const WEBHOOK_TIMEOUT_MS = 20_000;

export interface WebhookEvent {
  id: string;
  payload: { type: string; timestamp: string; data: unknown };
}

export interface WebhookFailure extends Failure {
  /** The endpoint wants no more. */
  isGone?: true;
}

/** Throws if the address guard forbids the URL. Answers the binding to reach it through, if it needs one. */
async function routeTo(context: Context, crawl: CrawlRecord, url: string): Promise<Fetcher | undefined> {
  const { scope, allowPrivate } = crawl.options;
  const rules = new UrlRules(crawl.options);
  const roots = await rootsFor(databaseOf(context, crawl), crawl.id, scope, url);
  const refusal = rules.refuseAddress(url, roots) ?? (await refuseByDns(context, rules, roots, url));
  if (refusal) throw new Error(refusal.detail);
  return intranetFor(context.env, hostnameOf(url), allowPrivate || roots.namesHost(url));
}

function failureIn({ ok, status, headers }: Response): WebhookFailure | null {
  if (ok) return null;
  const message = `The endpoint answered ${status}.`;
  if (status === 410) return { message, isGone: true };
  return { message, retryAfterMs: retryAfterIn(headers) };
}

export async function postEvent(
  context: Context,
  crawl: CrawlRecord,
  { url, secret }: { url: string; secret: string },
  { id, payload }: WebhookEvent,
): Promise<WebhookFailure | null> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), WEBHOOK_TIMEOUT_MS);
  try {
    const through = await routeTo(context, crawl, normalizeUrl(url).url ?? url);
    const [body, now] = [JSON.stringify(payload), new Date()];
    const headers = {
      'content-type': 'application/json',
      'user-agent': `edgecrawl/${VERSION}`,
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(id, now, body),
    };
    const init = { method: 'POST', headers, body, redirect: 'manual', signal: controller.signal } as const;
    const response = await (through ?? globalThis).fetch(url, init);
    await response.body?.cancel();
    return failureIn(response);
  } catch (error) {
    const late = `The endpoint gave no answer in ${WEBHOOK_TIMEOUT_MS / 1000} s.`;
    return { message: controller.signal.aborted ? late : messageOf(error).slice(0, 300) };
  } finally {
    clearTimeout(timer);
  }
}
