// Holds back the answers that look signed out, until it is known whether the session has ended.

import { decode, toUtf8 } from '../../../../core/body/charset.ts';
import { isHtml, mediaTypeOf } from '../../../../core/body/media-type.ts';
import type { Body } from '../../../../core/body/read.ts';
import { signInPageOf } from '../../../../core/crawl/logins.ts';
import { isSitemap } from '../../../../core/crawl/url-records.ts';
import { readPage } from '../../../../core/html/read-page.ts';
import { judgeAnswer, judgeWitness, mayRaiseDoubt, type Verdict } from '../../../../core/login/evidence.ts';
import { type Door, type Look, lookOfPage, lookOfStatus } from '../../../../core/login/looks.ts';
import { isSignInUrl, whyUnsafe } from '../../../../core/login/unsafe-links.ts';
import { normalizeLink } from '../../../../core/url/normalize.ts';
import { originOf, pathOf } from '../../../../core/url/parts.ts';
import { compilePatterns } from '../../../../core/url/patterns.ts';
import { withoutRoute } from '../../../../core/url/route.ts';
import { log } from '../../../platform/log.ts';
import type { HostContext } from '../context.ts';
import { Cookies } from '../request/cookies.ts';
import type { FetchOutcome } from '../request/fetch-page.ts';
import { locationOf, request, upTo } from '../request/http.ts';
import { requestFor } from '../request/outgoing.ts';
import type { Arrival } from '../results/conclude.ts';
import { noteFault } from '../schedule/faults.ts';
import type { Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';
import type { Session } from './session.ts';

const SYMPTOMS: Partial<Record<Look, string>> = {
  'sign-in': 'still leads to the sign-in form',
  refused: 'still answers 401 or 403',
  public: 'still offers to sign in',
};

/** A site may echo what was typed in a query. */
export const withoutQuery = (url: string): string => originOf(url) + pathOf(url).replace(/;.*/, '');

export function giveUp({ jobs }: HostContext, job: Job, why: string): void {
  job.givenUp = why;
  job.wall = 'login-failed';
  log('warn', 'login-failed', { crawl: job.snapshot.crawl, host: job.site, error: why });
  jobs.save(job);
}

export function doorOf(
  {
    snapshot: {
      options: { login },
    },
  }: Job,
  session: Session,
): Door {
  return { url: session.door ?? (login ? signInPageOf(login) : ''), names: Object.keys(login?.fields ?? {}) };
}

export function targetOf(response: Response, url: string): string | null {
  const location = locationOf(response);
  return location === null ? null : normalizeLink(location, url);
}

/** `body` is that of a 2xx response, if it was read as a page. */
export function lookOf(url: string, response: Response, body: Body | undefined, door: Door): Look | null {
  if (!response.ok) return lookOfStatus(response.status, targetOf(response, url), door);
  return body ? lookOfBody(url, response.headers.get('content-type'), body.bytes, door) : 'file';
}

function lookOfBody(url: string, type: string | null, bytes: Uint8Array, door: Door): Look {
  if (!isHtml(mediaTypeOf(type, bytes))) return 'file';
  const { utf8, encoding } = toUtf8(bytes, type);
  return lookOfPage(url, decode(bytes, encoding), readPage(utf8, url, encoding, ''), door);
}

function actOn(host: HostContext, job: Job, session: Session, task: Task, verdict: Verdict): void {
  const asks = verdict === 'probe' ? 'check' : verdict;
  session.check = asks === 'check' || asks === 'compare' ? { task, asks } : undefined;
  if (verdict === 'sign-in' || verdict === 'probe') session.isOpen = false;
  if (verdict === 'set-aside') job.frontier.putLast(task);
  if (verdict === 'give-up') {
    const symptom = SYMPTOMS[task.doubt?.look ?? 'refused'];
    giveUp(
      host,
      job,
      `Signing in did not help: ${task.url} ${symptom}. Check the password in login, and that the account may read the site with no second step.`,
    );
  }
  host.jobs.save(job);
}

/** Answers whether the task's answer stands. If not, the task is back in the frontier. */
export function screen(
  host: HostContext,
  job: Job,
  session: Session,
  task: Task,
  url: string,
  look: Look | null,
  mayBeWitness = true,
): boolean {
  // The sign-in page, given as a seed, shows its form to anyone.
  if (look === null || (look === 'sign-in' && isSignInUrl(url))) return true;
  task.isOptional = isSitemap(task) || undefined;
  // Another request may have raised a doubt while this one was under way, or the login been edited.
  const isSettled = session.isOpen && !session.check && !job.givenUp;
  const verdict =
    job.session === session && (isSettled || !mayRaiseDoubt(session.evidence, task, look))
      ? judgeAnswer(session.evidence, task, !mayBeWitness || whyUnsafe(url) ? null : url, look, Date.now())
      : null;
  if (verdict === 'accept') return true;
  // It has had no answer of its own, so it costs no budget if it is never asked for again.
  if (!task.lastFailure) task.at = undefined;
  job.putBack(task);
  if (verdict) actOn(host, job, session, task, verdict);
  return false;
}

/** What becomes of a page that does not stand. Only a plain one can be a witness, since a witness is not rendered. */
export function screenPage(
  host: HostContext,
  job: Job,
  task: Task,
  { url: page, response, headers, body }: Arrival,
  shown: 'plain' | 'unrendered' | { html: Uint8Array; isDenied: boolean },
): FetchOutcome | undefined {
  const url = withoutRoute(page);
  const session = job.sessionAt(url);
  if (!session) return undefined;
  const door = doorOf(job, session);
  let look: Look = 'file';
  if (typeof shown === 'object')
    look = shown.isDenied ? 'refused' : lookOfBody(url, 'text/html; charset=utf-8', shown.html, door);
  else if (response.status !== 304) look = lookOfBody(url, headers.get('content-type'), body.bytes, door);
  if (!screen(host, job, session, task, url, look, shown === 'plain')) return { isPutBack: true };
  if (look !== 'sign-in' || isSignInUrl(url)) return undefined;
  const detail = 'It shows the sign-in form, although the crawl is signed in.';
  return { outcome: { state: 'failed', reason: 'http-error', detail, response } };
}

/** Asks for the witness, unless the rules have come to forbid it. */
export async function askWitness(
  host: HostContext,
  job: Job,
  session: Session,
  url: string,
  isAllowed: boolean,
): Promise<void> {
  const { task, asks } = session.check as NonNullable<Session['check']>;
  const { maxBytes, include, exclude } = job.snapshot.options;
  let look: Look | null = null;
  if (isAllowed && compilePatterns(include, exclude)(url) === null) {
    const jar = asks === 'check' ? session.cookies : new Cookies();
    const answer = await request(requestFor(host, job, url, jar), upTo(maxBytes));
    host.pace.noteEnd(Date.now());
    if ('fault' in answer) noteFault(host, job, answer.fault, undefined, Date.now());
    else {
      jar.renew(url, answer.response.headers.getSetCookie());
      look = lookOf(url, answer.response, answer.body, doorOf(job, session));
    }
  }
  if (job.session === session)
    actOn(host, job, session, task, judgeWitness(session.evidence, task, asks, look, Date.now()));
}
