import { type Evidence, noEvidence } from '../../../../core/login/evidence.ts';
import type { Submission } from '../../../../core/login/submission.ts';
import { Cookies, type SavedCookies } from '../request/cookies.ts';
import type { Task } from '../schedule/frontier.ts';

/** A sign-in that is under way. Its requests keep the gap, so the object may be evicted between any two. */
export interface Attempt {
  url: string;
  hops: number;
  /** Its own, since a site that sees an old session may show no form. */
  cookies?: SavedCookies;
  /** To be posted to `url`. */
  form?: Submission;
  /** The form has been posted, and its redirects are being followed. */
  sent?: { gotCookie: boolean };
}

export interface SavedSession {
  evidence: Evidence;
  /** Where the form was last found. */
  door?: string;
  isOpen?: boolean;
  /** Requests that have failed since the last sign-in. */
  faults?: number;
  attempt?: Attempt;
  cookies?: SavedCookies;
}

/** A job's standing with the site that `login` names. */
export class Session {
  readonly evidence: Evidence;
  cookies: Cookies;
  door: string | undefined;
  isOpen: boolean;
  faults: number;
  attempt: Attempt | undefined;
  /** The witness is to be asked about this task's answer. After a restart the task raises the doubt again. */
  check: { task: Task; asks: 'check' | 'compare' } | undefined;

  constructor(saved: SavedSession = { evidence: noEvidence() }) {
    this.evidence = saved.evidence;
    this.cookies = new Cookies(saved.cookies);
    this.door = saved.door;
    this.isOpen = saved.isOpen ?? false;
    this.faults = saved.faults ?? 0;
    this.attempt = saved.attempt;
  }

  /** The URL to request before any page, if there is one. */
  nextUrl(signInPage: string): string | undefined {
    return this.isOpen ? this.check && this.evidence.witness?.url : (this.attempt?.url ?? signInPage);
  }

  /** Each round signs in afresh: an old session may have ended on a site that then shows less, and says nothing. */
  forNextRound(): Session {
    return new Session({ evidence: { ...this.evidence, round: noEvidence().round }, door: this.door });
  }

  /** An idle job keeps the count of tries, and nothing that would let anyone in. */
  toSaved(isIdle: boolean): SavedSession {
    const { evidence, door, isOpen, faults, attempt } = this;
    return isIdle ? { evidence, door } : { evidence, door, isOpen, faults, attempt, cookies: this.cookies.save() };
  }
}
