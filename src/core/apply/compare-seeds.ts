// How the seeds in a file differ from a crawl's.

import { invalid } from '../crawl/errors.ts';
import type { BasicLogins } from '../crawl/logins.ts';
import type { Options } from '../crawl/options.ts';
import { keptRouteOf, SEVERAL_URLS, type Seed, vetSeed } from '../crawl/seeds.ts';
import { PRIORITIES } from '../crawl/states.ts';
import { dedupeKey } from '../url/key.ts';
import type { Difference } from './resources.ts';
import { NOT_QUOTED, type Settings } from './settings.ts';

const SEEDS_LISTED = 20;

export type RankedUrl = Pick<Seed, 'url' | 'level'>;
export type FileSeed = Seed & { isHidden: boolean };

export interface SeedPlan {
  added: FileSeed[];
  dropped: RankedUrl[];
  /** Seeds as the crawl spells them, at their new priority. */
  moved: (RankedUrl & { from: number })[];
}

/** Unlike in a list of seeds, one that cannot be crawled is a mistake. Each URL has its route, as its row will. */
export function vetFileSeeds(
  { seeds, fromVariables }: Settings,
  options: Options,
  refuse: (url: string) => string | null,
): FileSeed[] {
  const hidden = new Set(fromVariables.flatMap(([key, place]) => (key === 'seeds' ? (place ?? []) : [])));
  return seeds.map((written, place) => {
    const [seed, isHidden] = [vetSeed(written, refuse), hidden.has(place)];
    if (typeof seed === 'string') invalid(`seeds[${place}]: ${isHidden && seed !== SEVERAL_URLS ? NOT_QUOTED : seed}`);
    const { url, asWritten, level, login } = seed;
    const route = keptRouteOf(seed, options);
    return { url: url + route, asWritten: asWritten && asWritten + route, level, login, isHidden };
  });
}

/** Spellings of one URL are one seed, with the best of their priorities. */
export function byKey(seeds: FileSeed[], dedupe: Options['dedupe']): Map<string, FileSeed> {
  const distinct = new Map<string, FileSeed>();
  for (const seed of seeds) {
    const key = dedupeKey(seed.url, dedupe);
    const first = distinct.get(key) ?? seed;
    distinct.set(key, { ...first, level: Math.min(first.level, seed.level) });
  }
  return distinct;
}

export function compareSeeds(held: RankedUrl[], wanted: Map<string, FileSeed>, dedupe: Options['dedupe']): SeedPlan {
  const missing = new Map(wanted);
  const plan: SeedPlan = { added: [], dropped: [], moved: [] };
  for (const seed of held) {
    const key = dedupeKey(seed.url, dedupe);
    const level = wanted.get(key)?.level;
    missing.delete(key);
    if (level === undefined) plan.dropped.push(seed);
    else if (level !== seed.level) plan.moved.push({ url: seed.url, level, from: seed.level });
  }
  return { ...plan, added: [...missing.values()] };
}

const asInFile = ({ url, level }: RankedUrl): unknown =>
  PRIORITIES[level] === 'normal' ? url : { url, priority: PRIORITIES[level] };
const listOf = (seeds: RankedUrl[]): unknown[] => seeds.slice(0, SEEDS_LISTED).map(asInFile);

/** A crawl does not know which of its seeds came from variables. If any did, those that it holds are only counted. */
export function describeSeedPlan({ added, dropped, moved }: SeedPlan, hasVariables: boolean): Difference[] {
  const ofHeld = (seeds: RankedUrl[]): unknown[] => (hasVariables ? [] : listOf(seeds));
  const unmoved = moved.map(({ url, from }) => ({ url, level: from }));
  const changes: Difference[] = [
    { key: 'seeds', type: 'added', count: added.length, new: listOf(added.filter(({ isHidden }) => !isHidden)) },
    { key: 'seeds', type: 'removed', count: dropped.length, old: ofHeld(dropped) },
    { key: 'seeds.priority', type: 'changed', count: moved.length, old: ofHeld(unmoved), new: ofHeld(moved) },
  ];
  return changes.filter(({ count }) => count);
}

export function compareBasicLogins(stored: BasicLogins, wanted: BasicLogins, mayCompare: boolean): Difference[] {
  const types = Object.keys({ ...stored, ...wanted }).flatMap((origin): Difference['type'][] => {
    const [old, next] = [stored[origin], wanted[origin]];
    if (!old || !next) return [old ? 'removed' : 'added'];
    if (!mayCompare) return ['replaced'];
    return old === next ? [] : ['changed'];
  });
  return [...Map.groupBy(types, (type) => type)].map(([type, { length }]) => ({
    key: 'seeds.login',
    type,
    count: length,
  }));
}
