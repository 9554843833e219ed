// Requests one URL, and says what came of it.

import { messageOf } from '../../../../core/crawl/errors.ts';
import type { Exchange, Fault, Outcome } from '../../../../core/crawl/messages.ts';
import { isRendered } from '../../../../core/crawl/readable.ts';
import type { RedirectChain } from '../../../../core/crawl/redirect-chain.ts';
import { isSitemap } from '../../../../core/crawl/url-records.ts';
import { dedupeKey } from '../../../../core/url/key.ts';
import { collapseSlashes, normalizeUrl } from '../../../../core/url/normalize.ts';
import { routeOf, withoutRoute } from '../../../../core/url/route.ts';
import type { HostContext } from '../context.ts';
import { doorOf, lookOf, screen, screenPage } from '../login/screen.ts';
import { concludeRendering } from '../render/rendered.ts';
import { mustRenderAgain, type Received, sharedShellOf, shareShell, storedShellOf } from '../render/shells.ts';
import { type Arrival, conclude } from '../results/conclude.ts';
import { examine } from '../results/examine.ts';
import type { Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';
import { type Cookies, cookiesFor, takeCookies } from './cookies.ts';
import { type Answer, exchangeOf, locationOf, type Reader, request, upTo } from './http.ts';
import { requestFor } from './outgoing.ts';
import type { Hop } from './redirect-chain.ts';
import { extendChain } from './redirect-chain.ts';

/** `isPutBack`: the answer looked signed out, and the task waits for the session to be seen to. */
export type FetchOutcome =
  | { isPutBack: true }
  | { outcome: Outcome; frame?: Uint8Array }
  | { fault: Fault }
  | { movedTo: string; trail?: RedirectChain };

/** `isShared`: no request was made, since another route has fetched its shell. */
type ToRender = { toRender: Arrival; isShared?: boolean };

export const urlToRequest = (task: Task): string => task.movedTo ?? withoutRoute(task.url);

export function unreadable(response: Exchange, error: unknown): FetchOutcome {
  const detail = `Its body could not be read: ${messageOf(error).slice(0, 200)}`;
  return { outcome: { state: 'failed', reason: 'undecodable', detail, response } };
}

function send<Read>(host: HostContext, job: Job, task: Task, jar: Cookies, read: Reader<Read>): Promise<Answer<Read>> {
  const outgoing = requestFor(host, job, urlToRequest(task), cookiesFor(jar, task));
  if (task.known?.etag) outgoing.headers['if-none-match'] = task.known.etag;
  if (task.known?.lastModified) outgoing.headers['if-modified-since'] = task.known.lastModified;
  return request(outgoing, read);
}

function redirected(job: Job, task: Task, answer: Response, location: string, cookies: Hop['cookies']): FetchOutcome {
  const from = urlToRequest(task);
  const response = exchangeOf(answer);
  const target = normalizeUrl(location, from);
  if (target.url === null) {
    return {
      outcome: {
        state: 'failed',
        reason: 'http-error',
        response,
        detail: `Its redirect cannot be followed. ${target.detail}`,
      },
    };
  }
  const to = target.asWritten ?? target.url;
  const hop = {
    from,
    to,
    setsCookie: answer.headers.has('set-cookie'),
    hasCookie: (job.sessionAt(to) ?? job).cookies.along(task.trail?.cookies).headerFor(to) !== '',
    cookies,
  };
  const next = extendChain(task.trail, hop);
  if ('loop' in next)
    return { outcome: { state: 'failed', reason: 'redirect-loop', detail: next.loop, response, redirectTo: to } };
  // Another spelling of the same URL has no row of its own to go to.
  const key = isSitemap(task) ? collapseSlashes(to) : dedupeKey(to, job.snapshot.options.dedupe);
  if (key === (isSitemap(task) ? task.url : withoutRoute(task.key ?? task.url)))
    return { movedTo: to, trail: next.trail };
  // As in a browser. A linked route is not carried, or each would make its own copy of a sign-in page.
  const route = task.seed && !location.includes('#') ? routeOf(task.url) : '';
  const detail = `It redirects to ${to}.`;
  return {
    outcome: {
      state: 'redirected',
      detail,
      response,
      redirectTo: to + route,
      trail: next.trail,
      revisit: next.revisit || undefined,
    },
  };
}

/** Everything but a 2xx response with a readable body, which goes to `use`, and a 304 that `useStored` takes. A page's are not screened here. */
export async function fetchWith<Read, Other = never>(
  host: HostContext,
  job: Job,
  task: Task,
  read: Reader<Read>,
  use: (response: Response, body: Read) => FetchOutcome | Promise<FetchOutcome | Other>,
  useStored?: (response: Response) => Promise<FetchOutcome | Other>,
): Promise<FetchOutcome | Other> {
  const url = urlToRequest(task);
  const session = job.sessionAt(url);
  const jar = (session ?? job).cookies;
  const answer = await send(host, job, task, jar, read);
  const set = answer.response?.headers.has('set-cookie') ? answer.response.headers.getSetCookie() : [];
  // What a redirect carries is stored with its target, where no cookie of a session may go.
  const cookies = takeCookies(jar, task, url, set).filter(({ header }) => !session?.cookies.holds(url, header));
  if ('fault' in answer) return { fault: answer.fault };
  const { response, body, undecodable } = answer;
  const failed = (reason: Outcome['reason'], detail: string): FetchOutcome => ({
    outcome: { state: 'failed', reason, detail, response: exchangeOf(response) },
  });
  if (undecodable) return failed('undecodable', undecodable);
  const isStored = response.status === 304 && useStored !== undefined;
  if (session && (isSitemap(task) || (body === undefined && !isStored))) {
    const look = lookOf(url, response, undefined, doorOf(job, session));
    if (!screen(host, job, session, task, url, look)) return { isPutBack: true };
  }
  try {
    if (body !== undefined) return await use(response, body);
    if (isStored) return await useStored(response);
  } catch (error) {
    return unreadable(exchangeOf(response), error);
  }
  if (response.status === 304 && task.known?.hash)
    return { outcome: { state: 'fetched', response: exchangeOf(response), redirectTo: task.movedTo } };
  if (response.status === 404 && task.asWritten && !task.movedTo) return { movedTo: task.asWritten };
  const location = locationOf(response);
  return location === null
    ? failed('http-error', `The server answered ${response.status}.`)
    : redirected(job, task, response, location, cookies);
}

/** A page that is to be rendered is screened for what it shows then. */
async function receive(host: HostContext, job: Job, task: Task, received: Received): Promise<FetchOutcome | ToRender> {
  const { options } = job.snapshot;
  const { headers, body } = received;
  const route = routeOf(task.url);
  const url = urlToRequest(task) + route;
  const examined = examine(url, headers, body, options);
  const { signs, reading, content } = examined;
  const isWanted = reading !== null && !content.forwardsTo && (signs !== undefined || options.render === 'always');
  if (route && task.seed && !isWanted && !task.known) {
    const detail = 'Its page needs no browser, so it has no routes and is crawled without the fragment.';
    return { outcome: { state: 'redirected', detail, response: received.response, redirectTo: withoutRoute(url) } };
  }
  const isProven = route !== '' || (signs !== undefined && isRendered(task.known?.stored ?? {}));
  const page = { ...received, url, examined, signs, isProven };
  if (isWanted || (route && reading && !content.forwardsTo)) {
    if (route) shareShell(host, job, page);
    return options.render === 'never'
      ? concludeRendering(host, job, task, page, { cause: 'never' })
      : { toRender: page };
  }
  return screenPage(host, job, task, page, 'plain') ?? conclude(host, job, task, page, examined);
}

export async function fetchPage(host: HostContext, job: Job, task: Task): Promise<FetchOutcome | ToRender> {
  // A page that looked signed out may have been given another shell than it would get now.
  const shared = routeOf(task.url) && !task.doubt && sharedShellOf(host, job, urlToRequest(task));
  if (shared)
    return {
      ...(await receive(host, job, task, shared).catch((error) => unreadable(shared.response, error))),
      isShared: true,
    };
  const useStored = async (response: Response): Promise<FetchOutcome | ToRender> => {
    const stored = await storedShellOf(host, task, exchangeOf(response));
    if (stored) return receive(host, job, task, stored);
    task.known &&= { ...task.known, hash: '', etag: undefined, lastModified: undefined };
    job.putBack(task);
    return { isPutBack: true };
  };
  return fetchWith(
    host,
    job,
    task,
    upTo(job.snapshot.options.maxBytes),
    (response, body) => receive(host, job, task, { response: exchangeOf(response), headers: response.headers, body }),
    task.known?.hash && mustRenderAgain(job, task) ? useStored : undefined,
  );
}
