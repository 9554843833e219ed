// Tells a session that has ended from a page that is refused to this account, and counts the passwords sent.
// When an answer looks signed out, a page that was served before, the witness, is asked for again.
import { isWorse, type Look } from './looks.ts';

/** Few sites lock an account for fewer wrong passwords. */
export const MAX_TRIES = 3;
const MAX_REFUSED_IN_A_ROW = 3;
const MAX_FALSE_ALARMS = 3;
const MAX_SIGN_INS_A_PAGE = 2;
/** While a sign-in is unconfirmed, so many pages are asked for without it too, and then one in so many. */
const PAGES_COMPARED = 20;
/** An older session may have ended before it was ever used. */
const FRESH_MS = 60_000;

/** What is noted of a URL whose answer looked signed out. */
interface Doubt {
  look: Look;
  signIns: number;
  /** That look has proved to be its own. */
  isOwn?: boolean;
  isSetAside?: true;
  /** A session has been opened to see whether this URL is what ends them. */
  isProbed?: true;
  /** Its answer was in order, and it only serves to confirm the sign-in. */
  isTrial?: true;
}

export interface Suspect {
  doubt?: Doubt;
  known?: unknown;
  /** A sitemap's refusal says too little to give up for. */
  isOptional?: boolean;
}

/**
 * `check` asks the witness with the session, `compare` without it, and `probe` as the first request of a new one.
 * `set-aside` tries other pages first.
 */
export type Verdict = 'accept' | 'check' | 'compare' | 'probe' | 'sign-in' | 'set-aside' | 'give-up';

/** It holds no secret, and lasts until `login` is edited. */
export interface Evidence {
  /** Passwords sent since one was last seen to work. */
  tries: number;
  /** The last was not refused, but met a fault. Another may follow at this time. */
  retryAt?: number;
  /** `isTelling` once it is known to look worse without a session. */
  witness?: { url: string; look: Look; isTelling?: boolean };
  showsSignOut?: true;
  /** The site went on offering to sign in, and nothing has shown since that the password was taken. */
  isUnconfirmed?: true;
  session?: {
    since: number;
    gotCookie: boolean;
    landing?: Look | null;
    hasWorked?: true;
    isDoubted?: boolean;
    /** Something has shown that it is more than a visitor's. */
    isTrusted?: true;
    refused: number;
    unconfirmedPages?: number;
  };
  round: { hasServed?: boolean; falseAlarms: Partial<Record<Look, number>> };
}

export const noEvidence = (): Evidence => ({ tries: 0, round: { falseAlarms: {} } });

export function mayTry(evidence: Evidence, now: number): boolean {
  // A session that served pages to its end, and was refused none, came of a good password.
  if (evidence.session?.hasWorked && !evidence.session.isDoubted && !evidence.isUnconfirmed) evidence.tries = 0;
  evidence.session = undefined;
  return evidence.tries < MAX_TRIES || now >= (evidence.retryAt ?? Number.POSITIVE_INFINITY);
}

function trust(evidence: Evidence): void {
  evidence.isUnconfirmed = undefined;
  if (evidence.session) evidence.session.isTrusted = true;
}

function confirm(evidence: Evidence): void {
  trust(evidence);
  evidence.tries = 0;
}

/** Whether the user is to be told that the sign-in is unconfirmed. Undefined while nothing speaks for or against it. */
export function isSignInUnconfirmed({ session, isUnconfirmed }: Evidence): boolean | undefined {
  return session?.isTrusted ? false : session && isUnconfirmed;
}

export function noteSignedIn(evidence: Evidence, landing: Look | null, gotCookie: boolean, now: number): void {
  evidence.session = { since: now, gotCookie, landing, refused: 0 };
  if (landing === 'signed-in' && gotCookie) confirm(evidence);
  if (landing === 'public') evidence.isUnconfirmed = true;
}

const isGrave = (evidence: Evidence, look: Look): boolean =>
  isWorse(look, 'absent') || (look === 'public' && evidence.showsSignOut === true);

function isSuspicious(evidence: Evidence, page: Suspect, look: Look): boolean {
  if (isGrave(evidence, look)) return true;
  if (!evidence.witness || look === 'file' || page.isOptional || !isWorse(look, evidence.witness.look)) return false;
  return (look === 'absent' && page.known !== undefined) || (evidence.round.falseAlarms[look] ?? 0) < MAX_FALSE_ALARMS;
}

const mayBeVisitors = ({ session, isUnconfirmed }: Evidence, look: Look): boolean =>
  !session?.isTrusted && (isUnconfirmed === true || look === 'public');

/** Such an answer must wait while another's doubt is being settled. */
export const mayRaiseDoubt = (evidence: Evidence, page: Suspect, look: Look): boolean =>
  isSuspicious(evidence, page, look) || mayBeVisitors(evidence, look);

/** Some sites offer to sign in even to those who have. A page that a visitor does not get tells that from a wrong password. */
function seekConfirmation(evidence: Evidence, page: Suspect, url: string | null, look: Look): Verdict | undefined {
  const { session, witness } = evidence;
  if (!session || page.isOptional || look === 'absent') return undefined;
  // A site with no sign of a session either way is taken at its word.
  if (look === 'signed-in' || (look === 'plain' && session.landing !== 'public')) trust(evidence);
  if (!mayBeVisitors(evidence, look)) return undefined;
  evidence.isUnconfirmed = true;
  if (url === null || page.doubt) return undefined;
  const count = (session.unconfirmedPages ?? 0) + 1;
  session.unconfirmedPages = count;
  if (count > PAGES_COMPARED && count % PAGES_COMPARED !== 0) return undefined;
  page.doubt = { look, signIns: 0, isTrial: true };
  if (witness?.isTelling) return 'check';
  // A 304 may stand for a page that offers to sign in.
  evidence.witness = { url, look: look === 'file' ? 'public' : look };
  return 'compare';
}

function noteServed(evidence: Evidence, { doubt, isOptional }: Suspect, url: string | null, look: Look): void {
  const { session, witness } = evidence;
  if (!session || look === 'absent') return;
  Object.assign(session, { hasWorked: true, refused: 0 });
  evidence.round.hasServed = true;
  const isTelling = doubt !== undefined && doubt.signIns > 0 && isWorse(doubt.look, look);
  if (isTelling || (look === 'signed-in' && session.gotCookie)) confirm(evidence);
  if (look === 'signed-in') evidence.showsSignOut = true;
  const isBetter =
    !witness || (look !== 'file' && isWorse(witness.look, look)) || (witness.look === look && !witness.isTelling);
  if (url !== null && !isOptional && (isTelling || isBetter)) evidence.witness = { url, look, isTelling };
}

function acceptAsOwn(evidence: Evidence, doubt: Doubt): Verdict {
  doubt.isOwn = true;
  if (!doubt.isTrial) evidence.round.falseAlarms[doubt.look] = (evidence.round.falseAlarms[doubt.look] ?? 0) + 1;
  if (evidence.session) evidence.session.isDoubted = false;
  return 'accept';
}

function judgeWithoutWitness(evidence: Evidence, page: Suspect, doubt: Doubt, now: number): Verdict {
  const { session, round, tries } = evidence;
  if (!session || !isGrave(evidence, doubt.look)) return acceptAsOwn(evidence, doubt);
  const mayHaveEnded = session.hasWorked
    ? doubt.signIns < MAX_SIGN_INS_A_PAGE
    : doubt.signIns === 0 && now - session.since > FRESH_MS;
  if (mayHaveEnded && !doubt.isSetAside) {
    doubt.signIns++;
    return 'sign-in';
  }
  const isLoneRefusal = doubt.isSetAside && doubt.look !== 'sign-in';
  if (page.isOptional || (round.hasServed && (tries === 0 || isLoneRefusal))) return acceptAsOwn(evidence, doubt);
  if (doubt.isSetAside || ++session.refused >= MAX_REFUSED_IN_A_ROW) return 'give-up';
  doubt.isSetAside = true;
  return 'set-aside';
}

/** Of a page's answer. `url` is null if it may not be asked for again as a witness. */
export function judgeAnswer(evidence: Evidence, page: Suspect, url: string | null, look: Look, now: number): Verdict {
  if (page.doubt?.isOwn && page.doubt.look === look) return 'accept';
  if (!isSuspicious(evidence, page, look)) {
    const question = seekConfirmation(evidence, page, url, look);
    if (question) return question;
    noteServed(evidence, page, url, look);
    return 'accept';
  }
  page.doubt = { signIns: 0, ...page.doubt, look, isOwn: false, isTrial: undefined };
  if (evidence.session && isGrave(evidence, look)) evidence.session.isDoubted = true;
  return evidence.witness ? 'check' : judgeWithoutWitness(evidence, page, page.doubt, now);
}

/** Of the witness's answer to `asked`. `look` is null if that says nothing. */
export function judgeWitness(
  evidence: Evidence,
  page: Suspect,
  asked: Verdict,
  look: Look | null,
  now: number,
): Verdict {
  const { witness, session } = evidence;
  const doubt = page.doubt as Doubt;
  if (witness && session && look !== null) {
    const looksWorse = isWorse(look, witness.look);
    if (asked === 'check' && !looksWorse && !witness.isTelling) return 'compare';
    if (asked === 'check' ? !looksWorse : looksWorse) {
      witness.isTelling = true;
      session.hasWorked = true;
      confirm(evidence);
      return acceptAsOwn(evidence, doubt);
    }
    if (looksWorse && session.hasWorked) {
      doubt.signIns++;
      return 'sign-in';
    }
    // Either signing in again did not help, or this URL signs out without saying so.
    if (looksWorse && doubt.signIns > 0 && !doubt.isProbed) {
      doubt.isProbed = true;
      return 'probe';
    }
    // Even a new session does not get it, so what was served before says nothing of now.
    if (looksWorse && isGrave(evidence, look)) evidence.round.hasServed = false;
  }
  evidence.witness = undefined;
  return judgeWithoutWitness(evidence, page, doubt, now);
}
