// Signs in through the site's own form, a request at a time.
import { decodeText } from '../../../../core/body/charset.ts';
import type { Body } from '../../../../core/body/read.ts';
import type { Fault } from '../../../../core/crawl/messages.ts';
import type { Refusal } from '../../../../core/crawl/states.ts';
import { MAX_TRIES, mayTry, noteSignedIn } from '../../../../core/login/evidence.ts';
import type { Look } from '../../../../core/login/looks.ts';
import { encodeSubmission, prepareSubmission } from '../../../../core/login/submission.ts';
import { isSignInUrl, whyUnsafe } from '../../../../core/login/unsafe-links.ts';
import { authorityOf, originOf } from '../../../../core/url/parts.ts';
import type { HostContext } from '../context.ts';
import { Cookies } from '../request/cookies.ts';
import { type OutgoingRequest, request, upTo } from '../request/http.ts';
import { requestFor } from '../request/outgoing.ts';
import { backOffMs, noteFault } from '../schedule/faults.ts';
import type { Job } from '../schedule/job.ts';
import { askWitness, doorOf, giveUp, lookOf, targetOf, withoutQuery } from './screen.ts';
import type { Attempt, Session } from './session.ts';

const MAX_SIGN_IN_HOPS = 10;
/** Not the crawl's maxBytes, which may be too few for the form. */
const MAX_PAGE_BYTES = 2 * 1024 * 1024;
const AFTER_FAULTS_MS = 3_600_000;
const USE_A_COOKIE = 'or send a Cookie in headers instead';

/** The next request, the end of a sign-in that seems to have worked, or why it has failed. */
type Progress = Attempt | { landing: Look | null; gotCookie: boolean } | string;

/** On one host and port, and never from https to http. */
const staysHome = (from: string, to: string): boolean =>
  authorityOf(from) === authorityOf(to) && (to.startsWith('https:') || from.startsWith('http:'));

function beforeForm(job: Job, session: Session, { url, hops }: Attempt, response: Response, body?: Body): Progress {
  const subject = `The sign-in page ${hops === 0 ? url : withoutQuery(url)}`;
  const target = targetOf(response, url);
  if (target && !staysHome(url, target))
    return `${subject} redirects to ${originOf(target)}, and what login types goes to no other origin. Give the form's own URL, ${USE_A_COOKIE}.`;
  if (target) return { url: target, hops: hops + 1 };
  if (!body) return `${subject} answered ${response.status}, with no form. Check login.url.`;
  const { text, encoding } = decodeText(body.bytes, response.headers.get('content-type'));
  const form = prepareSubmission(text, url, encoding, doorOf(job, session).names);
  if (typeof form === 'string') return `${subject} ${form}`;
  session.door = url;
  return { url: form.action, hops, form };
}

function afterForm(job: Job, session: Session, attempt: Attempt, response: Response, body?: Body): Progress {
  const { url, hops, form } = attempt;
  const { status, headers } = response;
  const gotCookie = attempt.sent?.gotCookie || headers.has('set-cookie');
  const target = targetOf(response, url);
  if (target && form && (status === 307 || status === 308)) {
    if (originOf(target) === originOf(form.page)) return { url: target, hops: hops + 1, form, sent: { gotCookie } };
    return `The sign-in form is passed on to ${originOf(target)}, and what login types goes only to the form's own origin.`;
  }
  if (target && staysHome(url, target) && (isSignInUrl(target) || !whyUnsafe(target)))
    return { url: target, hops: hops + 1, sent: { gotCookie } };
  const landing = lookOf(url, response, body, doorOf(job, session));
  // Where it leads afterwards may well be missing, or closed to this account.
  const isRefused = (form && status >= 400) || (body && landing === 'sign-in') || (landing === 'public' && !gotCookie);
  if (!isRefused) return { landing, gotCookie };
  const sign = body ? 'asked to sign in again' : `answered ${status}`;
  return `The site refused the user name or password in login: it ${sign}.`;
}

function outgoingFor(host: HostContext, job: Job, { url, form }: Attempt, jar: Cookies): OutgoingRequest {
  const outgoing = requestFor(host, job, url, jar);
  if (!form) return outgoing;
  const { type, body } = encodeSubmission(form, job.snapshot.options.login?.fields ?? {});
  Object.assign(outgoing.headers, { 'content-type': type, origin: originOf(form.page), referer: form.page });
  return { ...outgoing, body };
}

/** A form's token serves once, so a sign-in that meets a fault starts again. */
function afterFault(host: HostContext, job: Job, session: Session, attempt: Attempt, fault: Fault): void {
  const now = Date.now();
  if (attempt.form) session.evidence.retryAt = now + AFTER_FAULTS_MS;
  const givesUp = ++session.faults > job.snapshot.options.retries || fault.final || !mayTry(session.evidence, now);
  noteFault(host, job, fault, givesUp ? undefined : backOffMs(job, session.faults), now);
  if (givesUp) giveUp(host, job, `Signing in failed at ${withoutQuery(attempt.url)}. ${fault.outcome.detail}`);
}

function advance(host: HostContext, job: Job, session: Session, progress: Progress, jar: Cookies): void {
  if (typeof progress === 'string') giveUp(host, job, progress);
  else if ('landing' in progress) {
    noteSignedIn(session.evidence, progress.landing, progress.gotCookie, Date.now());
    session.cookies = session.cookies.with(jar);
    Object.assign(session, { isOpen: true, faults: 0 });
  } else if (progress.hops > MAX_SIGN_IN_HOPS)
    giveUp(host, job, `Signing in had not ended after ${MAX_SIGN_IN_HOPS} redirects.`);
  else session.attempt = { ...progress, cookies: jar.save() };
  host.jobs.save(job);
}

function whyNotAgain({ evidence }: Session): string {
  const until = evidence.retryAt ? 'for an hour, or until' : 'until';
  return `The password in login was sent ${MAX_TRIES} times with no success, and more could lock the account. It is not sent again ${until} login is edited.`;
}

/** Makes the request that the session needs before any page. `refusal` is what robots.txt has against it. */
export async function tendSession(host: HostContext, job: Job, url: string, refusal: Refusal | null): Promise<void> {
  const session = job.session as Session;
  if (session.isOpen) return askWitness(host, job, session, url, refusal === null);
  if (!session.attempt && !mayTry(session.evidence, Date.now())) return giveUp(host, job, whyNotAgain(session));
  const attempt = session.attempt ?? { url, hops: 0 };
  const jar = new Cookies(attempt.cookies);
  session.attempt = undefined;
  if (refusal) {
    const why = `Signing in needs ${withoutQuery(url)}. ${refusal.detail} No option overrides that: have the site's owner allow it, ${USE_A_COOKIE}.`;
    return advance(host, job, session, attempt.sent && !attempt.form ? { landing: null, ...attempt.sent } : why, jar);
  }
  if (attempt.form && !attempt.sent) {
    // Counted in storage first, so that no crash can send the password once more than is known.
    Object.assign(session.evidence, { tries: session.evidence.tries + 1, retryAt: undefined });
    host.jobs.save(job);
  }
  const answer = await request(outgoingFor(host, job, attempt, jar), upTo(MAX_PAGE_BYTES));
  host.pace.noteEnd(Date.now());
  if (job.session !== session || job.isForgotten) return;
  const isLanding = attempt.sent && !attempt.form;
  if ('fault' in answer) {
    if (!isLanding) return afterFault(host, job, session, attempt, answer.fault);
    noteFault(host, job, answer.fault, undefined, Date.now());
    return advance(host, job, session, { landing: null, gotCookie: attempt.sent?.gotCookie === true }, jar);
  }
  const { response, body } = answer;
  host.pace.noteSuccess(job.site);
  jar.keep(url, response.headers.getSetCookie());
  const judge = attempt.form || attempt.sent ? afterForm : beforeForm;
  advance(host, job, session, judge(job, session, attempt, response, body), jar);
}
