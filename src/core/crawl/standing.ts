// It travels in every batch, so add fields; never change one.

import type { Wall } from './states.ts';

/** What a host makes of a site, from all that its stored pages have answered so far. */
export interface Standing {
  /** The round that it is about, and how many answers it rests on. */
  sitting: string;
  answers: number;
  isWell: boolean;
  wall?: { type: Wall; detail: string };
  /** It takes this many more pages to be sure. */
  witnessesWanted?: number;
  /** It left pages alone for what proved to be no wall. */
  hasStoppedInVain?: true;
}
