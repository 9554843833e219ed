// Tells a session that has ended from a page that is refused to this account, and counts the passwords sent.
// When an answer looks signed out, a page that was served before, the witness, is asked for again.
import { isWorse, type Look } from './looks.ts';

/** Few sites lock an account for fewer wrong passwords. */
export const MAX_TRIES = 3;
const MAX_REFUSED_IN_A_ROW = 3;
const MAX_FALSE_ALARMS = 3;
const MAX_SIGN_INS_A_PAGE = 2;
/** An older session may have ended before it was ever used. */
const FRESH_MS = 60_000;

/** What is noted of a URL whose answer looked signed out. */
export interface Doubt {
  look: Look;
  signIns: number;
  /** That look has proved to be its own. */
  isOwn?: boolean;
  isSetAside?: true;
}

export interface Suspect {
  doubt?: Doubt;
  known?: unknown;
  /** A sitemap's refusal says too little to give up for. */
  isOptional?: boolean;
}

/** `check` asks the witness with the session, and `compare` without it. `set-aside` tries other pages first. */
export type Verdict = 'accept' | 'check' | 'compare' | 'sign-in' | 'set-aside' | 'give-up';

/** It holds no secret, and lasts until `login` is edited. */
export interface Watch {
  /** Passwords sent since one was last seen to work. */
  tries: number;
  /** The last was not refused, but met a fault. Another may follow at this time. */
  retryAt?: number;
  /** `isTelling` once it is known to look worse without a session. */
  witness?: { url: string; look: Look; isTelling?: boolean };
  showsSignOut?: true;
  session?: { since: number; gotCookie: boolean; hasWorked?: true; isDoubted?: boolean; refused: number };
  round: { hasServed?: boolean; falseAlarms: Partial<Record<Look, number>> };
}

export const newWatch = (): Watch => ({ tries: 0, round: { falseAlarms: {} } });

export function mayTry(watch: Watch, now: number): boolean {
  // A session that served pages to its end, and was refused none, came of a good password.
  if (watch.session?.hasWorked && !watch.session.isDoubted) watch.tries = 0;
  watch.session = undefined;
  return watch.tries < MAX_TRIES || now >= (watch.retryAt ?? Number.POSITIVE_INFINITY);
}

export function noteSignedIn(watch: Watch, landing: Look | null, gotCookie: boolean, now: number): void {
  watch.session = { since: now, gotCookie, refused: 0 };
  if (landing === 'signed-in' && gotCookie) watch.tries = 0;
}

const isGrave = (watch: Watch, look: Look): boolean =>
  isWorse(look, 'absent') || (look === 'public' && watch.showsSignOut === true);

export function isSuspicious(watch: Watch, page: Suspect, look: Look): boolean {
  if (isGrave(watch, look)) return true;
  if (!watch.witness || look === 'file' || page.isOptional || !isWorse(look, watch.witness.look)) return false;
  return (look === 'absent' && page.known !== undefined) || (watch.round.falseAlarms[look] ?? 0) < MAX_FALSE_ALARMS;
}

function noteServed(watch: Watch, { doubt, isOptional }: Suspect, url: string | null, look: Look): void {
  const { session, witness } = watch;
  if (!session || look === 'absent') return;
  Object.assign(session, { hasWorked: true, refused: 0 });
  watch.round.hasServed = true;
  const isTelling = doubt !== undefined && doubt.signIns > 0 && isWorse(doubt.look, look);
  if (isTelling || (look === 'signed-in' && session.gotCookie)) watch.tries = 0;
  if (look === 'signed-in') watch.showsSignOut = true;
  const isBetter = !witness || isWorse(witness.look, look) || (witness.look === look && !witness.isTelling);
  if (url !== null && !isOptional && (isTelling || isBetter)) watch.witness = { url, look, isTelling };
}

function acceptAsOwn(watch: Watch, doubt: Doubt): Verdict {
  doubt.isOwn = true;
  watch.round.falseAlarms[doubt.look] = (watch.round.falseAlarms[doubt.look] ?? 0) + 1;
  if (watch.session) watch.session.isDoubted = false;
  return 'accept';
}

function judgeWithoutWitness(watch: Watch, page: Suspect, doubt: Doubt, now: number): Verdict {
  const { session, round, tries } = watch;
  if (!session || !isGrave(watch, doubt.look)) return acceptAsOwn(watch, doubt);
  const mayHaveEnded = session.hasWorked
    ? doubt.signIns < MAX_SIGN_INS_A_PAGE
    : doubt.signIns === 0 && now - session.since > FRESH_MS;
  if (mayHaveEnded && !doubt.isSetAside) {
    doubt.signIns++;
    return 'sign-in';
  }
  const isLoneRefusal = doubt.isSetAside && doubt.look !== 'sign-in';
  if (page.isOptional || (round.hasServed && (tries === 0 || isLoneRefusal))) return acceptAsOwn(watch, doubt);
  if (doubt.isSetAside || ++session.refused >= MAX_REFUSED_IN_A_ROW) return 'give-up';
  doubt.isSetAside = true;
  return 'set-aside';
}

/** Of a page's answer. `url` is null if it may not be asked for again as a witness. */
export function judgeAnswer(watch: Watch, page: Suspect, url: string | null, look: Look, now: number): Verdict {
  if (page.doubt?.isOwn && page.doubt.look === look) return 'accept';
  if (!isSuspicious(watch, page, look)) {
    noteServed(watch, page, url, look);
    return 'accept';
  }
  page.doubt = { signIns: 0, ...page.doubt, look, isOwn: false };
  if (watch.session && isGrave(watch, look)) watch.session.isDoubted = true;
  return watch.witness ? 'check' : judgeWithoutWitness(watch, page, page.doubt, now);
}

/** Of the witness's answer to `asked`. `look` is null if that says nothing. */
export function judgeWitness(watch: Watch, page: Suspect, asked: Verdict, look: Look | null, now: number): Verdict {
  const { witness, session } = watch;
  const doubt = page.doubt as Doubt;
  if (witness && session && look !== null) {
    const looksWorse = isWorse(look, witness.look);
    if (asked === 'check' && !looksWorse && !witness.isTelling) return 'compare';
    if (asked === 'check' ? !looksWorse : looksWorse) {
      witness.isTelling = true;
      session.hasWorked = true;
      watch.tries = 0;
      return acceptAsOwn(watch, doubt);
    }
    if (looksWorse && session.hasWorked) {
      doubt.signIns++;
      return 'sign-in';
    }
    // Even a new session does not get it, so what was served before says nothing of now.
    if (looksWorse && isGrave(watch, look)) watch.round.hasServed = false;
  }
  watch.witness = undefined;
  return judgeWithoutWitness(watch, page, doubt, now);
}
