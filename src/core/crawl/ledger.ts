// The ledger names every document that an engine may hold, so that only those are ever deleted. An entry is saved
// before its page is written, and again once the engine has confirmed.

import type { UrlId } from './url-records.ts';

const LOST_RETRY_MS = { first: 2000, longest: 3_600_000 };

export interface LedgerEntry extends UrlId {
  /** By target. Earlier targets are remembered, since the crawl may return to one, or know it by another name. */
  parts: Record<string, string[]>;
  /** Of the last turn that dealt with it. */
  stamp: number;
  /** A write was never confirmed, and may yet land on top of a later one. So the page is sent once more at this time. */
  doubtUntil?: number;
  refusal?: { url: string; reason: string };
  /** Its body is lost. The same body coming back is no change, so the feed will not say when it has. */
  lost?: { tries: number; retryAt: number };
}

export const newEntry = ({ site, key }: UrlId): LedgerEntry => ({ site, key, parts: {}, stamp: 0 });

const joined = (...lists: (string[] | undefined)[]): string[] => [...new Set(lists.flatMap((list) => list ?? []))];

export function vanishedParts({ parts }: LedgerEntry, present: string[]): string[] {
  const kept = new Set(present);
  return joined(...Object.values(parts)).filter((part) => !kept.has(part));
}

export const beforeWrite = (entry: LedgerEntry, target: string, parts: string[], doubtUntil: number): LedgerEntry => ({
  ...entry,
  parts: { ...entry.parts, [target]: joined(entry.parts[target], parts) },
  doubtUntil,
});

/** `entry` is as it was before `beforeWrite`, and `stamp` is the time at which the turn began. */
export function afterWrite(
  entry: LedgerEntry,
  target: string,
  written: string[],
  stamp: number,
  refusal: LedgerEntry['refusal'],
): LedgerEntry {
  const { site, key, doubtUntil = 0 } = entry;
  const isInDoubt = doubtUntil > stamp;
  const parts = { ...entry.parts, [target]: isInDoubt ? joined(entry.parts[target], written) : written };
  if (parts[target]?.length === 0) delete parts[target];
  return { site, key, parts, stamp, refusal, doubtUntil: isInDoubt ? doubtUntil : undefined };
}

export function withLostBody(entry: LedgerEntry, stamp: number): LedgerEntry {
  const tries = entry.lost?.tries ?? 0;
  const retryAt = stamp + Math.min(LOST_RETRY_MS.first * 2 ** tries, LOST_RETRY_MS.longest);
  return { ...entry, stamp, refusal: undefined, lost: { tries: tries + 1, retryAt } };
}

export const dueTimeOf = ({ lost, doubtUntil }: LedgerEntry): number | null => lost?.retryAt ?? doubtUntil ?? null;

export const isBlank = (entry: LedgerEntry): boolean =>
  Object.keys(entry.parts).length === 0 && dueTimeOf(entry) === null && !entry.refusal;
