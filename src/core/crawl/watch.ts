// How a site's stored pages answer in one round: whether the site is well, and whether they have turned into a wall.

import { isSameLook, type Look } from '../changes/look.ts';
import { describeFace, type Face, type Showing, showingOf } from './faces.ts';
import { GONE, hasText } from './indexable.ts';
import type { CrawlSnapshot, Item, Outcome } from './messages.ts';
import { isDocument } from './readable.ts';
import type { Standing } from './standing.ts';

export const LEAST_PAGES = 3;
const MAX_FACES = 8;
/** Requests stop after this many pages in a row, or twice as many that are three in four of all. */
const STOP_AFTER = 10;

export interface SavedWatch {
  sitting: string;
  /** Pages that answered as themselves or are gone, those that showed a face, and those that were refused or failed. */
  sound: number;
  shown: number;
  bad: number;
  good: number;
  /** The PDF and Office files among the sound. */
  documents?: number;
  /** The last one shown is first, and `run` pages in a row have shown it. */
  faces: Face[];
  run: number;
  hasSoundWitness?: true;
  /** The site has let us in by a redirect that came back, so its redirects must be followed to be judged. */
  hasGate?: true;
}

/** A round that has completed may go on, as for `/refetch`. What its site answered before then proves nothing. */
export const sittingOf = ({ round, completions = 0 }: Pick<CrawlSnapshot, 'round' | 'completions'>): string =>
  `${round}.${completions}`;

const blankWatch = (sitting: string): SavedWatch => ({
  sitting,
  sound: 0,
  shown: 0,
  bad: 0,
  good: 0,
  faces: [],
  run: 0,
});

export class Watch {
  #state: SavedWatch;
  #isAccepting = false;

  constructor(snapshot: CrawlSnapshot, saved = blankWatch(sittingOf(snapshot))) {
    this.#state = saved;
    this.update(snapshot);
  }

  /** A wall is remembered until the site has answered well, so that a round of one page knows it too. */
  update(snapshot: CrawlSnapshot): void {
    const { sitting, faces, sound, hasGate } = this.#state;
    if (sitting !== sittingOf(snapshot)) {
      const wall = this.#wall ?? faces.find(({ wasWall }) => wasWall && sound === 0 && !this.#isAccepting);
      this.#state = { ...blankWatch(sittingOf(snapshot)), hasGate };
      if (wall) {
        const { kind, name, look } = wall;
        this.#state.faces.push({ kind, name, look, count: 0, losses: [], wasWall: true });
      }
    }
    this.#isAccepting = snapshot.isAccepting === true;
  }

  toSaved(): SavedWatch {
    return this.#state;
  }

  /** How many pages in a row have shown one face, once that is enough to look elsewhere on the site. */
  get suspectRun(): number {
    const { faces, run } = this.#state;
    return run >= LEAST_PAGES && faces[0]?.losses.length === LEAST_PAGES ? run : 0;
  }

  /** New pages are then worth comparing with what the stored ones have shown. */
  get isWary(): boolean {
    const { faces, run } = this.#state;
    return run > 0 || faces.some(({ losses, wasWall }) => losses.length > 1 || wasWall);
  }

  /** Set once the site is to be left alone. */
  get stop(): Standing['wall'] {
    return this.#stoppedBy && this.standing?.wall;
  }

  get standing(): Standing | undefined {
    const { sitting, sound, shown, good, bad, faces } = this.#state;
    if (sound + shown + good + bad === 0) return undefined;
    const wall = this.#wall;
    return {
      sitting,
      answers: good + bad,
      // Most of at least three pages failing is the site's trouble, and says nothing of any one of them.
      isWell: bad < LEAST_PAGES || bad <= good,
      wall: wall && { type: wall.kind === 'refusal' ? 'login-failed' : 'site-changed', detail: describeFace(wall) },
      witnessesWanted: this.#witnessesWanted(),
      hasStoppedInVain: (!this.#stoppedBy && faces.some(({ hasStopped }) => hasStopped)) || undefined,
    };
  }

  hasSeen(look: Look): boolean {
    return this.#faceWith(look) !== undefined;
  }

  /** Takes the answer to a request. Says what of it must wait until the round has shown whether there is a wall. */
  note(item: Item, outcome: Outcome): Outcome['held'] {
    const state = this.#state;
    if (item.trail?.isGate) {
      state.hasGate = true;
      state.faces = state.faces.filter(({ kind }) => kind !== 'redirect');
      state.run = 0;
    }
    const showing = showingOf(item, outcome);
    const isCounted = item.known !== undefined && !item.known.isOut;
    const held = showing && this.#holdOf(showing, isCounted);
    if (isCounted) this.#count(item, outcome, showing);
    return held;
  }

  #holdOf({ kind, look, extent, hasWallWords }: Showing, isCounted: boolean): Outcome['held'] {
    if (this.#isAccepting || (kind === 'redirect' && this.#state.hasGate)) return undefined;
    const isSeen = this.hasSeen(look);
    if (!isCounted) return (isSeen && this.isWary) || (kind === 'page' && hasWallWords) ? 'all' : undefined;
    if (isSeen || kind !== 'page' || extent === 'replaced' || hasWallWords) return 'all';
    return extent === 'edited' ? undefined : 'content';
  }

  #count({ known, isWitness }: Item, outcome: Outcome, showing: Showing | undefined): void {
    const state = this.#state;
    const isAnswered = outcome.state === 'fetched' || GONE.has(outcome.response?.status ?? 0);
    state[isAnswered && showing?.kind !== 'blank' ? 'good' : 'bad']++;
    const wasDocument = isDocument(known?.stored ?? {});
    if (showing) {
      const face = this.#show(showing, showing.loss ?? `${known?.fingerprint}${known?.stored?.title}`, isWitness);
      if (wasDocument) face.hidesDocuments = true;
    } else if (isAnswered && (!known?.stored || hasText(known.stored))) {
      // That leaves out images and downloads, which are often served from outside a wall.
      state.sound++;
      if (wasDocument) state.documents = (state.documents ?? 0) + 1;
      state.run = 0;
      if (isWitness) state.hasSoundWitness = true;
    }
  }

  #show({ kind, name, look, hasShrunk, hasWallWords }: Showing, loss: string, isWitness: true | undefined): Face {
    const state = this.#state;
    const face: Face = this.#faceWith(look) ?? { kind, name, look, hasShrunk, hasWallWords, count: 0, losses: [] };
    state.run = state.faces[0] === face ? state.run + 1 : 1;
    state.shown++;
    face.count++;
    if (face.losses.length < LEAST_PAGES && !face.losses.includes(loss)) face.losses.push(loss);
    if (isWitness && face.count > 1) face.isWitnessed = true;
    else if (isWitness) state.hasSoundWitness = true;
    const isMost = face.count >= 2 * STOP_AFTER && face.count * 4 >= (state.sound + state.shown) * 3;
    const mayStop = face.losses.length === LEAST_PAGES && !this.#isAccepting && !(kind === 'redirect' && state.hasGate);
    if (mayStop && (state.run >= STOP_AFTER || isMost)) face.hasStopped = true;

    const others = state.faces.filter((each) => each !== face);
    const weightOf = ({ count, wasWall, hasWallWords: isLikely }: Face): number =>
      count + (wasWall || isLikely ? 1 : 0);
    const least = Math.min(...others.map(weightOf));
    const dropped = others.length >= MAX_FACES && others.findLast((each) => weightOf(each) === least);
    state.faces = [face, ...others.filter((each) => each !== dropped)];
    return face;
  }

  #faceWith(look: Look): Face | undefined {
    return this.#state.faces.find((face) => isSameLook(face.look, look));
  }

  get #proven(): Face | undefined {
    const { faces, sound, shown, documents = 0 } = this.#state;
    return faces.find(({ losses, wasWall, count, isWitnessed, hidesDocuments }) => {
      // Documents may be served from outside a wall too, so they speak only against a face that one of them has shown.
      const revisited = sound + shown - (hidesDocuments ? 0 : documents);
      return (losses.length === LEAST_PAGES || wasWall) && (count * 2 > revisited || isWitnessed);
    });
  }

  get #stoppedBy(): Face | undefined {
    const { faces, hasSoundWitness } = this.#state;
    return faces.find(({ hasStopped, isWitnessed }) => hasStopped && (isWitnessed || !hasSoundWitness));
  }

  get #wall(): Face | undefined {
    return this.#isAccepting ? undefined : (this.#proven ?? this.#stoppedBy);
  }

  /** A round that ends on a face may have met a wall too late, or with too few pages, for most of them to show it. */
  #witnessesWanted(): number | undefined {
    const { faces, run, sound } = this.#state;
    if (this.#proven) return undefined;
    if (this.#stoppedBy) return 1;
    const [face] = faces;
    if (!face || run === 0) return undefined;
    const { kind, losses, hasWallWords, hasShrunk } = face;
    const isLikely =
      (sound === 0 && (kind !== 'page' || hasShrunk)) ||
      (kind !== 'not-found' && (hasWallWords || (run >= LEAST_PAGES && losses.length === LEAST_PAGES)));
    return isLikely ? Math.max(1, LEAST_PAGES - face.count) : undefined;
  }
}
