/** How a round shares its budget among the URLs that it knows. */
export interface Revisits {
  /** It has known URLs that it has not queued, and the best of those are in `nextGroup`. */
  hasUnvisited: boolean;
  nextGroup: number;
  /** How often it has queued some. */
  scans: number;
  /** What the last round spent. */
  lastSpent: number;
  /** The last `seq` before this round began, and before the last one did. */
  lastSeq: number;
  freshAfter: number;
  /** What is left of the tenth of the budget that fresh URLs may always have. */
  owed: number;
}

export const noRevisits = (): Revisits => ({
  hasUnvisited: false,
  nextGroup: 0,
  scans: 0,
  lastSpent: 0,
  lastSeq: 0,
  freshAfter: 0,
  owed: 0,
});
