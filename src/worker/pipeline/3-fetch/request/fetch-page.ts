// Requests one URL, and says what came of it.

import type { Body } from '../../../../core/body/read.ts';
import { messageOf } from '../../../../core/crawl/errors.ts';
import type { Fault, Outcome, RedirectChain } from '../../../../core/crawl/messages.ts';
import { isSitemap } from '../../../../core/crawl/url-records.ts';
import { isSignInUrl } from '../../../../core/login/unsafe-links.ts';
import { looksLikeSitemap } from '../../../../core/sitemap/sniff.ts';
import { isListLike } from '../../../../core/traps/novelty.ts';
import { recognise, signsOf } from '../../../../core/traps/recognise.ts';
import { dedupeKey } from '../../../../core/url/key.ts';
import { collapseSlashes, normalizeUrl } from '../../../../core/url/normalize.ts';
import { compress } from '../../../store/bodies.ts';
import type { HostContext } from '../context.ts';
import { doorOf, lookOf, screen } from '../login/screen.ts';
import { compare } from '../results/compare.ts';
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

export const urlToRequest = (task: Task): string => task.movedTo ?? task.url;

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
  if (key === (isSitemap(task) ? task.url : (task.key ?? task.url))) return { movedTo: to, trail: next.trail };
  const detail = `It redirects to ${to}.`;
  return {
    outcome: {
      state: 'redirected',
      detail,
      response,
      redirectTo: to,
      trail: next.trail,
      revisit: next.revisit || undefined,
    },
  };
}

/** Everything but a 2xx response with a readable body, which goes to `use`. */
export async function fetchWith<Read>(
  host: HostContext,
  job: Job,
  task: Task,
  read: Reader<Read>,
  use: (response: Response, body: Read) => FetchOutcome | Promise<FetchOutcome>,
): Promise<FetchOutcome> {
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
  if (session) {
    const look = lookOf(url, response, isSitemap(task) ? undefined : (body as Body | undefined), doorOf(job, session));
    if (!screen(host, job, session, task, url, look)) return { isPutBack: true };
    if (look === 'sign-in' && response.ok && !isSignInUrl(url))
      return failed('http-error', 'It shows the sign-in form, although the crawl is signed in.');
  }
  if (body !== undefined) {
    try {
      return await use(response, body);
    } catch (error) {
      return failed('undecodable', `Its body could not be read: ${messageOf(error).slice(0, 200)}`);
    }
  }
  if (response.status === 304 && task.known?.hash)
    return { outcome: { state: 'fetched', response: exchangeOf(response), redirectTo: task.movedTo } };
  if (response.status === 404 && task.asWritten && !task.movedTo) return { movedTo: task.asWritten };
  const location = locationOf(response);
  return location === null
    ? failed('http-error', `The server answered ${response.status}.`)
    : redirected(job, task, response, location, cookies);
}

export function fetchPage(host: HostContext, job: Job, task: Task): Promise<FetchOutcome> {
  const { maxBytes, preset } = job.snapshot.options;
  return fetchWith(host, job, task, upTo(maxBytes), async (response, body) => {
    const url = urlToRequest(task);
    const { content, links, reading } = examine(url, response.headers, body, job.snapshot.options);
    content.base = url === task.url ? undefined : url;
    const compared = await compare(host, job, task, url, body.bytes, content).catch(messageOf);
    if (typeof compared === 'string') {
      const detail = `It could not be compared with its stored body: ${compared.slice(0, 200)}`;
      return { fault: { outcome: { state: 'failed', reason: 'network-error', detail } } };
    }
    // A wall would teach that the site's URLs lead to nothing new.
    const mayBeWall = compared.sight && job.watch.hasSeen(compared.sight.look);
    const { known } = task;
    const lesson =
      known && mayBeWall
        ? { barren: known.barren, role: known.role }
        : host.traps.learn(job, task, content, reading, links);
    const app =
      (reading && recognise(preset, url, signsOf(reading, response.headers.get('link')), reading.links)) ?? undefined;
    const detail = content.truncated ? `The body was cut at maxBytes, ${maxBytes}.` : undefined;
    return {
      outcome: {
        state: 'fetched',
        detail,
        response: exchangeOf(response),
        redirectTo: task.movedTo,
        ...compared,
        links,
        sitemaps: task.seed && looksLikeSitemap(url, body.bytes) ? [url] : reading?.sitemaps,
        ...lesson,
        app,
        isListLike: (app && isListLike({ makeUp: reading ?? undefined })) || undefined,
      },
      frame: content.hash === task.known?.hash ? undefined : compress(body.bytes),
    };
  });
}
