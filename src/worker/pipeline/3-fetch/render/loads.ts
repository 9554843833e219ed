// Makes the requests of pages that are being rendered, this host's or another's, in their turn in the fetch loop.

import { refuseUnsafe } from '../../../../core/crawl/logins.ts';
import type { CrawlSnapshot } from '../../../../core/crawl/messages.ts';
import type { ResourceAnswer, ResourceOrder } from '../../../../core/render/messages.ts';
import { RESOURCE_LIMITS } from '../../../../core/render/requests.ts';
import { pathOf, siteOf } from '../../../../core/url/parts.ts';
import type { HostContext } from '../context.ts';
import { exchangeOf, type OutgoingRequest, request, upTo } from '../request/http.ts';
import { bareRequestFor, requestFor } from '../request/outgoing.ts';
import { backOffMs, noteFault } from '../schedule/faults.ts';
import type { Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';

/** A browser is paid for while it waits, so it waits no longer than this for a retry or a blocked host. */
export const LONGEST_LOAD_WAIT_MS = 15_000;
const STATIC_FILE = /\.(?:m?js|css)$/i;

/** It lives in memory only: after a restart its page is rendered again. */
export interface PendingLoad extends ResourceOrder {
  task: Task;
  /** Under which a script or a style is kept for the round. */
  key: string | undefined;
  isOpen?: boolean;
  resolve(answer: ResourceAnswer): void;
}

export function answerLoads(job: Job, matches: (load: PendingLoad) => boolean, answer: ResourceAnswer): void {
  const answered = job.loads.filter(matches);
  job.loads = job.loads.filter((load) => !answered.includes(load));
  for (const load of answered) load.resolve(answer);
}

export function dropLoads({ jobs }: HostContext, render: string): void {
  const answer = { refusal: 'Its page no longer waits for it.', isPassing: true };
  for (const job of jobs.busy) answerLoads(job, (load) => load.render === render && !load.isOpen, answer);
}

/** `object` is this object's name. */
export async function takeLoad(
  host: HostContext,
  snapshot: CrawlSnapshot,
  order: ResourceOrder,
  object: string,
): Promise<ResourceAnswer> {
  const { url, kind } = order.request;
  const job = host.jobs.openForLoads(snapshot, siteOf(url));
  if (!job) return { refusal: 'Its crawl was deleted.', isPassing: true };
  if (job.isNew) job.object = object;
  const unsafe = refuseUnsafe(job.snapshot, job.seedOrigins, url);
  // A file such as logout.js signs nobody out, and is asked for with no login to be sure.
  if (unsafe && (kind === 'data' || !STATIC_FILE.test(pathOf(url))))
    return { refusal: unsafe.detail, isPassing: false };
  const isTrusted = order.isTrusted && !unsafe;
  const key = kind === 'data' ? undefined : `${isTrusted && !job.isNew} ${url}`;
  const kept = key && host.resources.get(job, key);
  if (kept) return { resource: kept };
  const { promise, resolve } = Promise.withResolvers<ResourceAnswer>();
  const task = { url, shape: '', tier: 0, depth: 0, lease: -1, epoch: job.snapshot.epoch, at: Date.now() };
  job.loads.push({ ...order, isTrusted, task, key, resolve });
  await host.wake();
  return promise;
}

function outgoingOf(
  host: HostContext,
  job: Job,
  { request: { url, headers, body }, isTrusted }: PendingLoad,
): OutgoingRequest {
  const own = isTrusted
    ? requestFor(host, job, url, (job.sessionAt(url) ?? job).cookies)
    : bareRequestFor(host, job, url);
  const posted = body === undefined ? undefined : new TextEncoder().encode(body);
  return { ...own, headers: { accept: '*/*', ...headers, ...own.headers }, body: posted };
}

export async function fetchLoad(host: HostContext, job: Job, load: PendingLoad): Promise<void> {
  const { task, key } = load;
  const isSame = (each: PendingLoad): boolean => each === load || (key !== undefined && each.key === key);
  load.isOpen = true;
  const answer = await request(outgoingOf(host, job, load), upTo(RESOURCE_LIMITS.bytes));
  load.isOpen = false;
  const now = Date.now();
  host.pace.noteEnd(now);
  if (job.isForgotten) return;
  if ('fault' in answer) {
    const { outcome, retryAfterMs = backOffMs(job, 1), final } = answer.fault;
    const mayRetry = !final && !task.failures && job.snapshot.options.retries > 0 && !host.pace.healthOf(job.site);
    noteFault(host, job, answer.fault, undefined, now);
    if (!mayRetry || retryAfterMs > LONGEST_LOAD_WAIT_MS)
      return answerLoads(job, isSame, { refusal: outcome.detail ?? '', isPassing: true });
    for (const each of job.loads.filter(isSame))
      Object.assign(each.task, { failures: 1, notBefore: now + retryAfterMs });
    return;
  }
  host.pace.noteSuccess(job.site);
  const { response, body, undecodable } = answer;
  if (load.isTrusted) (job.sessionAt(task.url) ?? job).cookies.renew(task.url, response.headers.getSetCookie());
  if (undecodable) return answerLoads(job, isSame, { refusal: undecodable, isPassing: true });
  if (body?.truncated)
    return answerLoads(job, isSame, { refusal: `It is over ${RESOURCE_LIMITS.bytes} bytes long.`, isPassing: false });
  const resource = { ...exchangeOf(response), body: body?.bytes ?? new Uint8Array() };
  // A refusal, or a redirect to a sign-in, may last only as long as a session is out.
  const mayBeSignedOut = job.sessionAt(task.url) && !response.ok && response.status !== 404;
  if (key && !mayBeSignedOut) host.resources.put(job, key, resource);
  answerLoads(job, isSame, { resource });
}
