// Works out what would make one crawl agree with its settings, and finds every reason to refuse. It only reads.

import { compareOptions, requireEditable, withDefaults } from '../../../core/apply/compare-options.ts';
import type { FileSeed, RankedUrl, SeedPlan } from '../../../core/apply/compare-seeds.ts';
import {
  byKey,
  compareBasicLogins,
  compareSeeds,
  describeSeedPlan,
  vetFileSeeds,
} from '../../../core/apply/compare-seeds.ts';
import { proofsOf } from '../../../core/apply/proofs.ts';
import type { Difference } from '../../../core/apply/resources.ts';
import { hiddenKeysOf, NOT_QUOTED, type Settings } from '../../../core/apply/settings.ts';
import { invalid, RequestError } from '../../../core/crawl/errors.ts';
import { withStoredSecrets } from '../../../core/crawl/hidden-values.ts';
import { type BasicLogins, requireLoginAtSeed, withBasicLogins } from '../../../core/crawl/logins.ts';
import { DEFAULT_OPTIONS, type Options } from '../../../core/crawl/options.ts';
import type { Applied } from '../../../core/crawl/records.ts';
import { type CrawlRecord, idOf, rekeyingOf } from '../../../core/crawl/records.ts';
import { slicesOf } from '../../../core/crawl/slices.ts';
import { givenLevelOf } from '../../../core/crawl/tiers.ts';
import { type UrlId, type UrlRecord, urlOf } from '../../../core/crawl/url-records.ts';
import { originOf } from '../../../core/url/parts.ts';
import { readNamed } from '../../store/crawls.ts';
import { databaseOf } from '../../store/databases.ts';
import { readSlice, startingAfter } from '../../store/scans.ts';
import { readUrls } from '../../store/urls.ts';
import { authorize } from '../access.ts';
import type { Caller } from '../caller.ts';
import { ifVisible, reachOf, requireReachable } from '../crawls.ts';

const ROWS_A_READ = 4000;

export interface Plan {
  settings: Settings;
  /** Null if it is still to be started. */
  crawl: CrawlRecord | null;
  changes: Difference[];
  patch: Partial<Options>;
  seeds: SeedPlan;
  basicLogins: BasicLogins | undefined;
  applied: Applied;
}

const givenSeedsIn = (rows: UrlRecord[]): RankedUrl[] =>
  rows.flatMap((row) => (row.page.seed && !row.page.referrer ? { url: urlOf(row), level: givenLevelOf(row) } : []));

/** The file's seeds are looked up by key. Only if the crawl has others too are all of its rows gone through. */
async function readHeldSeeds({ context }: Caller, crawl: CrawlRecord, seeds: FileSeed[]): Promise<RankedUrl[]> {
  const db = databaseOf(context, crawl);
  const known: RankedUrl[] = [];
  const ids = [...byKey(seeds, crawl.options.dedupe).values()].map(({ url }) => idOf(crawl, url));
  for (const slice of slicesOf(ids, ROWS_A_READ)) known.push(...givenSeedsIn(await readUrls(db, crawl.id, slice)));
  if (known.length === crawl.seedCount) return known;

  const all: RankedUrl[] = [];
  let after: UrlId | null = null;
  do {
    const { rows, next } = await readSlice(db, crawl.id, startingAfter(after), [`page->>'seed'`], ROWS_A_READ);
    all.push(...givenSeedsIn(rows));
    after = next;
  } while (after);
  return all;
}

/** These refusals quote the host of a URL. */
function requireUsableUrls(caller: Caller, wanted: Options, seeds: FileSeed[], hiddenKeys: string[]): void {
  try {
    requireReachable(caller, wanted);
    if (wanted.login)
      requireLoginAtSeed(
        wanted,
        seeds.map(({ url }) => originOf(url)),
      );
  } catch (error) {
    const key = error instanceof RequestError && hiddenKeys.find((each) => error.message.startsWith(`${each}:`));
    if (key) invalid(`${key}: ${NOT_QUOTED}`);
    throw error;
  }
}

function requireChangeable(crawl: CrawlRecord, changes: Difference[], { dropped, moved }: SeedPlan): void {
  if (crawl.status === 'cancelled')
    throw new RequestError(
      'conflict',
      'This crawl was cancelled. Delete it to start afresh, or take it out of the file.',
    );
  requireEditable(changes);
  if (rekeyingOf(crawl) && dropped.length + moved.length > 0)
    throw new RequestError('conflict', 'seeds: an edit of dedupe.ignoreParams is still under way. Try again shortly.');
}

/** `credential` is what the caller signed in with. */
export async function planCrawl(caller: Caller, settings: Settings, credential: string): Promise<Plan> {
  const { context, principal } = caller;
  const { name } = settings;
  const crawl = ifVisible(caller, await readNamed(context, name));
  authorize(principal, 'write', crawl?.id);
  // A file is the whole truth, so nothing in it stands for a stored secret, and no token can move one by it.
  const wanted = withDefaults({ ...withStoredSecrets(settings.options, null), name }, crawl?.options);
  const given = vetFileSeeds(settings, wanted, reachOf(caller));
  const basicLogins = withBasicLogins(undefined, given);
  const ownHiddenKeys = hiddenKeysOf(settings);
  requireUsableUrls(caller, wanted, given, ownHiddenKeys);

  const { hiddenKeys: hiddenBefore = [], proofs = {} } = crawl?.applied ?? {};
  const hiddenKeys = [...hiddenBefore, ...ownHiddenKeys];
  const ownProofs = crawl ? proofsOf(credential, crawl) : {};
  const mayCompare = (option: string): boolean => principal.isOwner || proofs[option] === ownProofs[option];
  const { changes, patch } = compareOptions(crawl?.options ?? { ...DEFAULT_OPTIONS, name }, wanted, {
    hiddenKeys,
    mayCompare,
  });
  const held = crawl ? await readHeldSeeds(caller, crawl, given) : [];
  const seeds = compareSeeds(held, byKey(given, wanted.dedupe), wanted.dedupe);
  if (crawl) requireChangeable(crawl, changes, seeds);
  return {
    settings,
    crawl,
    changes: [
      ...describeSeedPlan(seeds, hiddenKeys.includes('seeds')),
      ...compareBasicLogins(crawl?.basicLogins ?? {}, basicLogins ?? {}, mayCompare('seeds')),
      ...changes,
    ],
    patch,
    seeds,
    basicLogins,
    applied: {
      hiddenKeys: ownHiddenKeys,
      proofs: principal.isOwner ? proofs : proofsOf(credential, { options: wanted, basicLogins }),
    },
  };
}
